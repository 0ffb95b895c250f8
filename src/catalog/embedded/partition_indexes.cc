// Partitions are always kept in the order of their values, so an index is only remembered.

#include <algorithm>

#include "base/text.h"
#include "catalog/embedded/operations.h"

namespace mastic {
namespace {

Json IndexesOf(Transaction& transaction, const StoredTable& table) {
  return Json::parse(
      transaction.Value<std::string>("SELECT indexes FROM tables WHERE id = ?", table.id));
}

void SetIndexes(Transaction& transaction, const StoredTable& table, const Json& indexes) {
  transaction.Execute("UPDATE tables SET indexes = ? WHERE id = ?", indexes.dump(), table.id);
}

Json CreatePartitionIndex(Transaction& transaction, const Json& request) {
  AddPartitionIndex(transaction, LoadNamedTable(transaction, request),
                    RequiredObject(request, "PartitionIndex"));
  return Json::object();
}

Json GetPartitionIndexes(Transaction& transaction, const Json& request) {
  Json list = Json::array();
  for (const Json& index : IndexesOf(transaction, LoadNamedTable(transaction, request)))
    list.push_back(index);
  return {{"PartitionIndexDescriptorList", std::move(list)}};
}

Json DeletePartitionIndex(Transaction& transaction, const Json& request) {
  const StoredTable table = LoadNamedTable(transaction, request);
  const std::string name = RequiredName(request, "IndexName");
  Json indexes = IndexesOf(transaction, table);
  if (indexes.erase(name) == 0) throw NotFound("The table has no partition index {}", name);
  SetIndexes(transaction, table, indexes);
  return Json::object();
}

}  // namespace

void AddPartitionIndex(Transaction& transaction, const StoredTable& table, const Json& input) {
  const std::string name = RequiredName(input, "IndexName");
  Json indexes = IndexesOf(transaction, table);
  if (indexes.contains(name)) throw AlreadyExists("The partition index {} already exists", name);
  if (indexes.size() == 3)
    throw NamedError("ResourceNumberLimitExceededException",
                     BadInput("A table may have at most 3 partition indexes"));
  const Json keys = table.document.value("PartitionKeys", Json::array());
  Json& index = indexes[name];
  index = {{"IndexName", name}, {"IndexStatus", "ACTIVE"}, {"Keys", Json::array()}};
  for (const std::string key : RequiredList(input, "Keys", keys.size())) {
    const auto found = std::ranges::find_if(
        keys, [&](const Json& column) { return column["Name"] == Lower(key); });
    if (found == keys.end()) throw BadInput("{} is not a partition key", key);
    index["Keys"].push_back({{"Name", Lower(key)}, {"Type", found->value("Type", "string")}});
  }
  SetIndexes(transaction, table, indexes);
}

std::vector<CatalogOperation> PartitionIndexOperations() {
  return {{"CreatePartitionIndex", CreatePartitionIndex},
          {"GetPartitionIndexes", GetPartitionIndexes},
          {"DeletePartitionIndex", DeletePartitionIndex}};
}

}  // namespace mastic
