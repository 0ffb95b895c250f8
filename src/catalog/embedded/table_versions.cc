#include <limits>

#include "base/text.h"
#include "catalog/embedded/operations.h"

namespace mastic {
namespace {

Json VersionOf(const Json& table) { return {{"Table", table}, {"VersionId", table["VersionId"]}}; }

Error NoVersion(const StoredTable& table, const std::string& version) {
  return NotFound("The table {} has no version {}", table.document.value("Name", ""), version);
}

Json GetTableVersions(Transaction& transaction, const Json& request) {
  const StoredTable table = LoadNamedTable(transaction, request);
  Page page(request, 100);
  const int64_t before = ParseInteger(page.after()).value_or(std::numeric_limits<int64_t>::max());
  if (page.after().empty()) page.Add(table.document["VersionId"], VersionOf(table.document));
  auto rows = transaction.Query(
      "SELECT version, document FROM table_versions WHERE table_id = ? AND version < ? ORDER BY "
      "version DESC",
      table.id, before);
  while (rows.executeStep() &&
         page.Add(rows.getColumn(0).getText(), VersionOf(ParseDocument(rows.getColumn(1))))) {
  }
  return page.Reply("TableVersions");
}

Json GetTableVersion(Transaction& transaction, const Json& request) {
  const StoredTable table = LoadNamedTable(transaction, request);
  const std::string current = table.document["VersionId"];
  const std::string version = request.value("VersionId", current);
  if (version == current) return {{"TableVersion", VersionOf(table.document)}};
  auto row = transaction.Query(
      "SELECT document FROM table_versions WHERE table_id = ? AND version = ?", table.id, version);
  if (!row.executeStep()) throw NoVersion(table, version);
  return {{"TableVersion", VersionOf(ParseDocument(row.getColumn(0)))}};
}

void RemoveVersion(Transaction& transaction, const StoredTable& table, const std::string& version) {
  if (table.document["VersionId"] == version)
    throw BadInput("The current version of a table cannot be deleted");
  if (transaction.Execute("DELETE FROM table_versions WHERE table_id = ? AND version = ?", table.id,
                          version) == 0)
    throw NoVersion(table, version);
}

Json DeleteTableVersion(Transaction& transaction, const Json& request) {
  RemoveVersion(transaction, LoadNamedTable(transaction, request),
                RequiredName(request, "VersionId"));
  return Json::object();
}

Json BatchDeleteTableVersion(Transaction& transaction, const Json& request) {
  const StoredTable table = LoadNamedTable(transaction, request);
  return RunBatch(
      RequiredList(request, "VersionIds", 100),
      [&](const Json& version) { RemoveVersion(transaction, table, version); },
      [&](const Json& version) {
        return Json{{"TableName", table.document["Name"]}, {"VersionId", version}};
      });
}

}  // namespace

std::vector<CatalogOperation> TableVersionOperations() {
  return {{"GetTableVersions", GetTableVersions},
          {"GetTableVersion", GetTableVersion},
          {"DeleteTableVersion", DeleteTableVersion},
          {"BatchDeleteTableVersion", BatchDeleteTableVersion}};
}

}  // namespace mastic
