#include "engine/tables/table_sink.h"

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "databases/actions.h"
#include "databases/database.h"
#include "databases/names.h"
#include "engine/tables/table_write.h"

namespace mastic {
namespace {

int StreamCount(const std::string& text) {
  constexpr int kMostStreams = 64;
  const int64_t count = ParseInteger(text).value_or(0);
  if (count < 1 || count > kMostStreams)
    throw BadInput("streams must be from 1 to {}, not {}", kMostStreams, Excerpt(text));
  return static_cast<int>(count);
}

class TableSink : public Sink {
 public:
  TableSink(Session& session, DatabaseAddress address, const Options& options, bool overwrites)
      : session_(session),
        settings_{
            .address = std::move(address),
            .table = options.Text("dbtable"),
            .preactions = options.Text("preactions"),
            .postactions = options.Text("postactions"),
            .upsert_keys = options.List("upsertKeys"),
            .remove_zero_bytes = options.Flag("removeZeroBytes", session.flags.remove_zero_bytes),
            .is_journaled = session.job->advances(),
            .may_stage = session.cluster != nullptr,
            .streams = session.cluster != nullptr
                           ? 1
                           : StreamCount(options.Text("streams", session.flags.streams))} {
    settings_.upsert = options.Flag(
        "upsert", !settings_.upsert_keys.empty() || session.flags.upsert_keys.has_value());
    if (!settings_.upsert) {
      settings_.upsert_keys.clear();
    } else if (settings_.upsert_keys.empty()) {
      settings_.upsert_keys = session.flags.upsert_keys.value_or(std::vector<std::string>());
    }
    options.Accept({"bulkSize", "batchsize", "numPartitions", "isolationLevel", "truncate"});
    options.Refuse({"createTableColumnTypes", "createTableOptions"},
                   "Create the table in preactions.");
    if (overwrites)
      settings_.existing = options.Flag("truncate") ? LoadSettings::kTruncate : LoadSettings::kDrop;
    replaces_ = overwrites ? Replaces::kYes : FindReplacement(options);
  }

  std::string target() const override { return DescribeTable(settings_.address, settings_.table); }
  bool needs_schema() const override { return true; }
  Replaces replaces() const override { return replaces_; }

  /// The server itself discards what is never committed.
  Json NewManifest() const override { return {{"kind", settings_.address.kind()}}; }
  std::unique_ptr<StagedWrite> Stage(const StageRequest& request) override {
    return StartTableWrite(session_, settings_, target(), request.schema);
  }
  bool Resolve(const Json& manifest) override {
    if (manifest.at("kind") != settings_.address.kind())
      throw OutcomeUnknown("This run writes to another kind of database than that one did");
    return DidCommit(manifest, settings_.address);
  }

 private:
  Replaces FindReplacement(const Options& options) const {
    const std::string table = ParseTableName(settings_.table).back().text;
    if (options.Has("replacesRows"))
      return options.Flag("replacesRows") ? Replaces::kYes : Replaces::kNo;
    const Removal removal = RemovalOf(settings_.preactions, table, settings_.address.vendor);
    // Rows may pass through a staging table, on their way to one that is appended to or replaced.
    if (ReadsFrom(settings_.postactions, table, settings_.address.vendor))
      return Replaces::kUnclear;
    if (removal == Removal::kNone) return Replaces::kNo;
    return removal == Removal::kAllRows ? Replaces::kYes : Replaces::kUnclear;
  }

  Session& session_;
  LoadSettings settings_;
  Replaces replaces_;
};

}  // namespace

std::unique_ptr<Sink> MakeTableSink(Session& session, DatabaseAddress address,
                                    const Options& options, bool overwrites) {
  return std::make_unique<TableSink>(session, std::move(address), options, overwrites);
}

std::string DescribeTable(const DatabaseAddress& address, const std::string& table) {
  return address.Describe() + "/" + table;
}

}  // namespace mastic
