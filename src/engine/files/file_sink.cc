#include "engine/files/file_sink.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/clock.h"
#include "base/packing.h"
#include "base/text.h"
#include "engine/files/file_manifest.h"
#include "engine/files/file_staging.h"
#include "engine/files/overwrite.h"
#include "engine/files/purges.h"
#include "frame/merge.h"
#include "storage/uri.h"

namespace mastic {
namespace {

class FileWrite : public StagedWrite {
 public:
  FileWrite(Session& session, const FileSinkSettings& settings, const StageRequest& request)
      : session_(session),
        settings_(settings),
        traits_(settings.format->traits()),
        area_(AreaOf(request.manifest)),
        staging_(session, *settings.format,
                 {area_, settings.partition_keys, settings.file_key, settings.as_spark,
                  traits_.needs_schema ? std::optional(FileSchema(request.schema)) : std::nullopt,
                  request.file_count},
                 [this, entry = request.entry](const std::string& uri) {
                   if (store_.remote()) session_.job->journal.NoteStagedUri(entry, uri);
                 }),
        store_(staging_.store()) {
    files_.read_options = staging_.encoder().ReadOptions();
    // Most faults in the catalog can be found before any work is done.
    if (const auto update = UpdateFor(request.schema))
      CheckUpdate(*session.workspace.catalog, *update);
  }

  std::unique_ptr<Lane> NewLane() override { return staging_.NewLane(); }
  bool needs_order() const override { return staging_.needs_order(); }
  size_t Threads(size_t for_source) const override { return staging_.Threads(for_source); }
  void Work(bool is_helped) override { staging_.Work(is_helped); }

  std::optional<Delegation> Delegate() override {
    // This makes the folder by which executors tell that they have the driver's disk.
    if (!store_.remote()) staging_.Stage(area_.root + "/_SUCCESS");
    return DelegateFiles(*settings_.format, staging_.layout());
  }
  void Adopt(const std::string& part) override { files_.Add(Unpack<ClosedFiles>(part)); }

  Json Seal(const Field& schema) override {
    files_.Add(staging_.Close(settings_.as_spark && !settings_.table &&
                              settings_.partition_keys.empty() && !schema.children.empty() &&
                              files_.receipts.empty()));
    std::vector<StagedReceipt>& receipts = files_.receipts;
    summary_ = {.target = area_.root, .files = std::ssize(receipts)};
    for (const StagedReceipt& receipt : receipts) summary_.bytes += receipt.size;
    std::optional<TableUpdate> update;
    const bool overwrites_all = settings_.overwrite == FileSinkSettings::kOverwriteAll;
    if (!receipts.empty() || overwrites_all || (settings_.table && settings_.table->is_made_anew)) {
      RequireKeys(schema);
      update = UpdateFor(schema);
    }
    if (update) {
      update->partitions = files_.partitions;
      if (overwrites_all && !update->replaces_table)
        update->dropped_partitions =
            EmptiedPartitions(*session_.workspace.catalog, settings_, update->partitions);
      CheckUpdate(*session_.workspace.catalog, *update);
    } else if (settings_.table && !receipts.empty() && !settings_.partition_keys.empty()) {
      session_.report.Note(fmt::format(
          "New partitions of {}.{} are not in the catalog; enableUpdateCatalog adds them.",
          settings_.table->database, settings_.table->name));
    }
    if (settings_.marks_success)
      receipts.push_back(staging_.Stage(area_.root + "/_SUCCESS")->Close());
    store_.Secure(area_, receipts);
    std::vector<std::string> old =
        OverwrittenFiles(store_, area_.root, settings_, files_.partitions);
    for (std::string& uri : session_.purges->WaitingAt(area_.root)) {
      if (!settings_.marks_success || uri != receipts.back().uri) old.push_back(std::move(uri));
    }
    return manifest_ = FileManifest(area_, receipts, update, old);
  }

  WriteSummary Publish() override {
    try {
      summary_.partitions_added = PublishFiles(session_, manifest_);
    } catch (const std::exception& error) {
      throw OutcomeUnknown("Publishing to {} was interrupted: {}", area_.root, error.what())
          .Hint("The job's next run completes it.");
    }
    session_.purges->Settle(area_.root, /*removed=*/true);
    return summary_;
  }

