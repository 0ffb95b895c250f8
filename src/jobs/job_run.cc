#include "jobs/job_run.h"

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/clock.h"
#include "base/stop.h"
#include "base/text.h"
#include "base/utf8.h"
#include "engine/cluster.h"
#include "engine/commit.h"
#include "engine/connectors.h"
#include "engine/derived/frames.h"
#include "engine/files/purges.h"
#include "engine/recovery.h"
#include "engine/source.h"
#include "jobs/preview.h"
#include "jobs/run_history.h"
#include "jobs/run_queue.h"
#include "state/request.h"
#include "storage/uri.h"

namespace mastic {
namespace {

std::string ScriptPath(const std::string& script) {
  if (script.empty()) return "";
  std::string path = NormalUri(script);
  if (IsS3(path)) return path;
  if (!std::filesystem::is_regular_file(path)) throw NotFound("There is no script at {}", path);
  return std::filesystem::canonical(path);
}

std::string JobName(const Arguments& arguments, const std::string& script) {
  std::string name =
      arguments.Find("--JOB_NAME")
          .value_or(script.empty() ? "interactive" : std::filesystem::path(script).stem().string());
  if (name.empty() || name.size() > 255 || !IsUtf8(name))
    throw BadInput("A job's name must have 1 to 255 characters");
  return name;
}

/// A run of the API's has its catalog and storage, whatever the job's own arguments are called.
Settings WithFlags(Settings settings, const Arguments& arguments, bool is_watched) {
  for (const std::string& flag : Settings::Flags()) {
    const std::optional<std::string> value = arguments.Find(flag);
    const bool names_engine = flag == "--engine" && IsAmong(value.value_or("?"), "native spark");
    if (value && (!is_watched || names_engine || IsAmong(flag, "--threads --memory --master")))
      settings.Set(flag, *value);
  }
  if (!is_watched && !settings.master.empty() && !settings.on_spark && !arguments.Find("--engine"))
    throw BadInput("--master needs --engine spark");
  return settings;
}

RunFlags FlagsOf(const Arguments& arguments) {
  RunFlags flags{
      .keep_bad_records = arguments.Choice("--bad-records", {"fail", "keep"}) == "keep",
      .allows_bookmarked_joins =
          arguments.Choice("--bookmarked-joins", {"fail", "allow"}) == "allow",
      .remove_zero_bytes = arguments.Choice("--zero-bytes", {"fail", "remove"}) == "remove",
      .streams = arguments.Find("--database-streams").value_or("1")};
  const std::string upsert = arguments.Find("--upsert").value_or("false");
  if (upsert != "false")
    flags.upsert_keys =
        upsert.empty() || upsert == "true" ? std::vector<std::string>() : SplitText(upsert, ',');
  return flags;
}

std::optional<BookmarkSettings> BookmarkSettingsOf(const Arguments& arguments, Ledger& ledger) {
  const std::string option = arguments.BookmarkOption().value_or("job-bookmark-disable");
  const std::string from = arguments.Find("--job-bookmark-from").value_or("");
  const std::string to = arguments.Find("--job-bookmark-to").value_or("");
  BookmarkSettings settings{.paused = option == "job-bookmark-pause", .rule = RowRuleOf(arguments)};
  if (!from.empty() || !to.empty()) {
    if (!settings.paused)
      throw BadInput(
          "--job-bookmark-from and --job-bookmark-to need --job-bookmark-option "
          "job-bookmark-pause");
    settings.replay = ReplayRange::Parse(
        from, to, NowMicros(), [&](const std::string& id) { return StartOfRun(ledger, id); });
  }
  return option == "job-bookmark-disable" ? std::nullopt : std::optional(settings);
}

}  // namespace

JobRun::JobRun(Settings settings, const std::string& script, std::vector<std::string> words,
               std::optional<WatchedRun> watched)
    : watched_(std::move(watched)),
      script_(ScriptPath(script)),
      arguments_(words),
      name_(JobName(arguments_, script)),
      argv_(std::move(words)),
      workspace_(WithFlags(std::move(settings), arguments_, watched_.has_value())),
      session_(workspace_,
               watched_ ? watched_->stamp : RunStamp{"jr_" + RandomHex(64), NowMicros()}, name_),
      run_lock_(workspace_.home.TryLock(RunLockName(session_.run.id))) {
  session_.flags = FlagsOf(arguments_);
  // Misspelt options are refused before the script has done anything.
  arguments_.BookmarkOption();
  RowRuleOf(arguments_);
  for (const auto& [key, value] : arguments_.SparkSettings()) sql_.Set(key, value);
  // Any number of notebooks may be open; one becomes a job only by calling Job.init().
  if (!script_.empty() && !shares_job())
    job_lock_.emplace(LockJob(workspace_.home, session_.job->ledger.scope()));
  argv_.insert(argv_.begin(), script);
  for (const auto& [flag, value] : {std::pair("--JOB_NAME", name_),
                                    {"--JOB_RUN_ID", session_.run.id},
                                    {"--JOB_ID", "j_" + RandomHex(64)}}) {
    if (!arguments_.Find(flag)) argv_.insert(argv_.end(), {flag, value});
  }
  if (watched_) return;
  Transaction transaction(workspace_.home, Transaction::kWriteLazily);
  Runs(transaction)
      .Add({.stamp = session_.run,
            .kind = "job",
            .owner = name_,
            .setting = workspace_.settings.Identity(),
            .state = "RUNNING",
            .phase = RunPhase::kRunning,
            .arguments = JsonText(arguments_.Redacted())});
  transaction.Commit();
}

const FolderServer& JobRun::ServeS3Root(const std::string& program_folder) {
  const std::string beside = program_folder + "/rclone";
  return folder_server_.emplace(workspace_.settings.s3_root,
                                std::filesystem::exists(beside) ? beside : "rclone",
                                workspace_.settings.is_preview());
}

std::shared_ptr<Frame> JobRun::Read(const Json& request) {
  auto frame = std::make_shared<Frame>(OpenSource(session_, request));
  if (!workspace_.settings.is_preview()) return frame;
  Column sample = frame->FirstRows(workspace_.settings.preview_rows);
  return sample.length == 0 ? frame : MemoryFrame(session_, std::move(sample));
}

std::string JobRun::Redact(std::string text) const {
  const std::scoped_lock lock(secrets_mutex_);
  for (const std::string& secret : secrets_) text = ReplaceAll(text, secret, "***");
  return arguments_.Redact(std::move(text));
}

void JobRun::AddSecret(const std::string& secret) {
  const std::scoped_lock lock(secrets_mutex_);
  if (!secret.empty()) secrets_.insert(secret);
}

void JobRun::Recover() {
  if (!shares_job()) return RecoverDeadRuns(session_);
  RecoverDeadRunsInTurn(session_);
}

void JobRun::Init(const std::string& job_name, const std::vector<std::string>& script_arguments) {
  if (workspace_.settings.is_preview()) return;
  const std::scoped_lock lock(session_.write_mutex);
  if (job_name != session_.job->ledger.scope().job || (!job_lock_ && !shares_job())) {
    const JobScope scope =
        workspace_.settings.ScopeOf(JobName(Arguments({"--JOB_NAME=" + job_name}), ""));
    File job_lock = LockJob(workspace_.home, scope);
    LeaveJob(/*succeeded=*/true);
    job_lock_.emplace(std::move(job_lock));
    session_.job = std::make_shared<JobState>(workspace_.home, scope);
    RecoverDeadRuns(session_);
  }
  JobState& job = *session_.job;
  // The run's own arguments win over the script's.
  std::vector<std::string> words = script_arguments;
  words.insert(words.end(), argv_.begin() + 1, argv_.end());
  job.bookmark = BookmarkSettingsOf(Arguments(words), job.ledger);
  initialized_ = true;
  if (!job.bookmark) return;
  if (!job_lock_) job_lock_.emplace(LockJob(workspace_.home, job.ledger.scope()));
  CheckBookmark();
  if (job.ledger.Version() == 0 && !Ledger::List(workspace_.home, job_name).empty()) {
    session_.report.Note(
        "This job has a bookmark for another storage root; the one for this root starts empty.");
  }
  if (job.advances()) job.ledger.MarkUsed(script_);
}

void JobRun::CheckBookmark() const {
  Ledger& ledger = session_.job->ledger;
  if (workspace_.catalog->remote() && ledger.Version() == 0) {
    throw NotFound("The job {} has no bookmark in {}, so it would load everything again",
                   ledger.scope().job, workspace_.home.path())
        .Hint(fmt::format("Use the --home that its earlier runs had. If this is its first, run: "
                          "mastic bookmark init {}",
                          ledger.scope().job));
  }
  const bool name_is_defaulted = !arguments_.Find("--JOB_NAME") && ledger.scope().job == name_;
  const std::string owner = ledger.Script();
  if (!name_is_defaulted || owner.empty() || owner == script_) return;
  throw Conflict("The bookmark of the job {} belongs to the script {}", name_, owner)
      .Hint(fmt::format(
          "Run with --JOB_NAME {} to use that bookmark, or with another name to start a new one.",
          name_));
}

void JobRun::Commit() {
  if (session_.cluster) session_.cluster->Gather();
  CommitBookmark(session_);
  committed_ = true;
  // A notebook or a test has no end at which to do this.
  if (script_.empty()) session_.purges->Complete();
}

void JobRun::LeaveJob(bool succeeded) {
  if (succeeded && session_.job->advances()) {
    session_.job->slots.Forget(session_.run.id);
    for (const auto& source : session_.uncommitted) {
      if (!committed_) {
        session_.report.Note(
            "The script never called job.commit(), so the bookmark has not moved, and the next run "
            "reads the same rows.");
      } else if (source->use().read) {
        session_.report.Note(fmt::format(
            "No job.commit() followed the read of {}, so the next run reads the same rows.",
            source->name()));
      } else {
        session_.report.Note(fmt::format(
            "Nothing read the rows of {}, so they stay unread in the bookmark.", source->name()));
      }
    }
  }
  session_.uncommitted.clear();
  session_.source_requests.clear();
  committed_ = false;
}

int JobRun::Finish(std::optional<std::string> error) {
  if (workspace_.settings.is_preview()) {
    if (error) SendPreviewError(Redact(*error));
    return error ? 1 : 0;
  }
  try {
    if (!error && session_.cluster) session_.cluster->Gather();
    if (!error) session_.purges->Complete();
  } catch (const Error& failure) {
    error = failure.what();
  }
  LeaveJob(!error);
  if (!initialized_ && !error &&
      arguments_.BookmarkOption().value_or("job-bookmark-disable") != "job-bookmark-disable") {
    session_.report.Note("The script never called job.init(), so bookmarks were not used.");
  }
  if (const int64_t count = session_.bad_records.count(); count > 0) {
    session_.report.Note(fmt::format("{} set aside in {}", Counted(count, "bad record"),
                                     session_.bad_records.path()));
  }
  const char* failure = StopRequested() ? "STOPPED" : "FAILED";
  const char* state = error ? failure : "SUCCEEDED";
  const std::string cause = Redact(error.value_or(""));
  Json report = session_.report.ToJson();
  report["bad_records"] = session_.bad_records.count();
  {
    Transaction transaction(workspace_.home, Transaction::kWriteLazily);
    Runs runs(transaction);
    RunRecord run = runs.Find(session_.run.id).value();
    run.error = error && cause.empty() ? "The script failed" : cause;
    run.report = JsonText(report);
    watched_ ? runs.Update(run) : runs.End(run, state);
    transaction.Commit();
  }
  job_lock_.reset();
  if (!script_.empty()) {
    fmt::print(stderr, "{} {} in {:.2f} s ({})\n{}", name_, state,
               EpochSeconds(NowMicros() - session_.run.started_micros), session_.run.id,
               ReportText(report));
    if (error) fmt::print(stderr, "  cause    {}\n", cause);
  }
  if (!watched_) AdvanceRuns(workspace_);
  return error ? 1 : 0;
}

File LockJob(Home& home, const JobScope& scope) {
  if (auto lock = home.TryLock(scope.lock_name())) return std::move(*lock);
  throw Conflict("The job {} is already running", scope.job)
      .Hint("Wait for that run to end, or give this one another --JOB_NAME.");
}

std::optional<RowRule> RowRuleOf(const Arguments& arguments) {
  const auto rule = arguments.Choice("--bookmark-rows", {"appended", "files", "changed"});
  if (!rule) return std::nullopt;
  if (rule == "appended") return RowRule::kAppended;
  return rule == "files" ? RowRule::kFiles : RowRule::kChanged;
}

std::optional<int64_t> StartOfRun(Ledger& ledger, const std::string& run_id) {
  const auto run = RunHistory(ledger.home()).Find(run_id);
  if (run && run->owner == ledger.scope().job) return run->stamp.started_micros;
  for (const StoredCommit& commit : ledger.Commits()) {
    if (commit.run.id == (run ? run->stamp.id : run_id)) return commit.run.started_micros;
  }
  return std::nullopt;
}

}  // namespace mastic
