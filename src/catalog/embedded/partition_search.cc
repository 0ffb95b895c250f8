#include "catalog/embedded/partition_search.h"

#include <nlohmann/json.hpp>
#include <set>

#include "base/stop.h"
#include "formats/spark/json_cursor.h"

namespace mastic {
namespace {

/// Stored keys, which are JSON lists of texts, and a column of each of their values.
struct Keys {
  explicit Keys(size_t count) : values(count, MakeColumn(MakeField("", Kind::kString))) {}

  void Add(std::string_view key) {
    stored.PushBytes(key);
    json.StartOnCopy(key);
    auto column = values.begin();
    json.ForEachItem([&] { column++->PushBytes(json.String()); });
  }

  Column stored = MakeColumn(MakeField("", Kind::kString));
  std::vector<Column> values;
  JsonCursor json;
};

}  // namespace

void VisitPartitions(
    Transaction& transaction, int64_t table_id, const PartitionFilter& filter,
    const std::string& after,
    const std::function<bool(const std::string& key, const LoadPartition& load)>& visit) {
  constexpr int64_t kKeysAtOnce = 1024;
  std::set<std::string> starts;
  for (const auto& prefix : filter.Prefixes()) {
    const std::string list = Json(prefix).dump(-1, ' ', false, Json::error_handler_t::replace);
    starts.insert(list.substr(0, list.size() - 1));
  }
  auto documents =
      transaction.Query("SELECT document FROM partitions WHERE table_id = ? AND key = ?");
  for (const std::string& start : starts) {
    // What follows a prefix in a key is a quote, a comma or a bracket.
    auto rows = transaction.Query(
        "SELECT key FROM partitions WHERE table_id = ? AND key > ? AND key < ? ORDER BY key",
        table_id, std::max(after, start), start + "~");
    for (bool more = true; more;) {
      CheckStop();
      Keys keys(filter.keys().children.size());
      while (keys.stored.length < kKeysAtOnce && (more = rows.executeStep()))
        keys.Add(rows.getColumn(0).getText());
      for (const int32_t row : filter.Passing(keys.values)) {
        const std::string key(keys.stored.Bytes(row));
        const auto load = [&](bool with_columns) {
          Transaction::Bind(documents, table_id, key).executeStep();
          Json partition = ParseDocument(documents.getColumn(0));
          if (!with_columns && partition.contains("StorageDescriptor"))
            partition["StorageDescriptor"].erase("Columns");
          return partition;
        };
        if (!visit(key, load)) return;
      }
    }
  }
}

}  // namespace mastic
