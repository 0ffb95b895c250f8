// SHOW and DESCRIBE.

#include <nlohmann/json.hpp>

#include "catalog/partition_path.h"
#include "catalog/table_format.h"
#include "eval/regex.h"
#include "frame/type_names.h"
#include "sql/io/catalog_table.h"
#include "sql/statements/statement.h"

namespace mastic {
namespace {

/// Reads the end of a SHOW: an optional pattern, in which * stands for anything and | for "or".
std::function<bool(const std::string&)> ReadPattern(Statement& statement) {
  statement.parser.Take("like");
  const std::string pattern =
      statement.parser.Peek().type == Token::kString ? statement.parser.String() : "*";
  statement.parser.ExpectEnd();
  const std::string wildcards = ReplaceAll(
      ReplaceAll(statement.athena() ? ReplaceAll(pattern, "%", "*") : pattern, ".*", "*"), "*",
      ".*");
  return [regex = std::make_shared<Regex>("(?i)^(?:" + wildcards + ")$",
                                          *statement.resolver.settings())](
             const std::string& name) { return regex->Contains(name); };
}

bool TakeIn(Parser& parser) { return parser.Take("in") || parser.Take("from"); }

Outcome ShowTables(Statement& statement, bool only_views) {
  const std::string database = TakeIn(statement.parser)
                                   ? Lower(statement.parser.DottedName().back())
                                   : statement.resolver.settings()->database;
  const auto matches = ReadPattern(statement);
  std::vector<Names> rows;
  for (const Json& table : TablesOf(statement.catalog(), database)) {
    if (matches(table.at("Name")) && (!only_views || IsView(table)))
      rows.push_back(statement.athena() ? Names{table.at("Name").get<std::string>()}
                                        : Names{database, table.at("Name"), "false"});
  }
  if (statement.athena()) return statement.Texts({only_views ? "views" : "tab_name"}, rows);
  for (const std::string& view : statement.context.ViewNames()) {
    if (matches(view) && !view.starts_with("global_temp.")) rows.push_back({"", view, "true"});
  }
  const Relation texts =
      statement.Texts({"namespace", only_views ? "viewName" : "tableName", "isTemporary"}, rows)
          .rows;
  Exprs items = ReferAll(texts.columns);
  items.back() = CastExpr(items.back(), Scalar(Kind::kBoolean));
  return {statement.resolver.Select(texts, {.items = std::move(items)})};
}

Outcome ShowPartitions(Statement& statement) {
  const Json table = RequireTable(statement.catalog(), statement.TableName());
  const Field keys = PartitionKeysOf(table);
  if (keys.children.empty()) throw BadQuery("The table {} is not partitioned", TableName(table));
  Names values(keys.children.size());
  for (const auto& [key, value] : statement.parser.Sees("partition")
                                      ? statement.PartitionClause()
                                      : decltype(statement.PartitionClause())()) {
    const int place = FindIgnoringCase(keys, key);
    if (place < 0 || !value) throw BadQuery("{} is not a partition key with a value", key);
    values[place] = PartitionValue(value, keys.children[place], statement.resolver.settings());
  }
  statement.parser.ExpectEnd();
  PartitionFilter filter(keys);
  filter.AddValues(values);
  std::vector<Names> rows;
  for (const Json& partition : statement.catalog().FindPartitions(table, filter))
    rows.push_back({PartitionPath(ChildNames(keys), partition.at("Values")).substr(1)});
  std::ranges::sort(rows);
  return statement.Texts({"partition"}, rows);
}

/// A string as Hive's DDL spells it.
std::string Quoted(const std::string& text) {
  std::string quoted = "'";
  for (const char c : text) {
    if (c == '\'' || c == '\\') quoted += '\\';
    quoted += static_cast<unsigned char>(c) < ' ' ? fmt::format("\\u{:04x}", static_cast<int>(c))
                                                  : std::string(1, c);
  }
  return quoted + "'";
}

std::string CreateText(const Json& table) {
  const std::string name =
      InBackticks(table.value("DatabaseName", "")) + "." + InBackticks(table.value("Name", ""));
  if (IsView(table))
    return fmt::format("CREATE VIEW {} AS\n{}", TableName(table), ReadView(table).sql);
  const Json descriptor = table.value("StorageDescriptor", Json::object());
  const Json serde = descriptor.value("SerdeInfo", Json::object());
  const auto columns = [](const Json& list) {
    Names lines;
    for (const Json& column : list)
      lines.push_back(InBackticks(column.value("Name", "")) + " " + column.value("Type", "string") +
                      (column.contains("Comment") ? " COMMENT " + Quoted(column["Comment"]) : ""));
    return "(\n  " + Join(lines, ",\n  ") + ")";
  };
  const auto properties = [](const char* words, const Json& parent) {
    Names lines;
    const Json parameters = parent.value("Parameters", Json::object());
    for (const auto& [key, value] : parameters.items())
      lines.push_back(Quoted(key) + "=" + Quoted(value));
    return lines.empty() ? "" : fmt::format("\n{} (\n  {})", words, Join(lines, ",\n  "));
  };
  std::string text =
      "CREATE EXTERNAL TABLE " + name + columns(descriptor.value("Columns", Json::array()));
  if (!PartitionKeysOf(table).children.empty())
    text += "\nPARTITIONED BY " + columns(table["PartitionKeys"]);
  if (serde.contains("SerializationLibrary"))
    text += "\nROW FORMAT SERDE\n  " + Quoted(serde["SerializationLibrary"]) +
            properties("WITH SERDEPROPERTIES", serde);
  if (descriptor.contains("InputFormat") && descriptor.contains("OutputFormat"))
    text += "\nSTORED AS INPUTFORMAT\n  " + Quoted(descriptor["InputFormat"]) +
            "\nOUTPUTFORMAT\n  " + Quoted(descriptor["OutputFormat"]);
  return text + "\nLOCATION\n  " + Quoted(LocationOf(table)) + properties("TBLPROPERTIES", table);
}

/// The rows of DESCRIBE for these columns.
void AddColumnRows(const Field& schema, const std::map<std::string, std::string>& comments,
                   std::vector<Names>& rows) {
  for (const Field& column : schema.children) {
    Names& row = rows.emplace_back(Names{column.name, TypeName(SeenIn(Dialect::kSpark, column))});
    if (comments.contains(column.name) && !comments.at(column.name).empty())
      row.push_back(comments.at(column.name));
  }
}

}  // namespace

Outcome Show(Statement& statement) {
  Parser& parser = statement.parser;
  const bool athena = statement.athena();
  std::vector<Names> rows;
  if (parser.Take("databases") || parser.Take("schemas") || parser.Take("namespaces")) {
    const auto matches = ReadPattern(statement);
    for (const std::string& name : DatabaseNames(statement.catalog())) {
      if (matches(name)) rows.push_back({name});
    }
    return statement.Texts({athena ? "database_name" : "namespace"}, rows);
  }
  if (parser.Sees("tables") || parser.Sees("views"))
    return ShowTables(statement, parser.Next().key == "views");
  if (parser.Take("partitions")) return ShowPartitions(statement);
  if (parser.Take("columns")) {
    if (!TakeIn(parser)) parser.Fail("IN or FROM");
    Names name = parser.DottedName();
    if (TakeIn(parser)) name.insert(name.begin(), parser.Name());
    parser.ExpectEnd();
    for (const Attribute& column : statement.resolver.Table(name).columns)
      rows.push_back({column.name});
    return statement.Texts({athena ? "field" : "col_name"}, rows);
  }
  if (parser.Take("create table") || parser.Take("create view")) {
    const std::string text = CreateText(RequireTable(statement.catalog(), statement.TableName()));
    parser.ExpectEnd();
    for (const std::string& line : athena ? SplitText(text, '\n') : Names{text})
      rows.push_back({line});
    return statement.Texts({"createtab_stmt"}, rows);
  }
  if (!parser.Take("tblproperties"))
    throw parser.Here().Mark(Unsupported("This form of SHOW is not supported"));
  const Json parameters =
      RequireTable(statement.catalog(), statement.TableName()).value("Parameters", Json::object());
  const std::string wanted = parser.Take("(") ? parser.String() : "";
  if (!wanted.empty()) parser.Expect(")");
  parser.ExpectEnd();
  for (const auto& [key, value] : parameters.items()) {
    if (wanted.empty() || key == wanted) rows.push_back({key, value});
  }
  return statement.Texts({"key", "value"}, rows);
}

Outcome Describe(Statement& statement) {
  Parser& parser = statement.parser;
  const Names titles = {"col_name", "data_type", "comment"};
  std::vector<Names> rows;
  if (!parser.Take("table")) parser.Take("view");
  const bool in_detail = parser.Take("extended") || parser.Take("formatted");
  const QueryPtr query = parser.Take("query") || parser.SeesQuery() ? parser.FullQuery() : nullptr;
  const Names name = query ? Names() : parser.DottedName();
  parser.ExpectEnd();
  if (query || statement.context.FindView(Join(name, "."))) {
    AddColumnRows(
        (query ? statement.resolver.Resolve(*query) : statement.resolver.Table(name)).Schema(), {},
        rows);
    return statement.Texts(titles, rows);
  }
  const Json table = RequireTable(statement.catalog(), {name, *statement.resolver.settings()});
  const Field keys = PartitionKeysOf(table);
  for (const Field& columns : {ColumnsOf(table), keys})
    AddColumnRows(columns, ColumnComments(table), rows);
  if (!keys.children.empty()) {
    rows.insert(rows.end(),
                {{"# Partition Information", "", ""}, {"# col_name", "data_type", "comment"}});
    AddColumnRows(keys, ColumnComments(table), rows);
  }
  if (!in_detail) return statement.Texts(titles, rows);
  rows.insert(
      rows.end(),
      {{"", "", ""},
       {"# Detailed Table Information", "", ""},
       {"Database", table.at("DatabaseName"), ""},
       {"Table", table.at("Name"), ""},
       {"Type", ReplaceAll(ReplaceAll(table.value("TableType", ""), "_TABLE", ""), "VIRTUAL_", ""),
        ""},
       {"Provider", ClassificationOf(table), ""},
       {"Location", LocationOf(table), ""}});
  return statement.Texts(titles, rows);
}

}  // namespace mastic
