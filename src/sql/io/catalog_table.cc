#include "sql/io/catalog_table.h"

#include <nlohmann/json.hpp>

#include "catalog/table_format.h"
#include "engine/connectors.h"
#include "engine/files/file_options.h"
#include "engine/files/purges.h"
#include "expr/parser.h"
#include "frame/type_names.h"
#include "frame/value_parser.h"
#include "frame/value_printer.h"
#include "sql/io/reading.h"
#include "sql/planner/planner.h"
#include "sql/results.h"
#include "sql/table.h"
#include "storage/uri.h"

namespace mastic {
namespace {

constexpr std::string_view kAthenaViewStart = "/* Presto View: ";
constexpr const char* kSparkViewDatabase = "view.catalogAndNamespace.part.1";

Field SchemaOf(const Json& table) {
  Field schema = ColumnsOf(table);
  const Field keys = PartitionKeysOf(table);
  std::erase_if(schema.children,
                [&](const Field& column) { return FindIgnoringCase(keys, column.name) >= 0; });
  schema.children.insert(schema.children.end(), keys.children.begin(), keys.children.end());
  return schema;
}

class CatalogTable : public Table {
 public:
  CatalogTable(Session& session, Json table, Names hints)
      : session_(session),
        hints_(std::move(hints)),
        table_(std::move(table)),
        schema_(SchemaOf(table_)),
        keys_(PartitionKeysOf(table_)),
        format_(ClassificationOf(table_)),
        purges_seen_(session.purges->count()) {
    if (LocationOf(table_).empty()) throw BadQuery("The table {} has no location", name());
    if (EqualsIgnoringCase(OptionsOf(table_).value("projection.enabled", ""), "true"))
      throw Unsupported("Partition projection is not supported")
          .At(name())
          .Hint("Register the partitions with MSCK REPAIR TABLE, and unset projection.enabled.");
    session.purges->NoteRead(NormalUri(LocationOf(table_)));
  }

  std::string name() const override { return TableName(table_); }
  const Field& schema() const override { return schema_; }
  size_t stored_columns() const override { return schema_.children.size() - keys_.children.size(); }

  void CheckReadable(const Field& column) const override {
    if (format_ == "csv" && IsNested(column.kind))
      throw Unsupported("The column {} is nested, which is not supported in text tables",
                        column.name)
          .At(name());
  }

  FramePtr Open(const Terms& tests, const std::vector<ColumnId>& ids) override try {
    PartitionFilter filter(keys_);
    filter.AddTests(tests, {ids.begin() + static_cast<int>(stored_columns()), ids.end() - 1});
    for (const std::string& hint : hints_) {
      try {
        filter.AddSparkPredicate(hint);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it needs more than the keys.
      }
    }
    Options options;
    FileSourceSettings settings = TableSourceSettings(*session_.workspace.catalog, table_, format_,
                                                      options, std::move(filter));
    settings.files.purges_seen = purges_seen_;
    return std::make_shared<Frame>(MakeFileSource(session_, "", std::move(settings)));
  } catch (const Error& error) {
    throw error.has_place() ? error : error.At(name());
  }

