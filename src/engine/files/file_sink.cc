#include "engine/files/file_sink.h"

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/clock.h"
#include "base/text.h"
#include "catalog/partition_path.h"
#include "engine/files/file_lane.h"
#include "engine/files/file_manifest.h"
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
        store_(session.workspace.storage.For(area_.root)),
        entry_(request.entry),
        file_count_(request.file_count),
        file_schema_(traits_.needs_schema ? std::optional(FileSchema(request.schema))
                                          : std::nullopt),
        encoder_(settings.format->MakeEncoder(file_schema_.value_or(MakeSchema()))),
        files_(*encoder_, Limits(), [this](const Destination& destination, int number) {
          return StageFile(destination, number);
        }) {
    // Most faults in the catalog can be found before any work is done.
    if (const auto update = UpdateFor(request.schema))
      CheckUpdate(*session.workspace.catalog, *update);
  }

  std::unique_ptr<Lane> NewLane() override {
    return std::make_unique<FileLane>(
        Partitioner(settings_.partition_keys, file_count_.spread ? file_count_.files : 1,
                    settings_.file_key),
        *encoder_, file_schema_, traits_.columnar, files_);
  }
  bool needs_order() const override { return file_count_.files == 1 || file_count_.is_sorted; }
  size_t Threads(size_t for_source) const override {
    return store_.remote() ? session_.resources().request_threads() : for_source;
  }
  void Work() override { files_.Work(); }

  Json Seal(const Field& schema) override {
    if (settings_.as_spark && !settings_.table && settings_.partition_keys.empty() &&
        !schema.children.empty())
      files_.EnsureFile();
    std::vector<StagedReceipt> receipts = files_.Close(Threads(session_.resources().threads));
    summary_ = {.target = area_.root, .files = std::ssize(receipts)};
    for (const StagedReceipt& receipt : receipts) summary_.bytes += receipt.size;
    std::optional<TableUpdate> update;
    const bool overwrites_all = settings_.overwrite == FileSinkSettings::kOverwriteAll;
    if (!receipts.empty() || overwrites_all || (settings_.table && settings_.table->is_made_anew)) {
      RequireKeys(schema);
      update = UpdateFor(schema);
    }
    if (update) {
      update->partitions = files_.Partitions();
      if (overwrites_all && !update->replaces_table)
        update->dropped_partitions =
            EmptiedPartitions(*session_.workspace.catalog, settings_, update->partitions);
      CheckUpdate(*session_.workspace.catalog, *update);
    } else if (settings_.table && !receipts.empty() && !settings_.partition_keys.empty()) {
      session_.report.Note(fmt::format(
          "New partitions of {}.{} are not in the catalog; enableUpdateCatalog adds them.",
          settings_.table->database, settings_.table->name));
    }
    if (settings_.marks_success) receipts.push_back(StageAs(area_.root + "/_SUCCESS")->Close());
    store_.Secure(area_, receipts);
    std::vector<std::string> old =
        OverwrittenFiles(store_, area_.root, settings_, files_.Partitions());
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
                       .read_options = encoder_->ReadOptions(),
                       .columns = DataColumns(schema),
                       .partition_keys = keys,
                       .job = session_.job->ledger.scope().job,
                       .run = session_.run.id,
                       .replaces_table = table->is_made_anew,
                       .is_managed = table->is_managed};
  }

  OutputFiles::Limits Limits() const {
    const size_t held_bytes = session_.resources().write_buffer_bytes();
    return {.block_bytes = std::min(traits_.block_bytes, held_bytes / 4),
            .held_bytes = held_bytes,
            .file_bytes = file_count_.files > 0 || !settings_.file_key.empty()
                              ? std::numeric_limits<size_t>::max()
                              : size_t{1} << 30};
  }

  std::unique_ptr<StagedFile> StageFile(const Destination& destination, int number) {
    const std::string name = settings_.as_spark
                                 ? fmt::format("part-{:05}-{}-c000{}", destination.shard + number,
                                               area_.id, traits_.spark_suffix)
                                 : fmt::format("run-{}-part-r-{:05}{}", area_.id,
                                               destination.shard + number, traits_.suffix);
    return StageAs(area_.root + PartitionPath(settings_.partition_keys, destination.values) + "/" +
                   name);
  }

  std::unique_ptr<StagedFile> StageAs(const std::string& uri) {
    if (store_.remote()) session_.job->journal.NoteStagedUri(entry_, uri);
    return store_.Stage(area_, uri);
  }

  Session& session_;
  const FileSinkSettings& settings_;
  WriteTraits traits_;
  StagingArea area_;
  Store& store_;
  int64_t entry_;
  FileCount file_count_;
  std::optional<Field> file_schema_;
  std::unique_ptr<FileEncoder> encoder_;
  OutputFiles files_;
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
    return FileManifest({root_, fmt::format("{}-{}", NowMicros() / 1000, RandomHex(12))}, {},
                        std::nullopt);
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
