#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "bookmarks/bookmark.h"
#include "bookmarks/journal.h"
#include "catalog/catalog.h"
#include "engine/bad_records.h"
#include "engine/report.h"
#include "engine/settings.h"
#include "storage/storage.h"

namespace mastic {

class Cluster;
class Purges;
class Relay;
class Source;

/// The state and storage that one set of settings leads to.
struct Workspace {
  explicit Workspace(Settings chosen);

  Settings settings;
  Home home;
  Storage storage;
  std::unique_ptr<Catalog> catalog;
  /// As it was before any script changed it, for the processes that share this workspace.
  std::vector<std::string> environment;
};

/// One job's bookmark and journal.
struct JobState {
  JobState(Home& home, JobScope scope) : ledger(home, std::move(scope)) {}

  Ledger ledger;
  Journal journal{ledger};
  Slots slots{ledger};
  /// Unset while bookmarks are off.
  std::optional<BookmarkSettings> bookmark;

  bool advances() const { return bookmark && !bookmark->paused; }
};

/// What flags can ask of a script that is left unedited.
struct RunFlags {
  bool keep_bad_records = false;
  bool allows_bookmarked_joins = false;
  bool remove_zero_bytes = false;
  std::string streams = "1";
  /// Set to upsert into databases; empty for the primary key.
  std::optional<std::vector<std::string>> upsert_keys;
};

/// What the frames of one run share. It must outlive them.
struct Session {
  Session(Workspace& in, RunStamp stamp, const std::string& job_name);
  ~Session();

  const Resources& resources() const { return workspace.settings.resources; }
  /// A log for one task, which keeps or refuses bad records as the run's flags say.
  TaskLog NewTaskLog();
  /// Notes the options that nothing asked for.
  void NoteUnused(const Options& options);

  Workspace& workspace;
  RunStamp run;
  RunFlags flags;
  std::shared_ptr<JobState> job;
  Report report;
  BadRecordFile bad_records;
  std::unique_ptr<Purges> purges;
  /// Numbers the run's sources and frames, from 1.
  std::atomic<int64_t> last_id = 0;

  /// What all passes have read of files.
  std::atomic<int64_t> bytes_scanned = 0;
  /// What the caches of DataFrames hold in memory.
  std::shared_ptr<std::atomic<size_t>> cached_bytes = std::make_shared<std::atomic<size_t>>(0);
  /// Held by each write and by each commit, so that they take turns.
  std::mutex write_mutex;
  /// The bookmarked sources that no commit has covered yet.
  std::vector<std::shared_ptr<Source>> uncommitted;
  /// By context, the requests that made them, as JSON.
  std::map<std::string, std::set<std::string>> source_requests;

  /// Set on an executor.
  Relay* relay = nullptr;
  /// Set on the driver of the Spark engine. It holds frames, and so must go first.
  std::unique_ptr<Cluster> cluster;
};

/// The lock that a run holds for as long as it lives.
std::string RunLockName(const std::string& run_id);
std::string BadRecordPath(const Home& home, const std::string& run_id);

}  // namespace mastic
