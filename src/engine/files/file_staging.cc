#include "engine/files/file_staging.h"

#include <algorithm>
#include <limits>

#include "base/packing.h"
#include "catalog/partition_path.h"
#include "engine/files/file_lane.h"

namespace mastic {
namespace {

class FileDeputy : public Deputy {
 public:
  FileDeputy(Session& session, std::unique_ptr<WriteFormat> format, FileLayout layout)
      : format_(std::move(format)),
        staging_(session, *format_, std::move(layout), [](const std::string& /*uri*/) {}) {
    const StagingArea& area = staging_.layout().area;
    if (!staging_.store().HasArea(area)) throw NotShared(area.root);
  }

  Consumer& consumer() override { return staging_; }

  std::string Finish() override {
    const ClosedFiles files = staging_.Close(/*needs_file=*/false);
    staging_.store().Secure(staging_.layout().area, files.receipts);
    return Pack(files);
  }

 private:
  std::unique_ptr<WriteFormat> format_;
  FileStaging staging_;
};

}  // namespace

void ClosedFiles::Add(ClosedFiles others) {
  receipts.append_range(std::move(others.receipts));
  std::vector<std::vector<std::string>> all;
  std::ranges::set_union(partitions, others.partitions, std::back_inserter(all));
  partitions = std::move(all);
  read_options.merge(others.read_options);
}

FileStaging::FileStaging(Session& session, const WriteFormat& format, FileLayout layout,
                         std::function<void(const std::string&)> announce)
    : session_(session),
      traits_(format.traits()),
      layout_(std::move(layout)),
      announce_(std::move(announce)),
      store_(session.workspace.storage.For(layout_.area.root)),
      encoder_(format.MakeEncoder(layout_.schema.value_or(MakeSchema()))),
      files_(*encoder_, Limits(), [this](const Destination& destination, int number) {
        return Stage(UriOf(destination, number));
      }) {}

std::unique_ptr<Lane> FileStaging::NewLane() {
  const int shards = layout_.file_count.spread ? layout_.file_count.files : 1;
  return std::make_unique<FileLane>(Partitioner(layout_.partition_keys, shards, layout_.file_key),
                                    *encoder_, layout_.schema, traits_.columnar, files_);
}

bool FileStaging::needs_order() const {
  return layout_.file_count.files == 1 || layout_.file_count.is_sorted;
}

size_t FileStaging::Threads(size_t for_source) const {
  return store_.remote()
             ? std::max(for_source, session_.resources().request_threads(/*moves_little=*/false))
             : for_source;
}

std::unique_ptr<StagedFile> FileStaging::Stage(const std::string& uri) {
  announce_(uri);
  return store_.Stage(layout_.area, uri);
}

ClosedFiles FileStaging::Close(bool needs_file) {
  if (needs_file) files_.EnsureFile();
  const Resources& resources = session_.resources();
  const size_t threads =
      store_.remote() ? resources.request_threads(/*moves_little=*/true) : resources.threads;
  return {files_.Close(threads), files_.Partitions(), encoder_->ReadOptions()};
}

OutputFiles::Limits FileStaging::Limits() const {
  const size_t held_bytes = session_.resources().write_buffer_bytes();
  return {.block_bytes = std::min(traits_.block_bytes, held_bytes / 4),
          .held_bytes = held_bytes,
          .file_bytes = layout_.file_count.files > 0 || !layout_.file_key.empty()
                            ? std::numeric_limits<size_t>::max()
                            : size_t{1} << 30};
}

std::string FileStaging::UriOf(const Destination& destination, int number) const {
  const StagingArea& area = layout_.area;
  number += layout_.first_number + destination.shard;
  return area.root + PartitionPath(layout_.partition_keys, destination.values) + "/" +
         (layout_.as_spark
              ? fmt::format("part-{:05}-{}-c000{}", number, area.id, traits_.spark_suffix)
              : fmt::format("run-{}-part-r-{:05}{}", area.id, number, traits_.suffix));
}

Delegation DelegateFiles(const WriteFormat& format, const FileLayout& layout) {
  return {{"files", Pack(format.recipe, layout)}, layout.file_count};
}

std::unique_ptr<Deputy> MakeFileDeputy(Session& session, const Recipe& recipe, TaskPlace place) {
  auto [format, layout] = Unpack<std::tuple<Recipe, FileLayout>>(recipe.arguments);
  std::tie(layout.first_number, layout.file_count) = place.Portion(layout.file_count);
  return std::make_unique<FileDeputy>(session, RemakeWriteFormat(format), std::move(layout));
}

Error NotShared(const std::string& uri) {
  return BadInput("{} is on the driver's disk, and an executor cannot see it", uri)
      .Hint("Use S3, or a folder that every machine has at the same path.");
}

}  // namespace mastic
