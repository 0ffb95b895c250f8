#pragma once

#include <string>

#include "engine/session.h"
#include "jobs/run_history.h"

namespace mastic {

/// Enters the runs that workers are to carry out. Call AdvanceRuns() after the commit.
class RunQueue {
 public:
  RunQueue(const Settings& settings, Transaction& transaction)
      : setting_(settings.Identity()), transaction_(transaction) {}

  /// `options` are those of StartJobRun, or a trigger's Action. `origin` has the members of a
  /// JobRun that say what started it. Returns the run's ID.
  std::string StartJob(const Json& options, const Json& origin);
  void StartCrawl(const std::string& crawler, const Json& origin);
  void StartQuery(const std::string& id, const std::string& work_group, const Json& request);
  /// Enters a run of a job that could not start.
  void AddRefused(const std::string& job, const Json& origin, const Error& cause);
  /// Enters the next attempt of a job's run, if it failed and has one left.
  bool Retry(const RunRecord& run);

  /// False if it has ended already.
  bool Stop(RunRecord run);
  /// Those that wait or run.
  std::vector<RunRecord> Live(const std::string& kind, const std::string& owner);

 private:
  RunRecord Waiting(std::string id, const char* kind, const std::string& owner,
                    const Json& request);

  std::string setting_;
  Transaction& transaction_;
};

/// Ends dead runs, enters the retries and triggered runs that ended ones call for, and starts a
/// worker for each waiting run that has room. Any process may call it at any time: each step is
/// taken once. It touches only runs with this workspace's catalog and storage.
void AdvanceRuns(Workspace& workspace);

}  // namespace mastic
