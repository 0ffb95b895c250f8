#include <nlohmann/json.hpp>

#include "base/clock.h"
#include "base/text.h"
#include "cli/commands.h"
#include "frame/value_printer.h"
#include "jobs/run_history.h"

namespace mastic {
namespace {

std::string RowsText(const RunRecord& run, const char* member) {
  return run.report.empty() ? "" : std::to_string(TotalRows(Json::parse(run.report), member));
}

void ShowRun(const RunRecord& run) {
  fmt::print("{} {}, started {} UTC ({})\n", run.owner, run.state,
             TimeText(run.stamp.started_micros), run.stamp.id);
  const Json arguments = Json::parse(run.arguments);
  for (const auto& [flag, value] : arguments.items())
    fmt::print("  given    {} {}\n", flag, value.get<std::string>());
  if (!run.report.empty()) fmt::print("{}", ReportText(Json::parse(run.report)));
  if (!run.error.empty()) fmt::print("  cause    {}\n", run.error);
}

void ShowLog(const Invocation& call) {
  Home& home = call.workspace().home;
  const std::string name = call["JOB_OR_RUN"];
  std::vector<RunRecord> runs = RunHistory(home).List(name, 1);
  if (const auto run = RunHistory(home).Find(name)) runs = {*run};
  if (runs.empty()) throw NotFound("There is no job or run {}", name);
  if (runs[0].request.empty())
    throw NotFound("That run printed to its terminal. Only runs that the API starts have logs");
  const std::string log = call.workspace().storage.ReadWhole(LogPath(home, runs[0].stamp.id));
  std::fwrite(log.data(), 1, log.size(), stdout);
}

void ListRuns(const Invocation& call) {
  RunHistory history(call.workspace().home);
  if (call.Has("--log")) return ShowLog(call);
  if (const auto run = history.Find(call["JOB_OR_RUN"])) return ShowRun(*run);
  const int64_t most = call.Has("--limit") ? ParseInteger(call["--limit"]).value_or(0) : 20;
  if (most < 1) throw BadInput("--limit must be a number of at least 1");
  const std::vector<RunRecord> runs = history.List(call["JOB_OR_RUN"], most);
  if (runs.empty() && call.Has("JOB_OR_RUN"))
    throw NotFound("There is no job or run {}", call["JOB_OR_RUN"]);
  std::vector<std::vector<std::string>> rows = {
      {"RUN", "JOB", "STATE", "STARTED (UTC)", "SECONDS", "ROWS IN", "ROWS OUT"}};
  for (const RunRecord& run : runs) {
    const std::string seconds =
        run.ended_micros == 0
            ? ""
            : fmt::format("{:.2f}", EpochSeconds(run.ended_micros - run.stamp.started_micros));
    rows.push_back({ShortRunId(run.stamp.id), run.owner, run.state,
                    TimeText(run.stamp.started_micros), seconds, RowsText(run, "reads"),
                    RowsText(run, "writes")});
  }
  PrintTable(rows);
}

}  // namespace

Command RunsCommand() {
  return {"runs",
          "List runs, newest first, or show one's report",
          {{"JOB_OR_RUN", "A job's name, or a run's ID"},
           {"--limit", "How many to list; 20 by default"},
           {"--log", "Print the log of the run, or of the job's latest", Parameter::kSwitch}},
          ListRuns};
}

}  // namespace mastic
