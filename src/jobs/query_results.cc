#include "jobs/query_results.h"

#include "expr/types.h"
#include "jobs/query_run.h"
#include "sql/result_text.h"
#include "sql/statements/statement.h"
#include "state/request.h"
#include "storage/whole_file.h"

namespace mastic {
namespace {

Json ColumnInfo(const Field& column) {
  const std::string type = TypeName(column, Dialect::kAthena);
  const std::string base = column.kind == Kind::kFloat        ? "float"
                           : type.ends_with("with time zone") ? "timestamp with time zone"
                                                              : type.substr(0, type.find('('));
  static const std::map<std::string, int64_t> kPrecisions = {
      {"tinyint", 3}, {"smallint", 5}, {"integer", 10},  {"bigint", 19},
      {"float", 17},  {"double", 17},  {"timestamp", 3}, {"varchar", INT32_MAX}};
  const bool is_decimal = column.kind == Kind::kDecimal;
  return {{"CatalogName", "hive"},
          {"SchemaName", ""},
          {"TableName", ""},
          {"Name", column.name},
          {"Label", column.name},
          {"Type", base},
          {"Precision", kPrecisions.contains(base) ? kPrecisions.at(base)
                        : is_decimal               ? column.precision
                                                   : 0},
          {"Scale", is_decimal ? column.scale : 0},
          {"Nullable", "UNKNOWN"},
          {"CaseSensitive", base == "varchar"}};
}

/// Each value is SQL: an expression, such as 'text' or DATE '2024-01-02'.
Parameters ParametersOf(const Json& execution) {
  Parameters parameters;
  for (const std::string text : execution.value("ExecutionParameters", Json::array())) {
    Parser parser(text, Dialect::kAthena);
    parameters.emplace(std::to_string(parameters.size()), parser.Expression());
    parser.ExpectEnd();
  }
  return parameters;
}

void Answer(SqlContext& context, const Json& execution, Json& report) {
  const std::string location = execution["ResultConfiguration"]["OutputLocation"];
  WholeFile file(context.session().workspace.storage.For(location), location);
  const Outcome outcome = Execute(context, execution["Query"], ParametersOf(execution));
  report["Columns"] = Json::array();
  for (const Field& column : outcome.rows.Schema().children)
    report["Columns"].push_back(ColumnInfo(column));
  if (outcome.rows_written) {
    report["Columns"].push_back(ColumnInfo(MakeField("rows", Kind::kLong)));
    report["UpdateCount"] = *outcome.rows_written;
  }
  if (outcome.rows.columns.empty()) {
    // The statement has taken effect. If it were called failed, it would be run again.
    try {
      file.Publish();
    } catch (const Error& error) {
      report["Remark"] = error.what();
    }
    return;
  }
  if (location.ends_with(".csv")) {
    WriteResult(context, outcome.rows, ResultStyle::kCsv,
                std::bind_front(&WholeFile::Append, &file));
  } else {
    std::string text;
    for (const Names& row : ResultCells(context, outcome.rows, "")) text += Join(row, "\t") + "\n";
    file.Append(text);
  }
  report["Version"] = file.Publish();
}

/// Takes one row from the front of `text`; nothing if it is not all there.
std::optional<std::vector<std::optional<std::string>>> TakeRow(std::string_view& text,
                                                               bool is_csv) {
  std::vector<std::optional<std::string>> row(1);
  bool quoted = false;
  if (!is_csv) row[0].emplace();
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\n' && !quoted) {
      text.remove_prefix(at + 1);
      return row;
    }
    if (is_csv && c == '"') {
      // A quote that opens a value again is the second of a pair.
      if (!quoted && row.back()) *row.back() += c;
      if (!row.back()) row.back().emplace();
      quoted = !quoted;
    } else if (is_csv && !quoted) {
      row.emplace_back();
    } else {
      *row.back() += c;
    }
  }
  return std::nullopt;
}

ObjectInfo FindResult(Storage& storage, const ResultPlace& place) {
  const std::optional<ObjectInfo> object = storage.For(place.uri).Stat(place.uri);
  if (!object || object->version != place.version)
    throw BadInput("The result at {} has been removed or changed", place.uri)
        .Hint("Run the query again.");
  if (place.offset < 0 || place.offset > object->size)
    throw BadInput("The NextToken is not from this result");
  return *object;
}

}  // namespace

std::pair<std::string, std::string> StatementTypeOf(const std::string& sql) try {
  Parser parser(sql, Dialect::kAthena);
  const std::string verb = Upper(parser.Next().key);
  if (IsAmong(verb, "INSERT UNLOAD EXPLAIN UPDATE DELETE MERGE")) return {"DML", verb};
  if (IsAmong(verb, "DESCRIBE DESC")) return {"UTILITY", "DESCRIBE_TABLE"};
  if (!IsAmong(verb, "SHOW CREATE DROP ALTER MSCK")) return {"DML", "SELECT"};
  parser.Take("or replace");
  const bool is_external = parser.Take("external");
  const std::string kind = verb + "_" + ReplaceAll(Upper(parser.Next().key), "SCHEMA", "DATABASE");
  if (kind == "CREATE_TABLE" && !is_external) return {"DDL", "CREATE_TABLE_AS_SELECT"};
  return {verb == "SHOW" ? "UTILITY" : "DDL", kind == "SHOW_CREATE" ? "SHOW_CREATE_TABLE" : kind};
} catch (const Error&) {
  // Running it will say what is wrong.
  return {"DML", "SELECT"};
}

void RunQuery(Workspace& workspace, const Json& request, Json& report) {
  const Json& execution = request.at("Execution");
  QueryRun run(workspace, execution["QueryExecutionContext"].value("Database", ""));
  try {
    Answer(run.context(), execution, report);
  } catch (const Error& error) {
    report["IsSystemFault"] = error.kind() == ErrorKind::kIo;
    throw;
  }
  report["Scanned"] = run.context().session().bytes_scanned.load();
}

ResultPage ReadResultPage(Storage& storage, const ResultPlace& place, size_t most) {
  const ObjectInfo object = FindResult(storage, place);
  const std::unique_ptr<InputObject> input = storage.For(place.uri).Open(object);
  int64_t offset = place.offset;
  ResultPage page;
  for (int64_t step = 256 << 10; page.rows.size() < most && offset < object.size; step *= 2) {
    std::string bytes(std::min(step, object.size - offset), '\0');
    input->ReadAt(offset, bytes.data(), bytes.size());
    std::string_view rest = bytes;
    while (page.rows.size() < most) {
      auto row = TakeRow(rest, place.uri.ends_with(".csv"));
      if (!row) break;
      page.rows.push_back(std::move(*row));
    }
    if (rest.size() == bytes.size() && std::ssize(bytes) < step)
      throw BadInput("The NextToken is not from this result");
    offset += std::ssize(bytes) - std::ssize(rest);
  }
  page.next_offset = offset < object.size ? offset : 0;
  return page;
}

std::pair<std::string, int64_t> ReadResultBytes(Storage& storage, const ResultPlace& place) {
  const ObjectInfo object = FindResult(storage, place);
  std::string bytes(std::min<int64_t>(3 << 20, object.size - place.offset), '\0');
  if (!bytes.empty())
    storage.For(place.uri).Open(object)->ReadAt(place.offset, bytes.data(), bytes.size());
  const int64_t end = place.offset + std::ssize(bytes);
  return {std::move(bytes), end < object.size ? end : 0};
}

}  // namespace mastic
