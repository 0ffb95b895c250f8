#include <re2/re2.h>

#include "base/text.h"
#include "catalog/embedded/operations.h"

namespace mastic {
namespace {

void NormalizeColumns(Json& parent, const char* member) {
  if (!parent.contains(member)) return;
  RequiredList(parent, member, std::numeric_limits<size_t>::max());
  for (Json& column : parent[member]) {
    column["Name"] = Lower(RequiredName(column, "Name"));
    CheckMembers(column, "Type Comment", "Parameters");
    if (column.value("Type", "").size() > 131'072)
      throw BadInput("A column's Type may have at most 131072 characters");
  }
}

Json TableFrom(Transaction& transaction, const Json& request) {
  if (request.contains("OpenTableFormatInput") || request.contains("UpdateOpenTableFormatInput"))
    throw Unsupported("OpenTableFormatInput is not supported")
        .Hint("Let a client such as PyIceberg write the table's metadata.");
  Json table = RequiredObject(request, "TableInput");
  CheckMembers(table, "Description Owner TableType ViewOriginalText ViewExpandedText",
               "Parameters");
  table["CatalogId"] = kAccountId;
  table["Name"] = Lower(RequiredName(table, "Name"));
  table["DatabaseName"] = LoadDatabase(transaction, request, "DatabaseName")["Name"];
  table["UpdateTime"] = NowSeconds();
  NormalizeColumns(table, "PartitionKeys");
  if (table.contains("StorageDescriptor")) NormalizeDescriptor(table["StorageDescriptor"]);
  return table;
}

Json CreateTable(Transaction& transaction, const Json& request) {
  Json table = TableFrom(transaction, request);
  table["CreateTime"] = table["UpdateTime"];
  table["VersionId"] = "0";
  const std::string database = table["DatabaseName"];
  const std::string name = table["Name"];
  if (transaction.Execute(
          "INSERT OR IGNORE INTO tables (database_name, name, document) VALUES (?, ?, ?)", database,
          name, table.dump()) == 0) {
    throw AlreadyExists("The table {}.{} already exists", database, name);
  }
  for (const Json& index : request.value("PartitionIndexes", Json::array()))
    AddPartitionIndex(transaction, LoadTable(transaction, request, name), index);
  return Json::object();
}

Json GetTable(Transaction& transaction, const Json& request) {
  return {{"Table", LoadTable(transaction, request, RequiredName(request, "Name")).document}};
}

Json GetTables(Transaction& transaction, const Json& request) {
  const std::string database = LoadDatabase(transaction, request, "DatabaseName")["Name"];
  // As in Hive, a bare star is a wildcard too.
  const std::string expression = request.value("Expression", "");
  const RE2 pattern(
      "(?i)" + ReplaceAll(ReplaceAll(expression.empty() ? "*" : expression, ".*", "*"), "*", ".*"),
      RE2::Quiet);
  if (!pattern.ok())
    throw BadInput("The Expression is not a regular expression: {}", pattern.error());
  Page page(request, 100);
  auto rows = transaction.Query(
      "SELECT name, document FROM tables WHERE database_name = ? AND name > ? ORDER BY name",
      database, page.after());
  while (rows.executeStep()) {
    const std::string name = rows.getColumn(0);
    if (RE2::FullMatch(name, pattern) && !page.Add(name, ParseDocument(rows.getColumn(1)))) break;
  }
  return page.Reply("TableList");
}

Json UpdateTable(Transaction& transaction, const Json& request) {
  Json table = TableFrom(transaction, request);
  const StoredTable old = LoadTable(transaction, request, table["Name"]);
  const std::string version = old.document["VersionId"];
  if (request.value("VersionId", version) != version) {
    throw Conflict("The table {} has changed; its version is now {}",
                   table["Name"].get<std::string>(), version);
  }
  const auto key_count = [](const Json& document) {
    return document.value("PartitionKeys", Json::array()).size();
  };
  if (key_count(table) != key_count(old.document) &&
      transaction.Query("SELECT 1 FROM partitions WHERE table_id = ?", old.id).executeStep()) {
    throw BadInput("The number of partition keys cannot change while the table has partitions");
  }
  if (!request.value("SkipArchive", false)) {
    transaction.Execute("INSERT INTO table_versions VALUES (?, ?, ?)", old.id, version,
                        old.document.dump());
  }
  table["CreateTime"] = old.document["CreateTime"];
  table["VersionId"] = std::to_string(std::stoll(version) + 1);
  transaction.Execute("UPDATE tables SET document = ? WHERE id = ?", table.dump(), old.id);
  return Json::object();
}

void RemoveTable(Transaction& transaction, const Json& request, const std::string& name) {
  transaction.Execute("DELETE FROM tables WHERE id = ?", LoadTable(transaction, request, name).id);
}

Json DeleteTable(Transaction& transaction, const Json& request) {
  RemoveTable(transaction, request, RequiredName(request, "Name"));
  return Json::object();
}

Json BatchDeleteTable(Transaction& transaction, const Json& request) {
  LoadDatabase(transaction, request, "DatabaseName");
  return RunBatch(
      RequiredList(request, "TablesToDelete", 100),
      [&](const Json& name) { RemoveTable(transaction, request, name); },
      [](const Json& name) { return Json{{"TableName", name}}; });
}

}  // namespace

StoredTable LoadTable(Transaction& transaction, const Json& request, const std::string& name) {
  const std::string database = LoadDatabase(transaction, request, "DatabaseName")["Name"];
  auto row =
      transaction.Query("SELECT id, document FROM tables WHERE database_name = ? AND name = ?",
                        database, Lower(name));
  if (!row.executeStep()) {
    throw NotFound("The table {}.{} is not in the catalog", database, name)
        .Hint("List the tables with: mastic tables");
  }
  return {row.getColumn(0), ParseDocument(row.getColumn(1))};
}

void NormalizeDescriptor(Json& descriptor) {
  CheckMembers(descriptor, "Location InputFormat OutputFormat", "Parameters");
  NormalizeColumns(descriptor, "Columns");
  if (descriptor.contains("SerdeInfo"))
    CheckMembers(descriptor["SerdeInfo"], "Name SerializationLibrary", "Parameters");
}

std::vector<CatalogOperation> TableOperations() {
  return {{"CreateTable", CreateTable}, {"GetTable", GetTable},
          {"GetTables", GetTables},     {"UpdateTable", UpdateTable},
          {"DeleteTable", DeleteTable}, {"BatchDeleteTable", BatchDeleteTable}};
}

}  // namespace mastic
