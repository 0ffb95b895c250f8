#include "sql/io/writing.h"

#include <nlohmann/json.hpp>

#include "catalog/table_format.h"
#include "engine/connectors.h"
#include "engine/files/file_options.h"
#include "engine/files/purges.h"
#include "engine/write.h"
#include "eval/coercion.h"
#include "formats/spark/spark_formats.h"
#include "sql/io/catalog_table.h"
#include "sql/io/reading.h"
#include "sql/planner/planner.h"
#include "sql/results.h"
#include "storage/uri.h"

namespace mastic {
namespace {

constexpr const char* kFileKey = "$file";

bool HasFiles(Session& session, const std::string& path) {
  const std::string uri = NormalUri(path);
  Store& store = session.workspace.storage.For(uri);
  const auto is_seen = [&](const ObjectInfo& file) { return !session.purges->Hides(file.uri); };
  const std::optional<ObjectInfo> mark = store.Stat(uri + "/_SUCCESS");
  return (mark && is_seen(*mark)) ||
         std::ranges::any_of(store.List(uri, /*recursive=*/true).objects, is_seen);
}

FileSinkSettings::Overwrite OverwriteOf(bool overwrites, const Options& options) {
  const std::string mode = Lower(options.Text("partitionOverwriteMode", "static"));
  if (mode != "static" && mode != "dynamic")
    throw BadQuery("partitionOverwriteMode must be static or dynamic, not {}", Excerpt(mode));
  if (!overwrites) return FileSinkSettings::kAppend;
  return mode == "dynamic" ? FileSinkSettings::kOverwriteWrittenPartitions
                           : FileSinkSettings::kOverwriteAll;
}

/// Gives the keys the columns' own spelling.
void CheckColumns(const Resolver& resolver, const Relation& rows, Names& keys) {
  for (const Attribute& column : rows.columns) {
    if (resolver.Places(rows, column.name).size() > 1)
      throw BadQuery("[COLUMN_ALREADY_EXISTS] There are two columns named {}", column.name)
          .Hint("Rename or drop one.");
  }
  for (std::string& key : keys) key = rows.columns[resolver.Place(rows, key)].name;
  if (rows.columns.size() <= keys.size())
    throw BadQuery("There are no columns to write, apart from partition keys");
}

/// With a last column that says which file of its partition each row belongs in.
Relation WithFileNumbers(const Resolver& resolver, const Relation& rows, const Names& keys,
                         int64_t most_rows) {
  WindowSpec window{.order = {IntExpr(0)}};
  for (const std::string& key : keys) window.partition.push_back(NameExpr({key}));
  const ExprPtr number = MakeExpr(
      {.form = Expr::kCall, .name = "row_number", .window = std::make_shared<WindowSpec>(window)});
  Exprs items = ReferAll(rows.columns);
  items.push_back(
      AliasExpr(CallExpr("div", {CallExpr("-", {number, IntExpr(1)}),
                                 LiteralExpr(OneValue(Scalar(Kind::kLong), most_rows))}),
                kFileKey));
  const Relation numbered = resolver.Select(rows, {.items = std::move(items)});
  return IsSorted(*rows.plan) ? resolver.Sort(numbered, {Refer(numbered.columns.back())})
                              : numbered;
}

/// `make_settings` may fail, which counts as a failed write of the rows.
int64_t WriteFiles(SqlContext& context, Relation rows, const Names& keys, const Options& options,
                   const std::function<FileSinkSettings()>& make_settings) {
  const int64_t most_rows = options.Integer("maxRecordsPerFile").value_or(0);
  if (most_rows > 0) rows = WithFileNumbers(Resolver(context), rows, keys, most_rows);
  return Write(
      *ToFrame(context, rows),
      [&] {
        FileSinkSettings settings = make_settings();
        if (most_rows > 0) settings.file_key = kFileKey;
        return MakeFileSink(context.session(), std::move(settings));
      },
      "");
}

void AddFormatDefaults(const SqlContext& context, const std::string& format, Options& options) {
  if (!DeclaresTypes(format)) return;
  const auto codec = context.Get(fmt::format("spark.sql.{}.compression.codec", format));
  options.MergeDefaults({{"compression", codec.value_or("snappy")}, {"version", "1.12"}});
}

/// Glue's options for the files of a table, from Spark's.
Options TableOptions(SqlContext& context, const std::string& format, const Options& given) {
  Options options;
  for (const auto& [spark, glue] : {std::pair("delimiter", "separator"),
                                    {"sep", "separator"},
                                    {"quote", "quoteChar"},
                                    {"compression", "compression"},
                                    {"serialization.null.format", "serialization.null.format"}}) {
    if (given.Has(spark)) options.Set(glue, given.Text(spark));
  }
  if (given.Has("header")) options.Set("writeHeader", given.Text("header"));
  given.Refuse(
      {"dateFormat", "timestampFormat", "nullValue", "escape", "encoding", "quoteAll", "lineSep"},
      "A table is written as Athena reads it.");
  AddFormatDefaults(context, format, options);
  return options;
}

/// Athena does not turn text into numbers, or numbers into text, on the way into a table.
void CheckAssignable(const Attribute& value, const Field& column, Dialect dialect) {
  const Field& type = value.column->type;
  const bool loses_text =
      dialect == Dialect::kSpark && type.kind == Kind::kString && !IsBytes(column.kind);
  const bool is_number = IsNumber(type.kind) && IsNumber(column.kind);
  if (!loses_text && (is_number || CoercionCost(type, column, dialect))) return;
  throw BadQuery("[INCOMPATIBLE_DATA_FOR_TABLE] The column {} is {}, but is given {}", column.name,
                 TypeName(column, dialect), TypeName(type, dialect))
      .Hint("Cast it.");
}

/// The rows with the table's columns, types and order.
Relation AsColumnsOf(const Resolver& resolver, const Relation& rows, const Field& schema,
                     const Insertion& insertion) {
  Exprs values(schema.children.size());
  const auto place_of = [&](const std::string& name) {
    const int place = FindIgnoringCase(schema, name);
    if (place < 0) throw UnknownColumn(name, ChildNames(schema));
    if (values[place]) throw BadQuery("The column {} is given twice", name);
    return place;
  };
  for (const auto& [key, value] : insertion.fixed_keys) values[place_of(key)] = value;
  Names names = insertion.columns;
  for (size_t i = 0; insertion.columns.empty() && i < values.size(); ++i) {
    if (!values[i]) names.push_back(schema.children[i].name);
  }
  if (names.size() != rows.columns.size())
    throw BadQuery("[INSERT_COLUMN_ARITY_MISMATCH] {} for the columns {}",
                   Counted(std::ssize(rows.columns), "value"), Join(names));
  for (size_t i = 0; i < names.size(); ++i) {
    const int place = place_of(names[i]);
    CheckAssignable(rows.columns[i], schema.children[place], resolver.settings()->dialect);
    values[place] = Refer(rows.columns[i]);
  }
  for (size_t i = 0; i < values.size(); ++i) {
    const Field& column = schema.children[i];
    values[i] = AliasExpr(MakeExpr({.form = Expr::kCast,
                                    .name = "strict",
                                    .args = {values[i] ? values[i] : NullExpr()},
                                    .type = column}),
                          column.name);
  }
  return resolver.Select(rows, {.items = std::move(values)});
}

}  // namespace

SaveMode ParseSaveMode(const std::string& name) {
  const std::string word = Lower(name);
  if (word == "append") return SaveMode::kAppend;
  if (word == "overwrite") return SaveMode::kOverwrite;
  if (word == "ignore") return SaveMode::kIgnore;
  if (IsAmong(word, "error errorifexists default")) return SaveMode::kErrorIfExists;
  throw BadQuery("{} is not a save mode", Excerpt(name))
      .Hint("The modes are append, overwrite, ignore and error.");
}

int64_t SaveFiles(SqlContext& context, const Relation& rows, WriteCall call) {
  const Resolver resolver(context);
  Options& options = call.options;
  AddSessionOptions(context, options);
  call.path = options.Text("path", call.path);
  if (call.path.empty()) throw BadQuery("No path is given to write to");
  if (call.format.empty()) call.format = "parquet";
  AddFormatDefaults(context, call.format, options);
  CheckColumns(resolver, rows, call.partition_keys);
  if (call.mode >= SaveMode::kErrorIfExists && HasFiles(context.session(), call.path)) {
    if (call.mode == SaveMode::kIgnore) return 0;
    throw BadQuery("[PATH_ALREADY_EXISTS] Path {} already exists", call.path)
        .Hint(resolver.athena() ? "Name an empty folder." : "Set the mode to overwrite or append.");
  }
  Exprs items = ReferAll(rows.columns);
  for (size_t i = 0; i < items.size(); ++i) {
    const Attribute& column = rows.columns[i];
    const bool is_key = std::ranges::count(call.partition_keys, column.name) > 0;
    if (is_key && IsTimestamp(column.column->type.kind))
      items[i] = AliasExpr(CastExpr(items[i], Scalar(Kind::kString)), column.name);
  }
  return WriteFiles(
      context, resolver.Select(rows, {.items = std::move(items)}), call.partition_keys, options,
      [&] {
        FileSinkSettings settings{
            .path = call.path,
            .format =
                resolver.athena()
                    ? MakeWriteFormat(call.format, TableOptions(context, call.format, options))
                    : MakeSparkWriteFormat(call.format, options),
            .partition_keys = call.partition_keys,
            .overwrite = OverwriteOf(call.mode == SaveMode::kOverwrite, options),
            .as_spark = !resolver.athena(),
            .marks_success =
                !resolver.athena() &&
                context.Get("spark.hadoop.mapreduce.fileoutputcommitter.marksuccessfuljobs") !=
                    "false"};
        context.session().NoteUnused(options);
        return settings;
      });
}

void SaveToDatabase(SqlContext& context, const Relation& rows, const Json& options, SaveMode mode) {
  const Json request = {{"connection_type", "jdbc"},
                        {"options", Json::array({options})},
                        {"overwrite", mode == SaveMode::kOverwrite}};
  if (mode >= SaveMode::kErrorIfExists && DatabaseHasTable(context.session(), request)) {
    if (mode == SaveMode::kIgnore) return;
    throw BadQuery("[TABLE_OR_VIEW_ALREADY_EXISTS] The database has that table already")
        .Hint("Set the mode to overwrite or append.");
  }
  Write(*ToFrame(context, rows), [&] { return OpenSink(context.session(), request); }, "");
}

int64_t SaveTable(SqlContext& context, const Relation& rows, const TableId& id, WriteCall call) {
  const Resolver resolver(context);
  AddSessionOptions(context, call.options);
  PrepareDatabase(context.catalog(), id.database);
  CheckColumns(resolver, rows, call.partition_keys);
  call.path = call.options.Text("path", call.path);
  const std::optional<Json> old = LookUp(context.catalog(), id);
  if (old && call.mode == SaveMode::kIgnore) return 0;
  if (old && (call.mode == SaveMode::kErrorIfExists || IsView(*old)))
    throw BadQuery("[TABLE_OR_VIEW_ALREADY_EXISTS] {} already exists", id.Text());
  if (old && call.mode == SaveMode::kAppend) {
    if (!call.format.empty() && call.format != ClassificationOf(*old))
      throw BadQuery("The table {} holds {}, not {}", id.Text(), ClassificationOf(*old),
                     call.format);
    if (!call.partition_keys.empty() &&
        !EqualsIgnoringCase(Join(call.partition_keys), Join(ChildNames(PartitionKeysOf(*old)))))
      throw BadQuery("The table {} is partitioned by [{}]", id.Text(),
                     Join(ChildNames(PartitionKeysOf(*old))));
    if (rows.columns.size() !=
        ColumnsOf(*old).children.size() + PartitionKeysOf(*old).children.size())
      throw BadQuery("The table {} has another number of columns than the {} given", id.Text(),
                     rows.columns.size());
    return Insert(context, rows, id,
                  {.columns = ChildNames(rows.Schema()), .options = call.options});
  }
  for (const Attribute& column : rows.columns) {
    if (Holds(column.column->type, Kind::kNull))
      throw BadQuery("The type of the column {} is not known, as it is only null", column.name)
          .Hint("Cast it.");
  }
  if (call.format == "text")
    throw Unsupported("A table cannot have the format text").Hint("Use csv.");
  const bool is_managed = call.path.empty();
  if (is_managed)
    call.path = old && old->value("TableType", "") == "MANAGED_TABLE"
                    ? LocationOf(*old)
                    : DefaultLocation(context, id);
  const bool owns_folder =
      old && !LocationOf(*old).empty() && NormalUri(LocationOf(*old)) == NormalUri(call.path);
  const bool overwrites = call.mode == SaveMode::kOverwrite && (owns_folder || !is_managed);
  if (!overwrites && HasFiles(context.session(), call.path) &&
      (call.mode != SaveMode::kAppend || is_managed || !call.partition_keys.empty()))
    throw BadQuery("[LOCATION_ALREADY_EXISTS] The table's folder {} already holds files", call.path)
        .Hint("Remove them, or give another location.");
  return WriteFiles(context, rows, call.partition_keys, call.options, [&] {
    const std::string format = call.format.empty() ? "parquet" : call.format;
    Options options = TableOptions(context, format, call.options);
    options.MergeDefaults({{"writeHeader", false}});
    return FileSinkSettings{
        .path = call.path,
        .format = MakeWriteFormat(format, options),
        .partition_keys = call.partition_keys,
        .table = {{id.database, id.name, SchemaPolicy::kUpdate, MakeSchema(), /*is_made_anew=*/true,
                   is_managed && !resolver.athena()}},
        .overwrite = overwrites ? FileSinkSettings::kOverwriteAll : FileSinkSettings::kAppend,
        .as_spark = !resolver.athena()};
  });
}

int64_t Insert(SqlContext& context, const Relation& rows, const TableId& id, Insertion insertion) {
  const Resolver resolver(context);
  const Json table = RequireTable(context.catalog(), id);
  if (IsView(table)) throw BadQuery("{} is a view, which cannot be written to", id.Text());
  const Relation converted = AsColumnsOf(
      resolver, rows, CatalogRelation(resolver, {id.database, id.name}).Schema(), insertion);
  if (IsInDatabase(table)) {
    const Json request = {{"database", id.database},
                          {"table", id.name},
                          {"overwrite", insertion.overwrites},
                          {"options", Json::array({{{"truncate", true}}})}};
    return Write(
        *ToFrame(context, converted), [&] { return OpenSink(context.session(), request); }, "");
  }
  AddSessionOptions(context, insertion.options);
  const Field keys = PartitionKeysOf(table);
  Names overwritten_values;
  for (const Field& key : keys.children) {
    const auto fixed = std::ranges::find(insertion.fixed_keys, key.name,
                                         [](const auto& entry) { return Lower(entry.first); });
    if (fixed == insertion.fixed_keys.end()) break;
    overwritten_values.push_back(
        PartitionValue(fixed->second, key, resolver.settings(), /*keeps_spelling=*/false));
  }
  if (overwritten_values.size() != insertion.fixed_keys.size())
    throw BadQuery("Only the first partition keys can be given values: {}", Join(ChildNames(keys)));
  return WriteFiles(context, converted, ChildNames(keys), insertion.options, [&] {
    Options options;
    options.MergeDefaults({{"enableUpdateCatalog", true}, {"updateBehavior", "LOG"}});
    FileSinkSettings settings = SinkSettings(context.catalog(), id.database, id.name, table,
                                             ClassificationOf(table), options);
    settings.overwrite = OverwriteOf(insertion.overwrites, insertion.options);
    if (insertion.overwrites && overwritten_values.size() == keys.children.size())
      settings.overwrite = FileSinkSettings::kOverwriteAll;
    settings.overwritten_values = overwritten_values;
    settings.as_spark = !resolver.athena();
    return settings;
  });
}

}  // namespace mastic
