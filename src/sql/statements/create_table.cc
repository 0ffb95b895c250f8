// CREATE TABLE in Hive's, Spark's and Athena's forms, with or without a query.

#include <nlohmann/json.hpp>

#include "catalog/table_format.h"
#include "frame/type_names.h"
#include "sql/io/reading.h"
#include "sql/statements/statement.h"
#include "sql/statements/write_properties.h"
#include "storage/uri.h"

namespace mastic {
namespace {

/// What the clauses of a CREATE TABLE say.
struct TableClauses {
  Json columns = Json::array();
  /// Those without a Type name one of the columns.
  Json keys = Json::array();
  Json parameters = Json::object();
  /// Members of the StorageDescriptor.
  Json descriptor = Json::object();
  std::string comment;
  bool has_using = false;
  WriteCall write;
};

void ReadRowFormat(Statement& statement, TableClauses& clauses) {
  Parser& parser = statement.parser;
  Json& serde = clauses.descriptor["SerdeInfo"];
  if (parser.Take("serde")) {
    serde["SerializationLibrary"] = parser.String();
    if (parser.Take("with serdeproperties")) serde["Parameters"] = statement.Properties();
    return;
  }
  parser.Expect("delimited");
  serde["Parameters"] = Json::object();
  for (const auto& [words, key] : {std::pair("fields terminated by", "field.delim"),
                                   {"escaped by", "escape.delim"},
                                   {"collection items terminated by", "collection.delim"},
                                   {"map keys terminated by", "mapkey.delim"},
                                   {"lines terminated by", "line.delim"},
                                   {"null defined as", "serialization.null.format"}}) {
    if (parser.Take(words)) serde["Parameters"][key] = parser.String();
  }
  if (serde["Parameters"].value("line.delim", "\n") != "\n")
    throw Unsupported("Lines can be terminated only by a line feed");
}

/// False if no clause follows.
bool ReadClause(Statement& statement, TableClauses& clauses) {
  Parser& parser = statement.parser;
  if (parser.Take("comment")) {
    clauses.comment = parser.String();
  } else if (parser.Take("using")) {
    clauses.has_using = true;
    const std::string format = Join(parser.DottedName(), ".");
    clauses.write.format = EqualsIgnoringCase(format, "hive") ? "" : SparkFormatName(format);
  } else if (parser.Take("options")) {
    clauses.write.options.Merge(statement.Properties());
  } else if (parser.Take("partitioned by (")) {
    clauses.keys = parser.List([&] {
      return IsAmong(parser.Peek(1).key, ", )") ? Json{{"Name", parser.Name()}}
                                                : ReadColumn(parser);
    });
    parser.Expect(")");
  } else if (parser.Take("row format")) {
    ReadRowFormat(statement, clauses);
  } else if (parser.Take("stored as inputformat")) {
    clauses.descriptor["InputFormat"] = parser.String();
    parser.Expect("outputformat");
    clauses.descriptor["OutputFormat"] = parser.String();
  } else if (parser.Take("stored as")) {
    SetStoredFormat(parser.Name(), clauses.write);
  } else if (parser.Take("location")) {
    clauses.write.path = parser.String();
  } else if (parser.Take("tblproperties")) {
    clauses.parameters = statement.Properties();
  } else if (statement.athena() && parser.Sees("with (")) {
    ReadWriteProperties(statement, clauses.write);
  } else if (parser.Sees("clustered by") || parser.Sees("cluster by") || parser.Sees("like") ||
             parser.Sees("stored by")) {
    throw parser.Here().Mark(Unsupported("This clause of CREATE TABLE is not supported"));
  } else {
    return false;
  }
  return true;
}

Outcome CreateFromQuery(Statement& statement, const TableId& id, TableClauses clauses) {
  bool is_empty = false;
  Relation rows = statement.LastQuery([&] {
    is_empty = !statement.parser.Take("with data") && statement.parser.Take("with no data");
  });
  if (!clauses.columns.empty())
    throw BadQuery("A table that is made from a query takes its columns from that");
  for (const Json& key : clauses.keys) clauses.write.partition_keys.push_back(key.at("Name"));
  if (clauses.descriptor.contains("SerdeInfo")) {
    if (clauses.descriptor["SerdeInfo"].contains("SerializationLibrary"))
      throw Unsupported("A SERDE is not supported with a query")
          .Hint("Create the table, then INSERT.");
    if (clauses.write.format.empty()) SetStoredFormat("textfile", clauses.write);
    clauses.write.options.Set(
        "sep", clauses.descriptor["SerdeInfo"]["Parameters"].value("field.delim", "\x01"));
  }
  if (clauses.parameters.contains("parquet.compression"))
    clauses.write.options.Set("compression", clauses.parameters["parquet.compression"]);
  if (statement.athena())
    CheckAthenaColumns(statement.resolver, rows, clauses.write.partition_keys);
  return statement.Wrote(SaveTable(statement.context, is_empty ? Limited(rows, 0, 0) : rows, id,
                                   std::move(clauses.write)));
}

/// A key that is given by its name alone leaves the columns.
void MoveKeys(TableClauses& clauses) {
  std::set<std::string> names;
  for (Json& key : clauses.keys) {
    const auto column = std::ranges::find_if(clauses.columns, [&](const Json& other) {
      return EqualsIgnoringCase(other.at("Name").get<std::string>(),
                                key.at("Name").get<std::string>());
    });
    if (key.contains("Type")) continue;
    if (column == clauses.columns.end())
      throw BadQuery("The partition key {} is not a column, and has no type", key["Name"].dump());
    key = *column;
    clauses.columns.erase(column);
  }
  for (const Json* list : {&clauses.columns, &clauses.keys}) {
    for (const Json& column : *list) {
      if (!names.insert(Lower(column.at("Name").get<std::string>())).second)
        throw BadQuery("[COLUMN_ALREADY_EXISTS] The column {} is given twice",
                       column["Name"].dump());
    }
  }
}

}  // namespace

Json ReadColumn(Parser& parser) {
  std::string comment;
  const Field column = parser.ColumnDefinition(&comment);
  Json document = {{"Name", column.name}, {"Type", HiveTypeName(column)}};
  if (!comment.empty()) document["Comment"] = comment;
  return document;
}

Outcome CreateTable(Statement& statement, bool is_external) {
  Parser& parser = statement.parser;
  TableClauses clauses;
  if (parser.Take("if not exists")) clauses.write.mode = SaveMode::kIgnore;
  const TableId id = statement.TableName();
  if (!parser.SeesQuery() && parser.Take("(")) {
    clauses.columns = parser.List([&] { return ReadColumn(parser); });
    parser.Expect(")");
  }
  while (ReadClause(statement, clauses)) continue;
  if (const Json table = {{"Parameters", clauses.parameters}};
      IsAmong(ClassificationOf(table), "iceberg delta hudi"))
    throw Unsupported("The lake format {} is not supported", ClassificationOf(table))
        .Hint("Run with --engine spark and the format's jar.");
  if (parser.Take("as") || parser.SeesQuery())
    return CreateFromQuery(statement, id, std::move(clauses));
  parser.ExpectEnd();
  if (statement.athena() && !is_external)
    throw BadQuery("A table without a query must be made by CREATE EXTERNAL TABLE");
  WriteCall& write = clauses.write;
  write.path = write.options.Text("path", write.path);
  if (is_external && write.path.empty()) throw BadQuery("An external table needs a LOCATION");
  PrepareDatabase(statement.catalog(), id.database);
  if (write.mode == SaveMode::kIgnore && LookUp(statement.catalog(), id)) return statement.Done();
  if (clauses.columns.empty() && clauses.has_using && !write.path.empty()) {
    write.options.Set("path", write.path);
    const Field found =
        ReadFiles(statement.context, {.format = write.format, .options = write.options}).Schema();
    for (const Field& column : found.children)
      clauses.columns.push_back({{"Name", column.name}, {"Type", HiveTypeName(column)}});
  }
  MoveKeys(clauses);
  if (clauses.columns.empty()) throw BadQuery("The table has no columns");
  // Hive's tables are text unless they say otherwise, and Spark's are Parquet.
  if (write.format.empty())
    SetStoredFormat(
        is_external || clauses.descriptor.contains("SerdeInfo") ? "textfile" : "parquet", write);
  Json table = {{"Name", id.name},
                {"TableType", write.path.empty() ? "MANAGED_TABLE" : "EXTERNAL_TABLE"},
                {"PartitionKeys", clauses.keys}};
  std::map<std::string, std::string> read_options = {
      {"separator", write.options.Text("sep", write.options.Text("delimiter", ","))},
      {"quoteChar", write.options.Text("quote", "\"")}};
  if (write.options.Flag("header")) read_options["skip.header.line.count"] = "1";
  DescribeFormat(write.format, read_options, table);
  if (clauses.descriptor.value("SerdeInfo", Json::object()).contains("SerializationLibrary")) {
    table["Parameters"] = Json::object();
    table["StorageDescriptor"]["SerdeInfo"]["Parameters"] = Json::object();
  }
  table["StorageDescriptor"].update(clauses.descriptor, /*merge_objects=*/true);
  table["StorageDescriptor"]["Columns"] = clauses.columns;
  table["StorageDescriptor"]["Location"] =
      write.path.empty() ? DefaultLocation(statement.context, id) : StoredLocation(write.path);
  table["Parameters"].update(clauses.parameters);
  if (!write.path.empty()) table["Parameters"]["EXTERNAL"] = "TRUE";
  if (!clauses.comment.empty())
    table["Description"] = table["Parameters"]["comment"] = clauses.comment;
  statement.catalog().PutTable(id.database, table);
  return statement.Done();
}

}  // namespace mastic