 private:
  Field DataColumns(const Field& schema) const {
    Field columns = WrittenType(schema);
    std::erase_if(columns.children, [&](const Field& column) {
      return (!settings_.file_key.empty() && column.name == settings_.file_key) ||
             std::ranges::any_of(settings_.partition_keys, [&](const std::string& key) {
               return EqualsIgnoringCase(key, column.name);
             });
    });
    return settings_.format->StoredType(std::move(columns));
  }

  Field FileSchema(const Field& schema) const {
    const auto& table = settings_.table;
    if (!table) return DataColumns(schema);
    try {
      return FitSchema(DataColumns(schema), table->columns, traits_.classification, table->policy)
          .file_schema;
    } catch (const Error& error) {
      throw error.At(table->database + "." + table->name);
    }
  }

  void RequireKeys(const Field& schema) const {
    for (const std::string& key : settings_.partition_keys) {
      if (FindIgnoringCase(schema, key) >= 0) continue;
      throw BadInput("The partition key {} is not among the frame's columns, which are: {}", key,
                     Join(ChildNames(schema)));
    }
  }

  std::optional<TableUpdate> UpdateFor(const Field& schema) const {
    const auto& table = settings_.table;
    if (!table || table->policy == SchemaPolicy::kLeave) return std::nullopt;
    Field keys = MakeSchema();
    for (const std::string& key : settings_.partition_keys) {
      const int place = FindIgnoringCase(schema, key);
      keys.children.push_back(place < 0 ? Field() : WrittenType(schema.children[place]));
      keys.children.back().name = key;
    }
    return TableUpdate{.database = table->database,
                       .table = table->name,
                       .update_schema = table->policy == SchemaPolicy::kUpdate,
                       .location = settings_.path,
                       .classification = traits_.classification,
                       .read_options = files_.read_options,
                       .columns = DataColumns(schema),
                       .partition_keys = keys,
                       .job = session_.job->ledger.scope().job,
                       .run = session_.run.id,
                       .replaces_table = table->is_made_anew,
                       .is_managed = table->is_managed};
  }

  Session& session_;
  const FileSinkSettings& settings_;
  WriteTraits traits_;
  StagingArea area_;
  FileStaging staging_;
  Store& store_;
  ClosedFiles files_;
  Json manifest_;
  WriteSummary summary_;
};

class FileSink : public Sink {
 public:
  FileSink(Session& session, FileSinkSettings settings)
      : session_(session), settings_(std::move(settings)), root_(NormalUri(settings_.path)) {
    // Missing credentials are found here, before the journal has an entry that could not be
    // cleared.
    session.workspace.storage.For(root_);
    if (settings_.overwrite != FileSinkSettings::kAppend)
      CheckOverwritable(session.workspace, root_);
    replaces_ = session.purges->ReplacesAt(root_);
    if (settings_.replaces_rows)
      replaces_ = *settings_.replaces_rows ? Replaces::kYes : Replaces::kNo;
    if (settings_.overwrite != FileSinkSettings::kAppend) replaces_ = Replaces::kYes;
  }

  std::string target() const override { return root_; }
  bool needs_schema() const override { return settings_.format->traits().needs_schema; }

  Replaces replaces() const override { return replaces_; }
  void LeaveAlone() override { session_.purges->Settle(root_, /*removed=*/false); }

  /// File names hold the ID, so they sort by time and no two writes share one.
  Json NewManifest() const override {
    return FileManifest({root_, fmt::format("{}-{}", NowMicros() / 1000, RandomHex(12)),
                         session_.cluster != nullptr},
                        {}, std::nullopt);
  }
  std::unique_ptr<StagedWrite> Stage(const StageRequest& request) override {
    return std::make_unique<FileWrite>(session_, settings_, request);
  }
  bool Resolve(const Json& /*manifest*/) override {
    throw OutcomeUnknown("This run writes files where that one wrote to a database");
  }

 private:
  Session& session_;
  FileSinkSettings settings_;
  std::string root_;
  Replaces replaces_;
};

}  // namespace

std::unique_ptr<Sink> MakeFileSink(Session& session, FileSinkSettings settings) {
  return std::make_unique<FileSink>(session, std::move(settings));
}

}  // namespace mastic
