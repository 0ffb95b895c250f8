#include <iostream>
#include <iterator>
#include <nlohmann/json.hpp>

#include "base/clock.h"
#include "base/stop.h"
#include "cli/commands.h"
#include "engine/pass.h"
#include "eval/evaluator.h"
#include "eval/value_text.h"
#include "frame/json_printer.h"
#include "jobs/query_run.h"
#include "sql/results.h"

namespace mastic {
namespace {

/// Prints a result's batches as they come.
class ResultPrinter : public Consumer {
 public:
  ResultPrinter(std::string format, Field schema, SettingsPtr settings)
      : format_(std::move(format)), schema_(std::move(schema)), settings_(std::move(settings)) {
    if (format_ == "table") table_.push_back(ChildNames(schema_));
    if (format_ != "csv") return;
    Names titles = ChildNames(schema_);
    std::ranges::transform(titles, titles.begin(), Quoted);
    header_ = Join(titles, ",") + "\n";
  }

  bool needs_order() const override { return true; }
  std::unique_ptr<Lane> NewLane() override { return std::make_unique<PrintLane>(*this); }

  void Finish() {
    Print("");
    if (!table_.empty()) PrintTable(table_);
  }

 private:
  class PrintLane : public Lane {
   public:
    explicit PrintLane(ResultPrinter& printer) : printer_(printer) {}

    void Add(Batch batch, TaskLog& /*log*/) override {
      Relabel(batch.records, printer_.schema_);
      printer_.format_ == "json" ? printer_.AppendJson(batch.records, text_)
                                 : printer_.AppendCells(batch.records, text_, rows_);
    }
    size_t bytes() const override { return text_.size(); }
    Delivery Take() override {
      return
          [&printer = printer_, text = std::exchange(text_, {}), rows = std::exchange(rows_, {})] {
            printer.Print(text);
            printer.table_.insert(printer.table_.end(), rows.begin(), rows.end());
          };
    }

   private:
    ResultPrinter& printer_;
    std::string text_;
    std::vector<Names> rows_;
  };

  static std::string Quoted(const std::string& text) {
    return "\"" + ReplaceAll(text, "\"", "\"\"") + "\"";
  }

  /// The header waits for the first rows, so that a query that fails at once prints nothing.
  void Print(std::string_view text) {
    for (const std::string_view part : {std::string_view(header_), text}) {
      if (std::fwrite(part.data(), 1, part.size(), stdout) != part.size())
        throw SystemError("write to", "the standard output");
    }
    header_.clear();
  }

  /// As in Athena's result files, every value is in quotes and null is nothing.
  void AppendCells(const Column& records, std::string& text, std::vector<Names>& rows) const {
    for (int64_t row = 0; row < records.length; ++row) {
      Names cells;
      for (const Column& column : records.children) {
        const std::string value =
            column.IsNull(row) ? "" : ValueText(column, row, TextStyle::kAthenaResult, *settings_);
        cells.push_back(format_ == "table"   ? (column.IsNull(row) ? "NULL" : value)
                        : column.IsNull(row) ? ""
                                             : Quoted(value));
      }
      format_ == "table" ? rows.push_back(std::move(cells))
                         : static_cast<void>(text.append(Join(cells, ",")).append("\n"));
    }
  }

  void AppendJson(const Column& records, std::string& text) const {
    const JsonRules rules{false, [&](const Column& column, int64_t row) {
                            return ValueText(column, row, TextStyle::kAthenaResult, *settings_);
                          }};
    const JsonPrinter printer(records, JsonPrinter::Style::kCompact, &rules);
    Buffer lines;
    for (int64_t row = 0; row < records.length; ++row) {
      printer.AppendJson(row, lines);
      lines.Push('\n');
    }
    text += lines.view();
  }

  std::string format_;
  Field schema_;
  SettingsPtr settings_;
  std::string header_;
  std::vector<Names> table_;
};

void RunQuery(const Invocation& call) {
  const int64_t started = NowMicros();
  const std::string format = call.Has("--format") ? call["--format"] : "table";
  if (!IsAmong(format, "table csv json"))
    throw BadInput("--format must be table, csv or json, not {}", Excerpt(format));
  const std::string sql =
      call["SQL"] == "-" ? std::string(std::istreambuf_iterator<char>(std::cin), {}) : call["SQL"];
  StopOnSignals();
  QueryRun run(call.workspace(), call["--database"]);
  SqlContext& context = run.context();
  const Outcome outcome = Execute(context, sql);
  std::string summary =
      outcome.rows_written ? Counted(*outcome.rows_written, "row") + " written, " : "";
  if (!outcome.rows.columns.empty()) {
    ResultPrinter printer(format, outcome.rows.Schema(), context.settings());
    const FramePtr rows = OrderedRows(context, outcome.rows);
    summary =
        Counted(RunPass(*rows, *rows->source().Plan({}), {.consumer = &printer}).rows, "row") +
        ", ";
    printer.Finish();
  }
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
