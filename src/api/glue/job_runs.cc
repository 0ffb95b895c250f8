#include "api/operations.h"
#include "jobs/bookmark_upkeep.h"

namespace mastic {
namespace {

RunRecord LoadRun(ApiCall& call, const std::string& id) {
  const std::optional<RunRecord> run = call.runs().Find(id);
  if (run && run->kind == "job" && run->owner == call.Name("JobName")) return *run;
  throw NotFound("The job {} has no run {}", call.Name("JobName"), id);
}

Json StartJobRun(ApiCall& call) {
  Json options = call.request;
  Json origin = Json::object();
  if (options.contains("JobRunId")) {
    const RunRecord earlier = LoadRun(call, call.Name("JobRunId"));
    origin["PreviousRunId"] = earlier.stamp.id;
    options.emplace("Arguments", ParseRequest(earlier.request).value("Given", Json::object()));
  }
  return {{"JobRunId", call.queue().StartJob(options, origin)}};
}

Json GetJobRun(ApiCall& call) { return {{"JobRun", RunJson(LoadRun(call, call.Name("RunId")))}}; }

/// A job that `mastic run` started has runs, but no definition.
Json GetJobRuns(ApiCall& call) {
  const std::string job = call.Name("JobName");
  if (call.runs().List("job", job, 1).empty()) call.Defined("job").Get(job);
  return RunsPage(call, "job", job, 200, "JobRuns", RunJson);
}

Json BatchStopJobRun(ApiCall& call) {
  const auto describe = [&](const Json& id) {
    return Json{{"JobName", call.Name("JobName")}, {"JobRunId", id}};
  };
  Json stopped = Json::array();
  Json reply = RunBatch(
      RequiredList(call.request, "JobRunIds", 25),
      [&](const Json& id) {
        if (!call.queue().Stop(LoadRun(call, id))) throw BadInput("The run has ended already");
        stopped.push_back(describe(id));
      },
      describe);
  reply["SuccessfulSubmissions"] = std::move(stopped);
  return reply;
}

Json GetJobBookmark(ApiCall& call) {
  return {{"JobBookmarkEntry", BookmarkUpkeep(call.workspace, call.Name("JobName"))
                                   .Entry(call.request.value("RunId", ""))}};
}

Json ResetJobBookmark(ApiCall& call) {
  BookmarkUpkeep bookmark(call.workspace, call.Name("JobName"));
  bookmark.Rewind(call.request.value("RunId", ""));
  return {{"JobBookmarkEntry", bookmark.Entry("")}};
}

}  // namespace

Json RunJson(const RunRecord& run) {
  Json json = {
      {"Id", run.stamp.id},
      {"JobName", run.owner},
      {"Attempt", 0},
      {"JobRunState", run.state},
      {"StartedOn", EpochSeconds(run.stamp.started_micros)},
      {"LastModifiedOn", EpochSeconds(std::max(run.stamp.started_micros, run.ended_micros))},
      {"ExecutionTime",
       std::max<int64_t>(0, (run.phase == RunPhase::kRunning ? NowMicros() : run.ended_micros) -
                                run.stamp.started_micros) /
           kMicrosPerSecond},
      {"LogGroupName", kJobLogGroup},
      {"Arguments", Json::parse(run.arguments)}};
  if (!run.request.empty()) json.update(Json::parse(run.request).at("Shown"));
  if (run.ended_micros > 0) json["CompletedOn"] = EpochSeconds(run.ended_micros);
  if (!run.error.empty() && !run.is_live()) json["ErrorMessage"] = run.error;
  return json;
}

Operations JobRunOperations() {
  return {{"StartJobRun", StartJobRun},       {"GetJobRun", GetJobRun},
          {"GetJobRuns", GetJobRuns},         {"BatchStopJobRun", BatchStopJobRun},
          {"GetJobBookmark", GetJobBookmark}, {"ResetJobBookmark", ResetJobBookmark}};
}

}  // namespace mastic
