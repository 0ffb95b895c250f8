#include "engine/tables/table_sink.h"

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "databases/actions.h"
#include "databases/database.h"
#include "databases/names.h"

namespace mastic {
namespace {

class LoadLane : public Lane {
 public:
  LoadLane(TableLoad& load, bool has_columns) : load_(load), has_columns_(has_columns) {}

  void Add(Batch batch, TaskLog& log) override {
    if (!has_columns_) throw BadInput("The rows have no columns to write").At(batch.Locate(0));
    load_.Encode(std::move(batch), log.tally, rows_);
  }
  size_t bytes() const override { return rows_.size(); }
  /// Small deliveries get the server working early, and keep it working.
  size_t delivery_bytes() const override { return size_t{256} << 10; }
  Delivery Take() override {
    return [&load = load_, rows = std::make_shared<Buffer>(std::move(rows_))] {
      load.Send(rows->view());
    };
  }

 private:
  TableLoad& load_;
  bool has_columns_;
  Buffer rows_;
};

class TableWrite : public StagedWrite {
 public:
  TableWrite(Session& session, const LoadSettings& settings, std::string target,
             const Field& schema)
      : session_(session),
        target_(std::move(target)),
        address_(settings.address),
        has_columns_(!schema.children.empty()),
        load_(DatabaseAt(address_).start_load(settings, schema)) {}

  std::unique_ptr<Lane> NewLane() override {
    return std::make_unique<LoadLane>(*load_, has_columns_);
  }
  bool needs_order() const override { return true; }
  /// One server process takes all the rows, and sets the pace; on this machine it needs a core.
  size_t Threads(size_t for_source) const override {
    const bool competes = address_.IsLocal() && for_source == session_.resources().threads;
    return competes ? std::max<size_t>(1, for_source - 1) : for_source;
  }

  Json Seal(const Field& /*schema*/) override {
    manifest_ = load_->Prepare();
    manifest_["kind"] = address_.kind();
    return manifest_;
  }

  WriteSummary Publish() override {
    try {
      load_->Commit(manifest_);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kOutcomeUnknown) throw;
      throw OutcomeUnknown(
          "The connection to {} was lost during COMMIT, so the rows may or may not be there. {}",
          target_, error.what())
          .Hint("With bookmarks on, the job's next run finds out.");
    }
    if (load_->created_table()) session_.report.Note(fmt::format("Created the table {}.", target_));
    return {.target = target_};
  }

 private:
  Session& session_;
  std::string target_;
  const DatabaseAddress& address_;
  bool has_columns_;
  std::unique_ptr<TableLoad> load_;
  Json manifest_;
};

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
            .is_journaled = session.job->advances()} {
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
    return std::make_unique<TableWrite>(session_, settings_, target(), request.schema);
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
