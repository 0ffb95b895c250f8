#include "base/text.h"
#include "catalog/embedded/operations.h"
#include "state/definitions.h"

namespace mastic {
namespace {

Definitions Databases(Transaction& transaction) { return {transaction, "database"}; }

Json DatabaseFrom(const Json& request) {
  Json database = RequiredObject(request, "DatabaseInput");
  CheckMembers(database, "Description LocationUri", "Parameters");
  database["Name"] = Lower(RequiredName(database, "Name"));
  database["CatalogId"] = kAccountId;
  return database;
}

Json CreateDatabase(Transaction& transaction, const Json& request) {
  Json database = DatabaseFrom(request);
  database["CreateTime"] = NowSeconds();
  Databases(transaction).Create(database["Name"], database);
  Databases(transaction).SetTags(database["Name"], request.value("Tags", Json::object()));
  return Json::object();
}

Json GetDatabase(Transaction& transaction, const Json& request) {
  return {{"Database", LoadDatabase(transaction, request, "Name")}};
}

Json GetDatabases(Transaction& transaction, const Json& request) {
  Page page(request, 100);
  Databases(transaction).Visit(page.after(), std::bind_front(&Page::Add, &page));
  return page.Reply("DatabaseList");
}

Json UpdateDatabase(Transaction& transaction, const Json& request) {
  const Json old = LoadDatabase(transaction, request, "Name");
  Json database = DatabaseFrom(request);
  if (database["Name"] != old["Name"]) throw BadInput("A database cannot be renamed");
  database["CreateTime"] = old["CreateTime"];
  Databases(transaction).Put(old["Name"], database);
  return Json::object();
}

Json DeleteDatabase(Transaction& transaction, const Json& request) {
  const std::string name = LoadDatabase(transaction, request, "Name")["Name"];
  transaction.Execute("DELETE FROM tables WHERE database_name = ?", name);
  Databases(transaction).Delete(name);
  return Json::object();
}

}  // namespace

Json LoadDatabase(Transaction& transaction, const Json& request, const char* member) {
  return Databases(transaction).Get(Lower(RequiredName(request, member)));
}

std::vector<CatalogOperation> DatabaseOperations() {
  return {{"CreateDatabase", CreateDatabase},
          {"GetDatabase", GetDatabase},
          {"GetDatabases", GetDatabases},
          {"UpdateDatabase", UpdateDatabase},
          {"DeleteDatabase", DeleteDatabase}};
}

}  // namespace mastic
