#include <iterator>
#include <nlohmann/json.hpp>

#include "base/clock.h"
#include "base/stop.h"
#include "cli/commands.h"
#include "eval/evaluator.h"
#include "jobs/query_run.h"
#include "sql/result_text.h"

namespace mastic {
namespace {

void Print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size())
    throw SystemError("write to", "the standard output");
}

int64_t PrintResult(SqlContext& context, const Relation& rows, const std::string& format) {
  if (format != "table")
    return WriteResult(context, rows, format == "csv" ? ResultStyle::kCsv : ResultStyle::kJsonLines,
                       Print);
  std::vector<Names> table = ResultCells(context, rows, "NULL");
  table.insert(table.begin(), ChildNames(rows.Schema()));
  PrintTable(table);
  return std::ssize(table) - 1;
}

void RunQuery(const Invocation& call) {
  const int64_t started = NowMicros();
  const std::string format = call.Has("--format") ? call["--format"] : "table";
  if (!IsAmong(format, "table csv json"))
    throw BadInput("--format must be table, csv or json, not {}", Excerpt(format));
  const std::string sql = call.TextOrInput("SQL");
  StopOnSignals();
  QueryRun run(call.workspace(), call["--database"]);
  SqlContext& context = run.context();
  const Outcome outcome = Execute(context, sql);
  std::string summary =
      outcome.rows_written ? Counted(*outcome.rows_written, "row") + " written, " : "";
  if (!outcome.rows.columns.empty())
    summary = Counted(PrintResult(context, outcome.rows, format), "row") + ", ";
  std::fflush(stdout);
  Json remarks = context.session().report.ToJson();
  remarks["reads"] = remarks["writes"] = Json::array();
  fmt::print(stderr, "{}{} scanned, {:.2f} s\n{}", summary,
             ByteText(context.session().bytes_scanned), EpochSeconds(NowMicros() - started),
             ReportText(remarks));
}

}  // namespace

Command QueryCommand() {
  return {"query",
          "Run a statement of Athena's SQL on the catalog",
          {{"SQL", "The statement, or - to read it from standard input", Parameter::kRequired},
           {"--database", "The database of tables that are named without one"},
           {"--format", "table (the default), csv, or json for one object on each line"}},
          RunQuery};
}

}  // namespace mastic
