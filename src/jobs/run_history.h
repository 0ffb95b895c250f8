#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "bookmarks/ledger.h"

namespace mastic {

/// These numbers are stored.
enum class RunPhase {
  kClosed = 0,
  kWaiting = 1,
  kRunning = 2,
  /// Its retry or triggers have not been seen to yet.
  kEnded = 3,
};

/// A run of a job, a crawl or a query.
struct RunRecord {
  /// Rises with each run.
  int64_t sequence = 0;
  RunStamp stamp;
  /// "job", "crawler" or "workgroup", and the name of the one that it belongs to.
  std::string kind;
  std::string owner;
  /// Its catalog and storage; see Settings::Identity().
  std::string setting;
  /// Glue's: WAITING, RUNNING, STOPPING, then SUCCEEDED, FAILED, STOPPED, TIMEOUT or ERROR.
  std::string state;
  RunPhase phase = RunPhase::kClosed;
  /// 0 if it has not ended, or died.
  int64_t ended_micros = 0;
  /// These three are JSON. The arguments are for people, and hold no secrets. The request is all
  /// that a worker needs, or "" for a run that a user started. The report is "" until the end.
  std::string arguments;
  std::string request;
  std::string report;
  std::string error;

  bool is_live() const { return phase == RunPhase::kWaiting || phase == RunPhase::kRunning; }
};

/// Enough of an ID to find its run by.
inline std::string ShortRunId(const std::string& id) {
  return id.starts_with("jr_") ? id.substr(0, 15) : id;
}

/// The lock that the worker of a run holds, from before it starts.
inline std::string WorkerLockName(const std::string& run_id) { return "worker\n" + run_id; }

/// The file that takes what a worker's run prints.
inline std::string LogPath(const Home& home, const std::string& run_id) {
  return home.path() + "/logs/" + run_id + ".log";
}

/// The table of runs, inside one transaction.
class Runs {
 public:
  explicit Runs(Transaction& transaction) : transaction_(transaction) {}

  void Add(const RunRecord& run);
  /// Stores all that can change.
  void Update(const RunRecord& run);
  /// Gives it its last state.
  void End(RunRecord run, const std::string& state);
  /// Ends as FAILED each run whose process died without a word.
  void EndDead(const Home& home);

  std::optional<RunRecord> Find(const std::string& run_id);
  /// Oldest first.
  std::vector<RunRecord> InPhase(RunPhase phase);
  /// Newest first, from below `before_sequence`; of all owners if that is empty.
  std::vector<RunRecord> List(const std::string& kind, const std::string& owner, int64_t most,
                              int64_t before_sequence = kNoEnd);

 private:
  Transaction& transaction_;
};

/// The runs of jobs as people ask for them, with dead ones ended.
class RunHistory {
 public:
  explicit RunHistory(Home& home);

  std::vector<RunRecord> List(const std::string& job, int64_t most);
  /// By its ID, or by a start of it that no other run shares.
  std::optional<RunRecord> Find(const std::string& run_id);

 private:
  Home& home_;
};

}  // namespace mastic
