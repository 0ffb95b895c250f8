#include "crawler/lake_formats.h"

#include <mutex>
#include <set>

#include "base/parallel.h"
#include "catalog/partition_path.h"
#include "storage/uri.h"

namespace mastic {

std::map<std::string, std::string> FindLakeTables(Store& store,
                                                  const std::vector<std::string_view>& uris,
                                                  size_t threads) {
  std::map<std::string, std::string> tables;
  std::set<std::string_view> unique_roots;
  for (const std::string_view uri : uris) {
    std::string_view folder = FolderOf(uri);
    if (uri.ends_with(".metadata.json") && folder.ends_with("/metadata"))
      tables.emplace(FolderOf(folder), "Iceberg");
    if (!uri.ends_with(".parquet")) continue;
    while (ParsePartitionFolder(folder.substr(folder.rfind('/') + 1))) folder = FolderOf(folder);
    unique_roots.insert(folder);
  }
  // The other two keep their logs in folders that listings leave out.
  const std::vector<std::string> roots(unique_roots.begin(), unique_roots.end());
  std::mutex mutex;
  ParallelFor(roots.size(), threads, [&](size_t i) {
    for (const auto& [marker, format] :
         {std::pair("/_delta_log/00000000000000000000.json", "Delta Lake"),
          {"/_delta_log/_last_checkpoint", "Delta Lake"},
          {"/.hoodie/hoodie.properties", "Hudi"}}) {
      if (!store.Stat(roots[i] + marker)) continue;
      const std::scoped_lock lock(mutex);
      tables.emplace(roots[i], format);
    }
  });
  return tables;
}

}  // namespace mastic
