#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/session.h"
#include "jobs/arguments.h"
#include "sql/context.h"
#include "storage/folder_server.h"

namespace mastic {

/// A run that the API has entered in the history, and whose worker will end it there.
struct WatchedRun {
  RunStamp stamp;
  /// Whether other runs of the job may go on beside it, for as long as it uses no bookmark.
  bool shares_job = false;
};

/// One run of a job, from its lock to its closing report.
class JobRun {
 public:
  /// Takes the job's lock and enters the run in the history. `words` are the script's arguments,
  /// and may hold settings. With no `script`, the run is a notebook's or a test's.
  JobRun(Settings settings, const std::string& script, std::vector<std::string> words,
         std::optional<WatchedRun> watched = std::nullopt);

  /// Completes or clears what dead runs left. Call before the script starts.
  void Recover();
  /// The script's sys.argv: its path, the arguments, and those that Glue adds.
  const std::vector<std::string>& argv() const { return argv_; }
  const Arguments& arguments() const { return arguments_; }
  Session& session() { return session_; }
  /// That of the script's SparkSession.
  SqlContext& sql() { return sql_; }

  /// Serves --s3-root to the script's own S3 clients, with the rclone in that folder or on the
  /// PATH.
  const FolderServer& ServeS3Root(const std::string& program_folder);

  /// The DynamicFrame for a request of connectors.h.
  std::shared_ptr<Frame> Read(const Json& request);

  /// Job.init(). `script_arguments` are the bookmark options that the script passed, as flags.
  void Init(const std::string& job_name, const std::vector<std::string>& script_arguments);
  bool initialized() const { return initialized_; }
  void Commit();

  /// Ends the run, which failed if there is an `error`. Prints the closing report, and returns the
  /// process's exit code.
  int Finish(std::optional<std::string> error);
  std::string Redact(std::string text) const;
  /// Has Redact() star out a password that the script was given.
  void AddSecret(const std::string& secret);

 private:
  bool shares_job() const { return watched_ && watched_->shares_job; }
  void CheckBookmark() const;
  void LeaveJob(bool succeeded);

  std::optional<WatchedRun> watched_;
  std::string script_;
  Arguments arguments_;
  std::string name_;
  std::vector<std::string> argv_;
  Workspace workspace_;
  Session session_;
  SqlContext sql_{session_, Dialect::kSpark};
  std::optional<File> run_lock_;
  std::optional<File> job_lock_;
  std::optional<FolderServer> folder_server_;
  bool initialized_ = false;
  bool committed_ = false;
  mutable std::mutex secrets_mutex_;
  std::set<std::string> secrets_;
};

/// Takes the lock that a run of the job holds, or throws kConflict.
File LockJob(Home& home, const JobScope& scope);
/// Reads --bookmark-rows.
std::optional<RowRule> RowRuleOf(const Arguments& arguments);
/// When a run of the job started, by its ID or a start of that.
std::optional<int64_t> StartOfRun(Ledger& ledger, const std::string& run_id);

}  // namespace mastic
