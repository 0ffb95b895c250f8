#include "catalog/catalog.h"

#include <atomic>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/parallel.h"
#include "catalog/remote/glue_client.h"
#include "state/request.h"

namespace mastic {
namespace {

/// Sends a batch, again while items fail for a passing reason. Returns how many items met
/// `harmless_error`, and throws any other.
int64_t SendBatch(Catalog& catalog, const char* operation, const Json& request,
                  const char* harmless_error) {
  int64_t harmless = 0;
  for (int attempt = 1;; ++attempt) {
    Json fault;
    for (const Json& failure : catalog.Call(operation, request).value("Errors", Json::array())) {
      const Json& detail = failure.at("ErrorDetail");
      if (detail.at("ErrorCode") != harmless_error) {
        fault = detail;
      } else if (attempt == 1) {
        ++harmless;
      }
    }
    if (fault.is_null()) return harmless;
    if (!IsPassingFault(fault.value("ErrorCode", "")) || !BackOff(attempt))
      throw IoError("Cannot change a partition: {}", fault.value("ErrorMessage", ""));
  }
}

/// Returns for how many items it succeeded.
template <typename Item, typename MakeInput>
int64_t CallInBatches(Catalog& catalog, const char* operation, const char* member, size_t size,
                      const char* harmless_error, const Json& table, const std::vector<Item>& items,
                      MakeInput make_input) {
  // More at once would mostly be throttled.
  constexpr size_t kRemoteRequests = 4;
  std::atomic<int64_t> done = std::ssize(items);
  ParallelFor((items.size() + size - 1) / size, catalog.remote() ? kRemoteRequests : 1,
              [&](size_t batch) {
                Json request = {{"DatabaseName", table.at("DatabaseName")},
                                {"TableName", table.at("Name")}};
                for (size_t i = batch * size; i < std::min((batch + 1) * size, items.size()); ++i)
                  request[member].push_back(make_input(items[i]));
                done -= SendBatch(catalog, operation, request, harmless_error);
              });
  return done;
}

}  // namespace

std::vector<Json> Catalog::CallAll(const std::string& operation, Json request, const char* member) {
  std::vector<Json> items;
  while (true) {
    Json reply = Call(operation, request);
    for (Json& item : reply[member]) items.push_back(std::move(item));
    if (!reply["NextToken"].is_string() || reply["NextToken"].get<std::string>().empty())
      return items;
    request["NextToken"] = reply["NextToken"];
  }
}

Json Catalog::GetTable(const std::string& database, const std::string& table) {
  return Call("GetTable", {{"DatabaseName", database}, {"Name", table}}).at("Table");
}

Json Catalog::ConnectionProperties(const std::string& connection) {
  return Call("GetConnection", {{"Name", connection}}).at("Connection").at("ConnectionProperties");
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
  request["TableInput"] = Picked(table,
                                 "Name Description Owner Retention StorageDescriptor PartitionKeys "
                                 "TableType Parameters ViewOriginalText ViewExpandedText");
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

void Catalog::ReplacePartitions(const Json& table, const std::vector<Json>& partitions) {
  CallInBatches(*this, "BatchUpdatePartition", "Entries", 100, "EntityNotFoundException", table,
                partitions, [](const Json& partition) {
                  return Json{
                      {"PartitionValueList", partition.at("Values")},
                      {"PartitionInput", Picked(partition, "Values StorageDescriptor Parameters")}};
                });
}

void Catalog::DropPartitions(const Json& table,
                             const std::vector<std::vector<std::string>>& partitions) {
  CallInBatches(*this, "BatchDeletePartition", "PartitionsToDelete", 25, "EntityNotFoundException",
                table, partitions,
                [](const std::vector<std::string>& values) { return Json{{"Values", values}}; });
}

}  // namespace mastic
