// Mastic's own operations on runs: what they read, wrote and set aside.

#include <filesystem>

#include "api/line_pages.h"
#include "api/operations.h"
#include "base/text.h"

namespace mastic {
namespace {

Json ReportedRun(const RunRecord& run) {
  Json json = RunJson(run);
  json["HasLog"] = !run.request.empty();
  if (run.report.empty()) return json;
  const Json& report = json["Report"] = Json::parse(run.report);
  json["RowsIn"] = TotalRows(report, "reads");
  json["RowsOut"] = TotalRows(report, "writes");
  return json;
}

RunRecord LoadAnyRun(ApiCall& call) {
  const std::optional<RunRecord> run = call.runs().Find(call.Name("RunId"));
  if (!run || run->kind != "job") throw NotFound("There is no run {}", call.Name("RunId"));
  return *run;
}

Json GetRunReport(ApiCall& call) { return {{"Run", ReportedRun(LoadAnyRun(call))}}; }

Json ListRunReports(ApiCall& call) {
  return RunsPage(call, "job", call.request.value("JobName", ""), 200, "Runs", ReportedRun);
}

Json ListBadRecords(ApiCall& call) {
  const RunRecord run = LoadAnyRun(call);
  call.Commit();
  const std::string path = BadRecordPath(call.workspace.home, run.stamp.id);
  Json reply = {{"Records", Json::array()}};
  if (!std::filesystem::exists(path)) return reply;
  const Page asked(call.request, 1000);
  const LinePage page =
      ReadLines(path, ParseInteger(asked.after()).value_or(0), asked.size(), run.is_live());
  for (const std::string& line : page.lines) {
    const Json record = Json::parse(line, nullptr, /*allow_exceptions=*/false);
    reply["Records"].push_back(
        record.is_object() ? record : Json{{"source", path}, {"cause", "Too long to show here"}});
  }
  if (page.has_more) reply["NextToken"] = std::to_string(page.next_offset);
  return reply;
}

}  // namespace

Operations RunReportOperations() {
  return {{"GetRunReport", GetRunReport},
          {"ListRunReports", ListRunReports},
          {"ListBadRecords", ListBadRecords}};
}

}  // namespace mastic
