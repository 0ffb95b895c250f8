#include "sql/io/table_names.h"

#include <nlohmann/json.hpp>

#include "catalog/partition_path.h"
#include "eval/binder.h"
#include "frame/json_printer.h"
#include "storage/uri.h"

namespace mastic {
namespace {

std::optional<Json> FindDatabase(Catalog& catalog, const std::string& name) {
  try {
    return std::optional<Json>(std::in_place,
                               catalog.Call("GetDatabase", {{"Name", name}}).at("Database"));
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kNotFound) throw;
    return std::nullopt;
  }
}

}  // namespace

TableId::TableId(const Names& parts, const SqlSettings& settings)
    : database(parts.size() > 1 ? Lower(parts[parts.size() - 2]) : settings.database),
      name(Lower(parts.back())) {
  if (parts.size() > 3 ||
      (parts.size() == 3 && !IsAmong(Lower(parts[0]), "awsdatacatalog spark_catalog")))
    throw Unsupported("The catalog {} is not supported", parts[0])
        .Hint("Only the Data Catalog is, without lake formats.");
}

bool HasDatabase(Catalog& catalog, const std::string& name) {
  return name == "default" || FindDatabase(catalog, name);
}

void RequireDatabase(Catalog& catalog, const std::string& name) {
  if (!HasDatabase(catalog, name))
    throw BadQuery("[SCHEMA_NOT_FOUND] The database {} does not exist", name);
}

void PrepareDatabase(Catalog& catalog, const std::string& name) {
  RequireDatabase(catalog, name);
  if (!FindDatabase(catalog, name))
    catalog.Call("CreateDatabase", {{"DatabaseInput", {{"Name", name}}}});
}

Names DatabaseNames(Catalog& catalog) {
  std::set<std::string> names = {"default"};
  for (const Json& database : catalog.CallAll("GetDatabases", Json::object(), "DatabaseList"))
    names.insert(database.at("Name").get<std::string>());
  return {names.begin(), names.end()};
}

std::vector<Json> TablesOf(Catalog& catalog, const std::string& database) {
  RequireDatabase(catalog, database);
  return FindDatabase(catalog, database)
             ? catalog.CallAll("GetTables", {{"DatabaseName", database}}, "TableList")
             : std::vector<Json>();
}

std::optional<Json> LookUp(Catalog& catalog, const TableId& id) {
  return FindDatabase(catalog, id.database) ? catalog.FindTable(id.database, id.name)
                                            : std::nullopt;
}

Json RequireTable(Catalog& catalog, const TableId& id) {
  if (auto table = LookUp(catalog, id)) return std::move(*table);
  const Error error =
      BadQuery("[TABLE_OR_VIEW_NOT_FOUND] The table or view {} cannot be found", id.Text());
  if (!HasDatabase(catalog, id.database)) throw error.Hint("There is no such database.");
  Names names;
  for (const Json& table : TablesOf(catalog, id.database)) names.push_back(table.at("Name"));
  throw error.Hint(names.empty()
                       ? "That database has no tables."
                       : fmt::format("Did you mean one of: {}?", Suggestions(id.name, names, 3)));
}

bool IsView(const Json& table) { return table.value("TableType", "") == "VIRTUAL_VIEW"; }

std::string DefaultLocation(SqlContext& context, const TableId& id) {
  if (std::ranges::any_of(std::array{id.database, id.name}, [](const std::string& name) {
        return name.find('/') != std::string::npos || IsHiddenName(name);
      }))
    throw BadQuery("The name {} cannot be that of a folder", id.Text())
        .Hint("Give the table a location.");
  std::string folder = FindDatabase(context.catalog(), id.database)
                           .value_or(Json::object())
                           .value("LocationUri", "");
  if (folder.empty()) {
    const std::optional<std::string> warehouse = context.Get("spark.sql.warehouse.dir");
    if (!warehouse && context.catalog().remote()) {
      throw BadQuery("The table {} needs a location that the catalog's other users can read",
                     id.Text())
          .Hint("Give it one, or give its database a LocationUri.");
    }
    folder = warehouse.value_or(context.session().workspace.settings.warehouse());
    folder = NormalUri(folder) + "/" + id.database + ".db";
  }
  return NormalUri(folder) + "/" + id.name;
}

std::string PartitionValue(const ExprPtr& value, const Field& key, const SettingsPtr& settings,
                           bool keeps_spelling) {
  const auto as_spark = std::make_shared<SqlSettings>(*settings);
  as_spark->dialect = Dialect::kSpark;
  const Column typed = EvaluateConstant(
      MakeExpr({.form = Expr::kCast, .name = "strict", .args = {value}, .type = key}), as_spark);
  const bool is_text = value->value && value->value->kind == Kind::kString;
  const std::string text =
      typed.IsNull(0) ? "" : JsonPrinter(is_text && keeps_spelling ? *value->value : typed).Text(0);
  return text.empty() ? std::string(kNullPartition) : text;
}

Relation TextRelation(Session& session, const Names& columns, const std::vector<Names>& rows) {
  Column records = MakeColumn(MakeSchema());
  records.length = std::ssize(rows);
  for (size_t i = 0; i < columns.size(); ++i) {
    Column& column =
        records.children.emplace_back(MakeColumn(MakeField(columns[i], Kind::kString)));
    for (const Names& row : rows) i < row.size() ? column.PushBytes(row[i]) : column.PushNulls(1);
  }
  return MemoryRelation(session, std::move(records));
}

}  // namespace mastic
