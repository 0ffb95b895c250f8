#include "jobs/worker.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <future>

#include "base/secrets.h"
#include "base/stop.h"
#include "base/text.h"
#include "crawler/crawl.h"
#include "frame/time/calendar.h"
#include "jobs/query_results.h"
#include "jobs/run_queue.h"
#include "state/request.h"

namespace mastic {
namespace {

constexpr int kPollMillis = 100;
/// How long a run has to end in good order before it is killed.
constexpr int64_t kGraceMicros = 10 * kMicrosPerSecond;

std::string& Interpreter() {
  static std::string path;
  return path;
}

RunRecord Load(Home& home, const std::string& run_id) {
  Transaction transaction(home, Transaction::kRead);
  if (auto run = Runs(transaction).Find(run_id);
      run && !run->request.empty() && run->phase == RunPhase::kRunning)
    return *run;
  throw NotFound("The run {} is not waiting for a worker", run_id);
}

/// Changes the run as it is stored now.
void Change(Home& home, const std::string& run_id,
            const std::function<void(Runs&, RunRecord&)>& change) {
  Transaction transaction(home, Transaction::kWrite);
  Runs runs(transaction);
  RunRecord run = runs.Find(run_id).value();
  change(runs, run);
  transaction.Commit();
}

/// Waits until `has_ended`, which itself waits a moment. Returns the state that the run has if it
/// did not succeed.
std::string Watch(Home& home, const RunRecord& run, const std::function<bool()>& has_ended,
                  const std::function<void(int signal_number)>& signal) {
  const int64_t minutes = Json::parse(run.request).value("/Shown/Timeout"_json_pointer, 0);
  std::string state = "FAILED";
  int64_t kill_at = kNoEnd;
  while (!has_ended()) {
    if (NowMicros() > kill_at) signal(SIGKILL);
    if (kill_at != kNoEnd) continue;
    const RunRecord now = Load(home, run.stamp.id);
    const bool is_late =
        minutes > 0 && NowMicros() > now.stamp.started_micros + minutes * kMicrosPerMinute;
    if (!is_late && now.state != "STOPPING" && !StopRequested()) continue;
    state = is_late ? "TIMEOUT" : "STOPPED";
    kill_at = NowMicros() + kGraceMicros;
    signal(SIGTERM);
  }
  return state;
}

void WatchJob(Workspace& workspace, const RunRecord& run) {
  std::optional<int> code;
  std::string state;
  {
    const Process script(WorkerLaunch(workspace, {run.stamp.id, "--script"}));
    state = Watch(
        workspace.home, run, [&] { return (code = script.Wait(kPollMillis)).has_value(); },
        [&](int number) { script.SignalGroup(number); });
  }
  Change(workspace.home, run.stamp.id, [&](Runs& runs, RunRecord& ended) {
    // What a script does after its closing report, such as hanging in a thread, undoes nothing.
    const bool succeeded = ended.error.empty() && (*code == 0 || !ended.report.empty());
    if (!succeeded && state == "TIMEOUT") {
      ended.error = "The run took longer than its Timeout";
    } else if (!succeeded && ended.error.empty()) {
      ended.error = *code > 0 ? fmt::format("The script exited with the code {}", *code)
                              : fmt::format("The script was ended by SIG{}", sigabbrev_np(-*code));
    }
    runs.End(ended, succeeded ? "SUCCEEDED" : state);
  });
}

void RunCrawl(Workspace& workspace, const Json& request, Json& report) {
  CrawlSpec spec = CrawlSpec::From(request.at("Crawler"));
  for (const Json& classifier : request.at("Classifiers")) spec.hints.Add(classifier);
  CrawlReport found{.log = [](const std::string& line) { fmt::print(stderr, "{}\n", line); }};
  const auto note_counts = [&] {
    report = {{"TablesCreated", found.tables_created},
              {"TablesUpdated", found.tables_updated},
              {"TablesDeleted", found.tables_deleted}};
  };
  try {
    Crawl(workspace.home, workspace.storage, *workspace.catalog, workspace.settings.resources, spec,
          found);
  } catch (const Error&) {
    note_counts();
    throw;
  }
  note_counts();
}

/// Crawls and queries are our own code, which stops when asked, so they run in this process.
void WatchOwnWork(Workspace& workspace, const RunRecord& run) {
  const Json request = Json::parse(run.request);
  Json report = Json::object();
  std::future<void> work = std::async(std::launch::async, [&] {
    run.kind == "crawler" ? RunCrawl(workspace, request, report)
                          : RunQuery(workspace, request, report);
  });
  const std::string state = Watch(
      workspace.home, run,
      [&] {
        return work.wait_for(std::chrono::milliseconds(kPollMillis)) == std::future_status::ready;
      },
      [](int number) { kill(getpid(), number); });
  std::optional<std::string> failure;
  try {
    work.get();
  } catch (const std::exception& error) {
    failure = WithoutPasswords(error.what());
  }
  Change(workspace.home, run.stamp.id, [&](Runs& runs, RunRecord& ended) {
    ended.error = failure.value_or("");
    ended.report = JsonText(report);
    runs.End(ended, failure ? state : "SUCCEEDED");
  });
}

/// One that was generated is kept beside the run's log, whose tracebacks refer to it.
std::string ScriptFileOf(const Home& home, const std::string& run_id, const Json& request) {
  if (request.contains("Script")) return request["Script"];
  std::string path = std::filesystem::path(LogPath(home, run_id)).replace_extension("py");
  File(path, O_WRONLY | O_CREAT | O_TRUNC, 0600).Write(request.at("ScriptText").get<std::string>());
  return path;
}

}  // namespace

void SetInterpreter(std::string path) { Interpreter() = std::move(path); }

Launch WorkerLaunch(const Workspace& workspace, const std::vector<std::string>& words) {
  Launch launch{{Interpreter(), "-P", "-u", "-m", "mastic"}, workspace.environment, STDERR_FILENO};
  for (const std::string& word : workspace.settings.Words()) launch.command.push_back(word);
  launch.command.emplace_back("worker");
  launch.command.insert(launch.command.end(), words.begin(), words.end());
  std::erase_if(launch.environment, [](const std::string& variable) {
    return variable.starts_with("MASTIC_SECRET_ACCESS_KEY=");
  });
  return launch;
}

void Work(const Settings& settings, const std::string& run_id) {
  StopOnSignals();
  std::optional<Workspace> workspace;
  try {
    workspace.emplace(settings.Fenced());
    const RunRecord run = Load(workspace->home, run_id);
    run.kind == "job" ? WatchJob(*workspace, run) : WatchOwnWork(*workspace, run);
  } catch (const Error& error) {
    Home home(settings.home);
    RunRecord run = Load(home, run_id);
    run.error = error.what();
    Change(home, run_id, [&](Runs& runs, RunRecord& /*stored*/) { runs.End(run, "FAILED"); });
  }
  if (workspace) AdvanceRuns(*workspace);
}

std::shared_ptr<JobRun> OpenWatchedRun(const Settings& settings, const std::string& run_id) {
  Home home(settings.home);
  const RunRecord run = Load(home, run_id);
  const Json request = Json::parse(run.request);
  try {
    return std::make_shared<JobRun>(settings, ScriptFileOf(home, run_id, request),
                                    request.at("Words"),
                                    WatchedRun{run.stamp, request.at("MostAtOnce") > 1});
  } catch (const Error& error) {
    Change(home, run_id, [&](Runs& runs, RunRecord& stored) {
      stored.error = error.what();
      runs.Update(stored);
    });
    throw;
  }
}

}  // namespace mastic
