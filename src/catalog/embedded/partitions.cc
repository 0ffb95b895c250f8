#include <algorithm>

#include "base/hash.h"
#include "catalog/embedded/operations.h"
#include "catalog/embedded/partition_search.h"
#include "catalog/table_format.h"

namespace mastic {
namespace {

/// The partitions of the table that a request names.
class Partitions {
 public:
  Partitions(Transaction& transaction, const Json& request)
      : transaction_(transaction),
        table_(LoadTable(transaction, request, RequiredName(request, "TableName"))) {}

  void Create(Json partition) { Insert(std::move(partition), NowSeconds()); }

  /// `parent[member]` holds the values.
  std::optional<Json> Find(const Json& parent, const char* member) {
    auto row = transaction_.Query("SELECT document FROM partitions WHERE table_id = ? AND key = ?",
                                  table_.id, KeyOf(parent, member));
    if (!row.executeStep()) return std::nullopt;
    return std::optional<Json>(std::in_place, ParseDocument(row.getColumn(0)));
  }

  Json Get(const Json& parent, const char* member) {
    auto partition = Find(parent, member);
    if (!partition) throw NotFound("The partition {} is not in the catalog", KeyOf(parent, member));
    return std::move(*partition);
  }

  void Delete(const Json& parent, const char* member) {
    Get(parent, member);
    transaction_.Execute("DELETE FROM partitions WHERE table_id = ? AND key = ?", table_.id,
                         KeyOf(parent, member));
  }

  void Update(const Json& change) {
    const Json old = Get(change, "PartitionValueList");
    Json partition = RequiredObject(change, "PartitionInput");
    if (!partition.contains("Values")) partition["Values"] = old["Values"];
    // A batch goes on after a failure, so nothing may fail once the old row is deleted.
    NormalizeDescriptor(partition);
    if (partition["Values"] != old["Values"] && Find(partition, "Values")) throw Exists(partition);
    Delete(old, "Values");
    Insert(std::move(partition), old["CreationTime"]);
  }

 private:
  static Error Exists(const Json& partition) {
    return AlreadyExists("The partition {} already exists", partition["Values"].dump());
  }

  void Insert(Json partition, double created) {
    const std::string key = KeyOf(partition, "Values");
    NormalizeDescriptor(partition);
    partition["DatabaseName"] = table_.document["DatabaseName"];
    partition["TableName"] = table_.document["Name"];
    partition["CreationTime"] = created;
    if (transaction_.Execute("INSERT OR IGNORE INTO partitions VALUES (?, ?, ?)", table_.id, key,
                             partition.dump()) == 0) {
      throw Exists(partition);
    }
  }

  std::string KeyOf(const Json& parent, const char* member) const {
    const Json& values = RequiredList(parent, member, 100);
    const size_t key_count = table_.document.value("PartitionKeys", Json::array()).size();
    if (values.empty() || values.size() != key_count ||
        !std::ranges::all_of(values, &Json::is_string)) {
      throw BadInput("{} must hold one text for each of the table's {} partition keys", member,
                     key_count);
    }
    return values.dump();
  }

  Transaction& transaction_;
  StoredTable table_;
};

Json DescribeByValues(const Json& item) {
  return {
      {"PartitionValues", item.is_object() ? item.value("Values", Json::array()) : Json::array()}};
}

Json CreatePartition(Transaction& transaction, const Json& request) {
  Partitions(transaction, request).Create(RequiredObject(request, "PartitionInput"));
  return Json::object();
}

Json BatchCreatePartition(Transaction& transaction, const Json& request) {
  Partitions partitions(transaction, request);
  return RunBatch(
      RequiredList(request, "PartitionInputList", 100),
      [&](const Json& item) { partitions.Create(item); }, DescribeByValues);
}

Json GetPartition(Transaction& transaction, const Json& request) {
  return {{"Partition", Partitions(transaction, request).Get(request, "PartitionValues")}};
}

Json BatchGetPartition(Transaction& transaction, const Json& request) {
  Partitions partitions(transaction, request);
  Json found = Json::array();
  for (const Json& item : RequiredList(request, "PartitionsToGet", 1000)) {
    if (auto partition = partitions.Find(item, "Values")) found.push_back(std::move(*partition));
  }
  return {{"Partitions", std::move(found)}, {"UnprocessedKeys", Json::array()}};
}

Json GetPartitions(Transaction& transaction, const Json& request) {
  const Json segment = request.value("Segment", Json::object());
  const int64_t segments = segment.value("TotalSegments", 1);
  const int64_t number = segment.value("SegmentNumber", 0);
  if (segments > 10 || number < 0 || number >= segments)
    throw BadInput("The Segment must be one of at most 10");
  Page page(request, 1000);
  const StoredTable table = LoadTable(transaction, request, RequiredName(request, "TableName"));
  PartitionFilter filter(PartitionKeysOf(table.document));
  filter.AddGlueExpression(request.value("Expression", ""));
  VisitPartitions(transaction, table.id, filter, page.after(),
                  [&](const std::string& key, const auto& load) {
                    return static_cast<int64_t>(HashBytes(key) % segments) != number ||
                           page.Add(key, load(!request.value("ExcludeColumnSchema", false)));
                  });
  return page.Reply("Partitions");
}

Json UpdatePartition(Transaction& transaction, const Json& request) {
  Partitions(transaction, request).Update(request);
  return Json::object();
}

Json BatchUpdatePartition(Transaction& transaction, const Json& request) {
  Partitions partitions(transaction, request);
  return RunBatch(
      RequiredList(request, "Entries", 100), [&](const Json& item) { partitions.Update(item); },
      [](const Json& item) {
        return Json{{"PartitionValueList", item.value("PartitionValueList", Json::array())}};
      });
}

Json DeletePartition(Transaction& transaction, const Json& request) {
  Partitions(transaction, request).Delete(request, "PartitionValues");
  return Json::object();
}

Json BatchDeletePartition(Transaction& transaction, const Json& request) {
  Partitions partitions(transaction, request);
  return RunBatch(
      RequiredList(request, "PartitionsToDelete", 25),
      [&](const Json& item) { partitions.Delete(item, "Values"); }, DescribeByValues);
}

}  // namespace

std::vector<CatalogOperation> PartitionOperations() {
  return {{"CreatePartition", CreatePartition},
          {"BatchCreatePartition", BatchCreatePartition},
          {"GetPartition", GetPartition},
          {"BatchGetPartition", BatchGetPartition},
          {"GetPartitions", GetPartitions},
          {"UpdatePartition", UpdatePartition},
          {"BatchUpdatePartition", BatchUpdatePartition},
          {"DeletePartition", DeletePartition},
          {"BatchDeletePartition", BatchDeletePartition}};
}

}  // namespace mastic