 private:
  Session& session_;
  Names hints_;
  Json table_;
  Field schema_;
  Field keys_;
  std::string format_;
  size_t purges_seen_;
};

Relation InformationSchema(const Resolver& resolver, const std::string& name) {
  static const std::map<std::string, Names> kColumns = {
      {"schemata", {"catalog_name", "schema_name"}},
      {"tables", {"table_catalog", "table_schema", "table_name", "table_type"}},
      {"views", {"table_catalog", "table_schema", "table_name", "view_definition"}},
      {"columns",
       {"table_catalog", "table_schema", "table_name", "column_name", "ordinal_position",
        "column_default", "is_nullable", "data_type", "comment", "extra_info"}}};
  if (!kColumns.contains(name))
    throw Unsupported("information_schema.{} is not supported", name)
        .Hint("It has schemata, tables, views and columns.");
  Catalog& catalog = resolver.context().catalog();
  const std::string own = "awsdatacatalog";
  std::vector<Names> rows;
  for (const std::string& database : DatabaseNames(catalog)) {
    if (name == "schemata") rows.push_back({own, database});
    for (const Json& table :
         name == "schemata" ? std::vector<Json>() : TablesOf(catalog, database)) {
      if (name == "tables")
        rows.push_back({own, database, table.at("Name"), IsView(table) ? "VIEW" : "BASE TABLE"});
      if (name == "views" && IsView(table))
        rows.push_back({own, database, table.at("Name"), ReadView(table).sql});
      const Field schema = name == "columns" ? SeenIn(Dialect::kAthena, SchemaOf(table)) : Field();
      const std::map<std::string, std::string> comments = ColumnComments(table);
      for (size_t i = 0; i < schema.children.size(); ++i) {
        const Field& column = schema.children[i];
        rows.push_back(
            {own, database, table.at("Name").get<std::string>(), column.name, std::to_string(i + 1),
             "", "YES", TypeName(column, Dialect::kAthena), comments.at(column.name),
             FindIgnoringCase(PartitionKeysOf(table), column.name) >= 0 ? "partition key" : ""});
      }
    }
  }
  const Relation texts = TextRelation(resolver.context().session(), kColumns.at(name), rows);
  Exprs items;
  for (const Attribute& column : texts.columns) {
    const ExprPtr text = CallExpr("nullif", {Refer(column), TextExpr("")});
    items.push_back(
        AliasExpr(column.name == "ordinal_position" ? CastExpr(text, Scalar(Kind::kLong)) : text,
                  column.name));
  }
  return resolver.Select(texts, {.items = std::move(items)});
}

Relation ViewRelation(const Resolver& resolver, const Json& view) try {
  const StoredView stored = ReadView(view);
  Parser parser(stored.sql, stored.dialect);
  const QueryPtr query = parser.FullQuery();
  parser.ExpectEnd();
  Relation rows = resolver.ForView(stored.dialect, stored.database).Resolve(*query);
  // A star means the columns that there were when the view was made.
  const Field declared = ColumnsOf(view);
  const bool by_name = std::ranges::all_of(declared.children, [&](const Field& column) {
    return resolver.Places(rows, column.name).size() == 1;
  });
  if (!by_name && declared.children.size() != rows.columns.size())
    throw BadQuery("Its tables' columns have changed").Hint("Create it again.");
  if (!declared.children.empty() && (!by_name || declared.children.size() == rows.columns.size()))
    rows = by_name ? rows : WithNames(rows, ChildNames(declared));
  Exprs items;
  for (const std::string& name : ChildNames(declared.children.empty() ? rows.Schema() : declared)) {
    const Attribute& column = rows.columns[resolver.Place(rows, name)];
    const bool crosses = stored.dialect != resolver.settings()->dialect;
    items.push_back(AliasExpr(
        crosses ? CastExpr(Refer(column), SeenIn(resolver.settings()->dialect, column.column->type))
                : Refer(column),
        name));
  }
  return Renumbered(
      resolver.Select({.plan = rows.plan, .columns = rows.columns}, {.items = std::move(items)}));
} catch (const Error& error) {
  throw error.At("The view " + TableName(view));
}

}  // namespace

Field SeenIn(Dialect dialect, Field type) {
  if (IsTimestamp(type.kind))
    type = Named(type.name,
                 Scalar(dialect == Dialect::kAthena ? Kind::kTimestampNtz : Kind::kTimestamp));
  for (Field& child : type.children) child = SeenIn(dialect, std::move(child));
  return type;
}

Relation CatalogRelation(const Resolver& resolver, const Names& name, const Names& hints) {
  SqlContext& context = resolver.context();
  const bool names_files = !resolver.athena() && name.size() == 2 &&
                           IsAmong(Lower(name[0]), "parquet orc avro json csv text") &&
                           name[1].find('/') != std::string::npos;
  if (names_files) return ReadFiles(context, {.format = Lower(name[0]), .paths = {name[1]}});
  const TableId id(name, *resolver.settings());
  const Names qualifier = {resolver.athena() ? "awsdatacatalog" : "spark_catalog", id.database,
                           id.name};
  if (id.database == "information_schema")
    return Qualified(InformationSchema(resolver, id.name), qualifier);
  if (id.name.ends_with("$partitions") && resolver.athena()) {
    const Json table = RequireTable(
        context.catalog(),
        TableId({id.database, id.name.substr(0, id.name.rfind('$'))}, *resolver.settings()));
    std::vector<Names> rows;
    for (const Json& partition :
         context.catalog().FindPartitions(table, PartitionFilter(PartitionKeysOf(table))))
      rows.push_back(partition.at("Values"));
    const Relation texts =
        TextRelation(context.session(), ChildNames(PartitionKeysOf(table)), rows);
    Exprs items;
    for (const Field& key : SeenIn(Dialect::kAthena, PartitionKeysOf(table)).children)
      items.push_back(AliasExpr(
          CastExpr(CallExpr("nullif", {NameExpr({key.name}), TextExpr(kNullPartition)}), key),
          key.name));
    return Qualified(resolver.Select(texts, {.items = std::move(items)}), qualifier);
  }
  const Json document = RequireTable(context.catalog(), id);
  if (IsView(document)) return Qualified(ViewRelation(resolver, document), qualifier);
  if (IsInDatabase(document)) {
    const FramePtr frame = std::make_shared<Frame>(
        OpenSource(context.session(), {{"database", id.database}, {"table", id.name}}));
    return Qualified(FromFrame(frame), qualifier);
  }
  const auto table = std::make_shared<CatalogTable>(context.session(), document, hints);
  Relation relation = ReadTable(table, SeenIn(resolver.settings()->dialect, table->schema()));
  if (resolver.athena()) relation.hidden = {{"$path", WithFileName(relation.plan).second}};
  return Qualified(std::move(relation), qualifier);
}

Json ViewDocument(const TableId& id, const std::string& sql, const Field& schema,
                  const SqlSettings& settings) {
  Json view = {{"Name", id.name},
               {"TableType", "VIRTUAL_VIEW"},
               {"ViewOriginalText", sql},
               {"ViewExpandedText", sql},
               {"PartitionKeys", Json::array()},
               {"Parameters", {{kSparkViewDatabase, settings.database}}}};
  Json definition = {
      {"originalSql", sql}, {"catalog", "awsdatacatalog"}, {"schema", settings.database}};
  for (const Field& column : schema.children) {
    if (std::ranges::count(schema.children, Lower(column.name),
                           [](const Field& other) { return Lower(other.name); }) > 1)
      throw BadQuery("[COLUMN_ALREADY_EXISTS] The view has two columns named {}", column.name);
    view["StorageDescriptor"]["Columns"].push_back(
        {{"Name", column.name}, {"Type", HiveTypeName(column)}});
    definition["columns"].push_back(
        {{"name", Lower(column.name)}, {"type", TypeName(column, Dialect::kAthena)}});
  }
  if (settings.dialect == Dialect::kSpark) return view;
  Buffer encoded;
  AppendBase64(definition.dump(), encoded);
  view["ViewOriginalText"] = fmt::format("{}{} */", kAthenaViewStart, encoded.view());
  view["ViewExpandedText"] = "/* Presto View */";
  view["Parameters"] = {{"presto_view", "true"}, {"comment", "Presto View"}};
  return view;
}

StoredView ReadView(const Json& view) {
  const std::string text = view.value("ViewOriginalText", "");
  const std::string database = view.at("DatabaseName");
  if (!text.starts_with(kAthenaViewStart))
    return {text, Dialect::kSpark, OptionsOf(view).value(kSparkViewDatabase, database)};
  const std::string encoded =
      text.substr(kAthenaViewStart.size(), text.rfind("*/") - kAthenaViewStart.size());
  const Json definition =
      Json::parse(ParseBase64(encoded).value_or(""), nullptr, /*allow_exceptions=*/false);
  if (!definition.contains("originalSql") || !definition["originalSql"].is_string())
    throw BadQuery("Its stored definition cannot be read");
  return {definition["originalSql"], Dialect::kAthena,
          definition.value("schema", Json()).is_string() ? definition["schema"].get<std::string>()
                                                         : database};
}

}  // namespace mastic
