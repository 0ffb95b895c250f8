#include "jobs/run_queue.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/text.h"
#include "jobs/arguments.h"
#include "jobs/triggers.h"
#include "jobs/worker.h"
#include "state/definitions.h"
#include "state/request.h"
#include "studio/script.h"

namespace mastic {
namespace {

constexpr int64_t kMostWaiting = 1000;
/// Of each kind, so that jobs which wait for queries cannot keep them from starting.
constexpr int64_t kMostRunning = 16;

std::string NewJobRunId() { return "jr_" + RandomHex(64); }

/// A member of a run's request. A visual job's script is made anew, so it cannot lag behind the
/// graph.
Json ScriptOf(const Json& job) {
  if (!RunsFromGraph(job)) return Json::array({"Script", job["Command"]["ScriptLocation"]});
  return Json::array(
      {"ScriptText", WholeScript(job.value("CodeGenConfigurationNodes", Json::object()))});
}

void StartWorker(const Workspace& workspace, const RunRecord& run, const File& lock) {
  mkdir((workspace.home.path() + "/logs").c_str(), 0700);
  const File log(run.kind == "workgroup" ? "/dev/null" : LogPath(workspace.home, run.stamp.id),
                 O_WRONLY | O_CREAT | O_APPEND, 0600);
  Launch launch = WorkerLaunch(workspace, {run.stamp.id});
  launch.output = log.descriptor();
  launch.handed = lock.descriptor();
  StartDetached(launch);
}

/// Marks as running the waiting runs that have room, and gives them with their workers' locks.
std::vector<std::pair<RunRecord, File>> Admit(Workspace& workspace, Runs& runs) {
  const std::string setting = workspace.settings.Identity();
  std::map<std::string, int64_t> of_kind;
  std::map<std::string, int64_t> of_job;
  const auto count = [&](const RunRecord& run) {
    if (!run.request.empty()) ++of_kind[run.kind];
    if (run.kind == "job" && run.setting == setting) ++of_job[run.owner];
  };
  std::ranges::for_each(runs.InPhase(RunPhase::kRunning), count);
  std::vector<std::pair<RunRecord, File>> admitted;
  for (RunRecord& run : runs.InPhase(RunPhase::kWaiting)) {
    if (run.setting != setting || of_kind[run.kind] >= kMostRunning ||
        (run.kind == "job" && of_job[run.owner] >= Json::parse(run.request).at("MostAtOnce")))
      continue;
    std::optional<File> lock = workspace.home.TryLock(WorkerLockName(run.stamp.id));
    if (!lock) continue;
    count(run);
    run.state = "RUNNING";
    run.phase = RunPhase::kRunning;
    run.stamp.started_micros = NowMicros();
    runs.Update(run);
    admitted.emplace_back(std::move(run), std::move(*lock));
  }
  return admitted;
}

}  // namespace

RunRecord RunQueue::Waiting(std::string id, const char* kind, const std::string& owner,
                            const Json& request) {
  return {.stamp = {std::move(id), NowMicros()},
          .kind = kind,
          .owner = owner,
          .setting = setting_,
          .state = "WAITING",
          .phase = RunPhase::kWaiting,
          .arguments = "{}",
          .request = request.dump()};
}

std::vector<RunRecord> RunQueue::Live(const std::string& kind, const std::string& owner) {
  std::vector<RunRecord> live;
  for (const RunPhase phase : {RunPhase::kRunning, RunPhase::kWaiting}) {
    for (RunRecord& run : Runs(transaction_).InPhase(phase)) {
      if (run.kind == kind && run.owner == owner && run.setting == setting_)
        live.push_back(std::move(run));
    }
  }
  return live;
}

std::string RunQueue::StartJob(const Json& options, const Json& origin) {
  const std::string name = RequiredName(options, "JobName");
  const Json job = Definitions(transaction_, "job").Get(name);
  const Json given = options.value("Arguments", Json::object());
  CheckTexts(given, "Arguments");
  Json merged = job.value("DefaultArguments", Json::object());
  merged.update(given);
  merged.update(job.value("NonOverridableArguments", Json::object()));
  merged.erase("--JOB_RUN_ID");
  merged["--JOB_NAME"] = name;
  const std::vector<std::string> words = Arguments::WordsOf(merged);
  const Arguments arguments(words);
  if (arguments.Find("--job-language").value_or("python") != "python")
    throw Unsupported("Only Python scripts are supported");

  constexpr std::string_view kEchoed =
      "JobMode JobRunQueuingEnabled AllocatedCapacity MaxCapacity WorkerType NumberOfWorkers "
      "GlueVersion ExecutionClass SecurityConfiguration NotificationProperty";
  Json shown = Picked(job, kEchoed);
  shown.update(Picked(options, kEchoed));
  shown.update(origin);
  shown["Timeout"] = BoundedInteger(options, "Timeout", job.at("Timeout"), 1, 10'080);
  // Two runs would take the same rows from a bookmark.
  const bool has_bookmark =
      arguments.BookmarkOption().value_or("job-bookmark-disable") != "job-bookmark-disable";
  const int64_t most =
      has_bookmark ? 1 : job["ExecutionProperty"]["MaxConcurrentRuns"].get<int64_t>();
  const bool queues = shown.value("JobRunQueuingEnabled", false);
  if (std::ssize(Live("job", name)) >= (queues ? kMostWaiting : most)) {
    throw NamedError("ConcurrentRunsExceededException",
                     Conflict("The job {} has as many runs as it may have at once{}", name,
                              has_bookmark ? ", which with a bookmark is one" : "")
                         .Hint("Wait for one to end, or set JobRunQueuingEnabled."));
  }
  RunRecord run = Waiting(NewJobRunId(), "job", name,
                          {{"Shown", shown},
                           ScriptOf(job),
                           {"Words", words},
                           {"Given", given},
                           {"MostAtOnce", most},
                           {"MaxRetries", job.at("MaxRetries")}});
  run.arguments = JsonText(Arguments(Arguments::WordsOf(given)).Redacted());
  Runs(transaction_).Add(run);
  return run.stamp.id;
}

void RunQueue::StartCrawl(const std::string& crawler, const Json& origin) {
  const Json document = Definitions(transaction_, "crawler").Get(crawler);
  if (!Live("crawler", crawler).empty())
    throw NamedError("CrawlerRunningException", Conflict("The crawler {} is running", crawler));
  Json request = {{"Shown", origin}, {"Crawler", document}, {"Classifiers", Json::array()}};
  for (const std::string name : document.value("Classifiers", Json::array()))
    request["Classifiers"].push_back(Definitions(transaction_, "classifier").Get(name));
  Runs(transaction_).Add(Waiting("cr_" + RandomHex(32), "crawler", crawler, request));
}

void RunQueue::StartQuery(const std::string& id, const std::string& work_group,
                          const Json& request) {
  if (std::ssize(Live("workgroup", work_group)) >= kMostWaiting) {
    throw NamedError("TooManyRequestsException",
                     Conflict("The work group has {} queries that have not ended", kMostWaiting));
  }
  Runs(transaction_).Add(Waiting(id, "workgroup", work_group, request));
}

void RunQueue::AddRefused(const std::string& job, const Json& origin, const Error& cause) {
  RunRecord run = Waiting(NewJobRunId(), "job", job, {{"Shown", origin}});
  run.state = cause.kind() == ErrorKind::kNotFound ? "ERROR" : "FAILED";
  // It starts no trigger, or one that watches its own job would never end.
  run.phase = RunPhase::kClosed;
  run.ended_micros = run.stamp.started_micros;
  run.error = cause.what();
  Runs(transaction_).Add(run);
}

bool RunQueue::Retry(const RunRecord& run) {
  if (run.kind != "job" || run.state != "FAILED") return false;
  Json request = Json::parse(run.request);
  const int64_t attempt = request["Shown"].value("Attempt", 0) + 1;
  if (attempt > request["MaxRetries"] || !Definitions(transaction_, "job").Find(run.owner))
    return false;
  request["Shown"].update({{"Attempt", attempt}, {"PreviousRunId", run.stamp.id}});
  RunRecord next = Waiting(NewJobRunId(), "job", run.owner, request);
  next.arguments = run.arguments;
  Runs(transaction_).Add(next);
  return true;
}

bool RunQueue::Stop(RunRecord run) {
  if (!run.is_live()) return false;
  if (run.request.empty())
    throw BadInput("The run {} was started by mastic run", run.stamp.id)
        .Hint("Interrupt it there.");
  run.state = "STOPPING";
  run.phase == RunPhase::kWaiting ? Runs(transaction_).End(run, "STOPPED")
                                  : Runs(transaction_).Update(run);
  return true;
}

void AdvanceRuns(Workspace& workspace) {
  if (workspace.settings.is_preview()) return;
  std::vector<std::pair<RunRecord, File>> admitted;
  {
    // It is durable before any worker starts, so not even a power cut starts a run twice.
    Transaction transaction(workspace.home, Transaction::kWrite);
    Runs runs(transaction);
    RunQueue queue(workspace.settings, transaction);
    runs.EndDead(workspace.home);
    for (RunRecord& run : runs.InPhase(RunPhase::kEnded)) {
      if (run.setting != workspace.settings.Identity()) continue;
      if (!queue.Retry(run)) FireConditionalTriggers(transaction, queue, run);
      run.phase = RunPhase::kClosed;
      runs.Update(run);
    }
    admitted = Admit(workspace, runs);
    transaction.Commit();
  }
  for (auto& [run, lock] : admitted) {
    try {
      StartWorker(workspace, run, lock);
    } catch (const Error& error) {
      run.error = error.what();
      Transaction transaction(workspace.home, Transaction::kWrite);
      Runs(transaction).End(run, "FAILED");
      transaction.Commit();
    }
  }
}

}  // namespace mastic
