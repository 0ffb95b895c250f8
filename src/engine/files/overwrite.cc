#include "engine/files/overwrite.h"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/parallel.h"
#include "base/text.h"
#include "catalog/partition_path.h"
#include "catalog/table_format.h"
#include "storage/uri.h"

namespace mastic {

void CheckOverwritable(const Workspace& workspace, const std::string& root) {
  if (IsS3(root)) return;
  const auto as_folder = [](const std::filesystem::path& path) {
    return (std::filesystem::weakly_canonical(path) / "").string();
  };
  for (const std::string& kept : {workspace.home.path(), Environment("HOME")}) {
    if (kept.empty() || !as_folder(kept).starts_with(as_folder(root))) continue;
    throw BadInput("{} cannot be overwritten, as it holds the home folder {}", root, kept)
        .Hint("Write to a folder of its own.");
  }
}

std::vector<std::string> OverwrittenFiles(Store& store, const std::string& root,
                                          const FileSinkSettings& settings,
                                          const PartitionValues& written) {
  if (settings.overwrite == FileSinkSettings::kAppend) return {};
  const bool by_partition = settings.overwrite == FileSinkSettings::kOverwriteWrittenPartitions &&
                            !settings.partition_keys.empty();
  const PartitionValues folders =
      by_partition ? written : PartitionValues{settings.overwritten_values};
  std::vector<Listing> listings(folders.size());
  ParallelFor(folders.size(), store.remote() ? 8 : 1, [&](size_t i) {
    const std::vector keys(settings.partition_keys.begin(),
                           settings.partition_keys.begin() + std::ssize(folders[i]));
    listings[i] = store.List(root + PartitionPath(keys, folders[i]), /*recursive=*/true);
  });
  std::vector<std::string> uris;
  for (Listing& listing : listings) {
    for (ObjectInfo& object : listing.objects) uris.push_back(std::move(object.uri));
  }
  return uris;
}

PartitionValues EmptiedPartitions(Catalog& catalog, const FileSinkSettings& settings,
                                  const PartitionValues& written) {
  const std::optional<Json> table =
      catalog.FindTable(settings.table->database, settings.table->name);
  if (!table) return {};
  PartitionValues emptied;
  for (const Json& partition :
       catalog.FindPartitions(*table, PartitionFilter(PartitionKeysOf(*table)))) {
    std::vector<std::string> values = partition.at("Values");
    const auto& fixed = settings.overwritten_values;
    if (std::equal(fixed.begin(), fixed.end(), values.begin()) &&
        !std::ranges::binary_search(written, values))
      emptied.push_back(std::move(values));
  }
  return emptied;
}

}  // namespace mastic
