#include "catalog/catalog.h"

#include <nlohmann/json.hpp>

#include "base/error.h"

namespace mastic {
namespace {

/// Returns for how many items it succeeded. Any failure but `harmless_error` is thrown.
template <typename Item, typename MakeInput>
int64_t CallInBatches(Catalog& catalog, const char* operation, const char* member, size_t size,
                      const char* harmless_error, const Json& table, const std::vector<Item>& items,
                      MakeInput make_input) {
  int64_t done = std::ssize(items);
  for (size_t first = 0; first < items.size(); first += size) {
    Json request = {{"DatabaseName", table.at("DatabaseName")}, {"TableName", table.at("Name")}};
    for (size_t i = first; i < std::min(first + size, items.size()); ++i)
      request[member].push_back(make_input(items[i]));
    for (const Json& failure : catalog.Call(operation, request).value("Errors", Json::array())) {
      const Json& detail = failure.at("ErrorDetail");
      if (detail.at("ErrorCode") != harmless_error)
        throw IoError("Cannot change a partition: {}", detail.value("ErrorMessage", ""));
      --done;
    }
  }
  return done;
}

}  // namespace

std::vector<Json> Catalog::CallAll(const std::string& operation, Json request, const char* member) {
  std::vector<Json> items;
  while (true) {
    Json reply = Call(operation, request);
    for (Json& item : reply.at(member)) items.push_back(std::move(item));
    if (!reply.contains("NextToken")) return items;
    request["NextToken"] = reply["NextToken"];
  }
}

Json Catalog::GetTable(const std::string& database, const std::string& table) {
  return Call("GetTable", {{"DatabaseName", database}, {"Name", table}}).at("Table");
}

std::optional<Json> Catalog::FindTable(const std::string& database, const std::string& table) {
  try {
    return std::optional<Json>(std::in_place, GetTable(database, table));
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kNotFound) throw;
  }
  Call("GetDatabase", {{"Name", database}});
  return std::nullopt;
}

void Catalog::PutTable(const std::string& database, const Json& table) {
  Json request = {{"DatabaseName", database}};
  for (const char* member :
       {"Name", "Description", "Owner", "Retention", "StorageDescriptor", "PartitionKeys",
        "TableType", "Parameters", "ViewOriginalText", "ViewExpandedText"}) {
    if (table.contains(member)) request["TableInput"][member] = table[member];
  }
  if (table.contains("VersionId")) request["VersionId"] = table["VersionId"];
  Call(table.contains("VersionId") ? "UpdateTable" : "CreateTable", request);
}

int64_t Catalog::AddPartitions(
    const Json& table,
    const std::vector<std::pair<std::vector<std::string>, std::string>>& partitions) {
  return CallInBatches(*this, "BatchCreatePartition", "PartitionInputList", 100,
                       "AlreadyExistsException", table, partitions, [&](const auto& partition) {
                         Json input = {{"Values", partition.first},
                                       {"StorageDescriptor", table.at("StorageDescriptor")}};
                         input["StorageDescriptor"]["Location"] = partition.second;
                         return input;
                       });
}

void Catalog::DropPartitions(const Json& table,
                             const std::vector<std::vector<std::string>>& partitions) {
  CallInBatches(*this, "BatchDeletePartition", "PartitionsToDelete", 25, "EntityNotFoundException",
                table, partitions,
                [](const std::vector<std::string>& values) { return Json{{"Values", values}}; });
}

}  // namespace mastic
