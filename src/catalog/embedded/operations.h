#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "state/home.h"
#include "state/request.h"

namespace mastic {

/// An operation of the embedded catalog. It runs in one transaction.
struct CatalogOperation {
  const char* name;
  Json (*run)(Transaction& transaction, const Json& request);
  /// In place of `run`, where building the documents would take most of the time.
  std::string (*run_on_text)(Transaction& transaction, std::string_view request) = nullptr;
};

std::vector<CatalogOperation> DatabaseOperations();
std::vector<CatalogOperation> TableOperations();
std::vector<CatalogOperation> TableVersionOperations();
std::vector<CatalogOperation> PartitionOperations();
std::vector<CatalogOperation> PartitionIndexOperations();
std::vector<CatalogOperation> ConnectionOperations();

/// The database that `member` of the request names, or kNotFound.
Json LoadDatabase(Transaction& transaction, const Json& request, const char* member);

struct StoredTable {
  int64_t id = 0;
  Json document;
};
/// The table `name` in the request's DatabaseName, or kNotFound.
StoredTable LoadTable(Transaction& transaction, const Json& request, const std::string& name);

inline StoredTable LoadNamedTable(Transaction& transaction, const Json& request) {
  return LoadTable(transaction, request, RequiredName(request, "TableName"));
}

void AddPartitionIndex(Transaction& transaction, const StoredTable& table, const Json& input);

/// Checks the parts of a StorageDescriptor that jobs read, and lower-cases column names.
void NormalizeDescriptor(Json& descriptor);

inline Json ParseDocument(const SQLite::Column& column) { return Json::parse(column.getText()); }

}  // namespace mastic
