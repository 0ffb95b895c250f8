#include "sql/statements/statement.h"

#include <nlohmann/json.hpp>

#include "sql/io/writing.h"
#include "sql/results.h"

namespace mastic {
namespace {

Outcome Set(Statement& statement) {
  SqlContext& context = statement.context;
  Parser& parser = statement.parser;
  std::string key = "spark.sql.session.timeZone";
  std::optional<std::string> value;
  if (parser.Take("time zone")) {
    value = parser.String();
    parser.ExpectEnd();
  } else {
    std::string_view rest = Trim(parser.Rest());
    if (rest.ends_with(';')) rest.remove_suffix(1);
    key = Trim(rest.substr(0, rest.find('=')));
    if (rest.find('=') != std::string_view::npos) value = Trim(rest.substr(rest.find('=') + 1));
  }
  if (value) context.Set(key, value);
  std::vector<Names> rows;
  if (!key.empty()) rows.push_back({key, context.Get(key).value_or("<undefined>")});
  for (const auto& [name, text] : key.empty() ? context.AllSet() : decltype(context.AllSet())())
    rows.push_back({name, text});
  return statement.Texts({"key", "value"}, rows);
}

Outcome Cache(Statement& statement) {
  statement.parser.Take("lazy");
  statement.parser.Expect("table");
  const Names name = statement.parser.DottedName();
  const QueryPtr query = statement.parser.Take("as") || statement.parser.SeesQuery()
                             ? statement.parser.FullQuery()
                             : nullptr;
  statement.parser.ExpectEnd();
  const Relation rows = query ? statement.resolver.Resolve(*query) : statement.resolver.Table(name);
  // A table of the catalog is read anew each time, which gives the same rows.
  if (query || statement.context.FindView(Join(name, ".")))
    statement.context.AddView(Join(name, "."), Cached(statement.context, rows), !query);
  return statement.Done();
}

Outcome RunSparkCommand(Statement& statement) {
  Parser& parser = statement.parser;
  if (parser.Take("set")) return Set(statement);
  if (parser.Take("cache")) return Cache(statement);
  if (parser.Take("truncate table")) {
    const TableId id = statement.TableName();
    parser.ExpectEnd();
    Insertion insertion{.overwrites = true};
    insertion.options.Set("partitionOverwriteMode", "static");
    Insert(statement.context, Limited(statement.resolver.Table({id.database, id.name}), 0, 0), id,
           insertion);
  } else if (parser.Take("use")) {
    if (!parser.Take("database")) parser.Take("schema");
    Names name = parser.DottedName();
    parser.ExpectEnd();
    name.emplace_back();
    statement.context.UseDatabase(TableId(name, *statement.resolver.settings()).database);
  } else if (parser.Take("refresh table") || parser.Take("analyze table") ||
             parser.Take("uncache table")) {
    // Nothing is remembered of a table between queries, statistics included.
    const bool may_be_missing = parser.Take("if exists");
    if (const Names name = parser.DottedName(); !may_be_missing) statement.resolver.Table(name);
  } else if (!parser.Take("clear cache")) {
    parser.Fail("a statement such as SELECT");
  }
  return statement.Done();
}

/// Spark puts a setting's value in place of ${key}, even inside quotes.
std::string WithVariables(const SqlContext& context, std::string sql) {
  if (sql.find("${") == std::string::npos) return sql;
  for (const auto& [key, value] : context.AllSet()) {
    for (const char* prefix : {"${", "${hivevar:", "${hiveconf:", "${spark:"})
      sql = ReplaceAll(sql, prefix + ReplaceAll(key, "hivevar:", "") + "}", value);
  }
  return sql;
}

Outcome Run(Statement& statement) {
  static const std::map<std::string, Outcome (*)(Statement&)> kCommands = {
      {"create", Create},     {"drop", DropObject}, {"alter", Alter},       {"msck", Repair},
      {"repair", Repair},     {"show", Show},       {"describe", Describe}, {"desc", Describe},
      {"insert", InsertInto}, {"unload", Unload}};
  Parser& parser = statement.parser;
  const std::string verb = parser.Peek().key;
  if (kCommands.contains(verb)) return kCommands.at((parser.Next(), verb))(statement);
  if (IsAmong(verb, "merge update delete optimize vacuum call"))
    throw Unsupported("{} needs a lake format such as Iceberg, which is not supported", Upper(verb))
        .Hint("Rewrite the partitions with INSERT OVERWRITE, or run with --engine spark.");
  if (IsAmong(verb, "prepare execute deallocate grant revoke load add declare"))
    throw Unsupported("{} is not supported", Upper(verb));
  const bool explains = parser.Take("explain");
  if (!explains && !IsAmong(verb, "select with values table (")) {
    if (statement.athena()) parser.Fail("a statement such as SELECT");
    return RunSparkCommand(statement);
  }
  const QueryPtr query = parser.FullQuery();
  parser.ExpectEnd();
  Relation rows = statement.resolver.Resolve(*query);
  return explains ? statement.Texts({"plan"}, {{Explain(*rows.plan)}}) : Outcome{std::move(rows)};
}

}  // namespace

Json Statement::Properties() {
  Json properties = Json::object();
  const auto text = [&] {
    return parser.Peek().type == Token::kString   ? parser.String()
           : parser.Peek().type == Token::kNumber ? parser.Next().text
                                                  : Join(parser.DottedName(), ".");
  };
  parser.Expect("(");
  do {
    const std::string key = text();
    parser.Take("=");
    properties[key] = text();
  } while (parser.Take(","));
  parser.Expect(")");
  return properties;
}

std::vector<std::pair<std::string, ExprPtr>> Statement::PartitionClause() {
  parser.Expect("partition (");
  auto keys = parser.List([&] {
    std::string key = parser.Name();
    return std::pair(std::move(key), parser.Take("=") ? parser.Expression() : nullptr);
  });
  parser.Expect(")");
  return keys;
}

Relation Statement::LastQuery(const std::function<void()>& ending) {
  if (foreign) return foreign(std::string(parser.Rest()));
  const QueryPtr query = parser.FullQuery();
  ending();
  parser.ExpectEnd();
  return resolver.Resolve(*query);
}

Outcome Execute(SqlContext& context, const std::string& sql, Parameters parameters,
                ForeignQuery foreign) {
  Statement statement{
      context, Resolver(context),
      Parser(WithVariables(context, sql), context.settings()->dialect, std::move(parameters)),
      std::move(foreign)};
  try {
    return Run(statement);
  } catch (const Error& error) {
    // To a script, what the catalog refuses is a fault of the statement.
    if (error.kind() != ErrorKind::kAlreadyExists) throw;
    throw BadQuery("{}", error.what());
  }
}

}  // namespace mastic
