// CREATE and DROP of databases and views, and DROP of tables.

#include <nlohmann/json.hpp>

#include "catalog/table_format.h"
#include "sql/io/catalog_table.h"
#include "sql/statements/statement.h"
#include "storage/uri.h"

namespace mastic {
namespace {

Outcome CreateDatabase(Statement& statement) {
  Parser& parser = statement.parser;
  const bool may_exist = parser.Take("if not exists");
  Json database = {{"Name", Lower(parser.DottedName().back())}};
  while (true) {
    if (parser.Take("comment")) {
      database["Description"] = parser.String();
    } else if (parser.Take("location")) {
      database["LocationUri"] = parser.String();
    } else if (parser.Take("with dbproperties") || parser.Take("with properties")) {
      database["Parameters"] = statement.Properties();
    } else {
      break;
    }
  }
  parser.ExpectEnd();
  if (!may_exist || !HasDatabase(statement.catalog(), database["Name"]))
    statement.catalog().Call("CreateDatabase", {{"DatabaseInput", database}});
  return statement.Done();
}

/// `prefix` is set for a temporary view.
Outcome CreateView(Statement& statement, bool replaces, const std::optional<std::string>& prefix) {
  Parser& parser = statement.parser;
  const bool may_exist = parser.Take("if not exists");
  const Names name = parser.DottedName();
  const Names columns = parser.Sees("(") ? parser.NameList() : Names();
  if (parser.Take("comment")) parser.String();
  parser.Expect("as");
  const std::string_view from_query = parser.Rest();
  const QueryPtr query = parser.FullQuery();
  const std::string sql(Trim(from_query.substr(0, from_query.size() - parser.Rest().size())));
  parser.ExpectEnd();
  const SqlSettings& settings = *statement.resolver.settings();
  Relation rows = (prefix ? statement.resolver
                          : statement.resolver.ForView(settings.dialect, settings.database))
                      .Resolve(*query);
  if (!columns.empty()) rows = WithNames(rows, columns);
  if (prefix) {
    statement.context.AddView(*prefix + Join(name, "."), rows, replaces);
    return statement.Done();
  }
  const TableId id(name, settings);
  PrepareDatabase(statement.catalog(), id.database);
  Json view = ViewDocument(id, sql, rows.Schema(), settings);
  if (const auto old = LookUp(statement.catalog(), id)) {
    if (may_exist) return statement.Done();
    if (!replaces || !IsView(*old))
      throw BadQuery("[TABLE_OR_VIEW_ALREADY_EXISTS] {} already exists", id.Text());
    view["VersionId"] = old->at("VersionId");
  }
  statement.catalog().PutTable(id.database, view);
  return statement.Done();
}

/// Spark removes the files of a table whose folder it chose itself. Athena never removes files.
void DropTable(Statement& statement, const Json& table) {
  statement.catalog().Call(
      "DeleteTable", {{"DatabaseName", table.at("DatabaseName")}, {"Name", table.at("Name")}});
  if (statement.athena() || table.value("TableType", "") != "MANAGED_TABLE" ||
      LocationOf(table).empty())
    return;
  const std::string folder = NormalUri(LocationOf(table));
  if (folder !=
      DefaultLocation(statement.context, TableId({table.at("DatabaseName"), table.at("Name")},
                                                 *statement.resolver.settings())))
    return;
  Store& store = statement.context.session().workspace.storage.For(folder);
  Names files;
  for (ObjectInfo& file : store.List(folder, /*recursive=*/true).objects)
    files.push_back(std::move(file.uri));
  store.Remove(folder, files);
}

Outcome DropDatabase(Statement& statement) {
  Parser& parser = statement.parser;
  const bool may_be_missing = parser.Take("if exists");
  const std::string name = Lower(parser.DottedName().back());
  const bool cascades = !parser.Take("restrict") && parser.Take("cascade");
  parser.ExpectEnd();
  if (may_be_missing && !HasDatabase(statement.catalog(), name)) return statement.Done();
  PrepareDatabase(statement.catalog(), name);
  const std::vector<Json> tables = TablesOf(statement.catalog(), name);
  if (!tables.empty() && !cascades)
    throw BadQuery("[SCHEMA_NOT_EMPTY] The database {} still has tables", name)
        .Hint("Add CASCADE to drop them too.");
  for (const Json& table : tables) DropTable(statement, table);
  statement.catalog().Call("DeleteDatabase", {{"Name", name}});
  return statement.Done();
}

}  // namespace

Outcome Create(Statement& statement) {
  Parser& parser = statement.parser;
  if (parser.Take("database") || parser.Take("schema")) return CreateDatabase(statement);
  if (parser.Take("external table")) return CreateTable(statement, /*is_external=*/true);
  if (parser.Take("table")) return CreateTable(statement, /*is_external=*/false);
  const bool replaces = parser.Take("or replace");
  if (parser.Sees("table"))
    throw Unsupported("CREATE OR REPLACE TABLE needs a lake format, which is not supported")
        .Hint("Drop the table first.");
  const std::string prefix = !statement.athena() && parser.Take("global") ? "global_temp." : "";
  const bool is_temporary =
      !statement.athena() && (parser.Take("temporary") || parser.Take("temp"));
  if (parser.Sees("function")) throw Unsupported("CREATE FUNCTION is not supported");
  if (!parser.Take("view")) parser.Fail("DATABASE, TABLE or VIEW");
  return CreateView(statement, replaces, is_temporary ? std::optional(prefix) : std::nullopt);
}

Outcome DropObject(Statement& statement) {
  Parser& parser = statement.parser;
  if (parser.Take("database") || parser.Take("schema")) return DropDatabase(statement);
  const bool of_view = parser.Take("view");
  if (!of_view && !parser.Take("table")) parser.Fail("DATABASE, TABLE or VIEW");
  const bool may_be_missing = parser.Take("if exists");
  const Names name = parser.DottedName();
  parser.Take("purge");
  parser.ExpectEnd();
  if (statement.context.DropView(Join(name, "."))) return statement.Done();
  const TableId id(name, *statement.resolver.settings());
  if (may_be_missing && !LookUp(statement.catalog(), id)) return statement.Done();
  const Json table = RequireTable(statement.catalog(), id);
  if (IsView(table) != of_view)
    throw BadQuery("{} is a {}", id.Text(), of_view ? "table" : "view")
        .Hint(of_view ? "Use DROP TABLE." : "Use DROP VIEW.");
  DropTable(statement, table);
  return statement.Done();
}

}  // namespace mastic
