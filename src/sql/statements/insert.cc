// INSERT and UNLOAD, and the properties that they share with CREATE TABLE AS.

#include "eval/value_text.h"
#include "sql/statements/write_properties.h"

namespace mastic {

void SetStoredFormat(const std::string& name, WriteCall& write) {
  write.format = Lower(name);
  if (write.format == "jsonfile") write.format = "json";
  if (write.format == "textfile") {
    write.format = "csv";
    if (!write.options.Has("sep")) write.options.Set("sep", "\x01");
    write.options.Set("quote", "-1");
    write.options.Set("header", "false");
    write.options.Set("serialization.null.format", "\\N");
  } else if (!IsAmong(write.format, "json parquet orc avro")) {
    throw Unsupported("The format {} is not supported", name)
        .Hint("The formats are PARQUET, ORC, AVRO, JSON and TEXTFILE.");
  }
}

void ReadWriteProperties(Statement& statement, WriteCall& write) {
  Parser& parser = statement.parser;
  const SettingsPtr& settings = statement.resolver.settings();
  parser.Expect("with (");
  do {
    const Place place = parser.Here();
    const std::string key = Lower(parser.Name());
    parser.Expect("=");
    const Column value = EvaluateConstant(parser.Expression(), settings);
    const std::string text = ValueText(value, 0, TextStyle::kAthenaResult, *settings);
    place.Around([&] {
      if (key == "format") {
        SetStoredFormat(text, write);
      } else if (key == "external_location" || key == "location") {
        write.path = text;
      } else if (key == "field_delimiter") {
        write.options.Set("sep", ReplaceAll(text, "\\t", "\t"));
      } else if (IsAmong(key,
                         "write_compression parquet_compression orc_compression compression")) {
        write.options.Set("compression", text);
      } else if (key == "partitioned_by" && value.kind == Kind::kArray) {
        for (int64_t i = 0; i < value.children[0].length; ++i)
          write.partition_keys.push_back(
              ValueText(value.children[0], i, TextStyle::kAthenaResult, *settings));
      } else if (key != "compression_level" && key != "is_external" &&
                 (key != "table_type" || !EqualsIgnoringCase(text, "hive"))) {
        throw Unsupported("The property {} = {} is not supported", key, Excerpt(text));
      }
    });
  } while (parser.Take(","));
  parser.Expect(")");
}

void CheckAthenaColumns(const Resolver& resolver, const Relation& rows, const Names& keys) {
  for (size_t i = 0; i < rows.columns.size(); ++i) {
    if (rows.columns[i].name == fmt::format("_col{}", i))
      throw BadQuery("Column {} has no name", i + 1).Hint("Give it one with AS.");
  }
  for (size_t i = 0; i < keys.size(); ++i) {
    if (resolver.Place(rows, keys[i]) + keys.size() != rows.columns.size() + i)
      throw BadQuery("The partition keys must be the last columns, in their order");
  }
}

Outcome InsertInto(Statement& statement) {
  Parser& parser = statement.parser;
  Insertion insertion{.overwrites = parser.Take("overwrite")};
  if (insertion.overwrites && statement.athena()) throw BadQuery("Athena has no INSERT OVERWRITE");
  if (!insertion.overwrites) parser.Expect("into");
  if (parser.Sees("directory") || parser.Sees("local directory"))
    throw Unsupported("INSERT OVERWRITE DIRECTORY is not supported").Hint("Use df.write.");
  parser.Take("table");
  const TableId id = statement.TableName();
  if (parser.Sees("partition (")) insertion.fixed_keys = statement.PartitionClause();
  std::erase_if(insertion.fixed_keys, [](const auto& key) { return key.second == nullptr; });
  if (parser.Sees("(") && !parser.SeesQuery()) insertion.columns = parser.NameList();
  const bool by_name = parser.Take("by name");
  const Relation rows = statement.LastQuery();
  if (by_name) insertion.columns = ChildNames(rows.Schema());
  return statement.Wrote(Insert(statement.context, rows, id, std::move(insertion)));
}

Outcome Unload(Statement& statement) {
  Parser& parser = statement.parser;
  if (!statement.athena()) throw BadSyntax("UNLOAD is Athena's, not Spark's").Hint("Use df.write.");
  parser.Expect("(");
  const QueryPtr query = parser.FullQuery();
  parser.Expect(") to");
  WriteCall write{.path = parser.String()};
  ReadWriteProperties(statement, write);
  parser.ExpectEnd();
  if (write.format.empty()) throw BadQuery("UNLOAD needs the property format");
  // With partitions, Athena adds to what is there.
  if (!write.partition_keys.empty()) write.mode = SaveMode::kAppend;
  if (!IsAmong(write.format, "parquet orc avro") && !write.options.Has("compression"))
    write.options.Set("compression", "gzip");
  const Relation rows = statement.resolver.Resolve(*query);
  if (!write.partition_keys.empty())
    CheckAthenaColumns(statement.resolver, rows, write.partition_keys);
  return statement.Wrote(SaveFiles(statement.context, rows, std::move(write)));
}

}  // namespace mastic
