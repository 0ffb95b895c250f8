#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "base/recipe.h"
#include "bookmarks/intake.h"
#include "engine/session.h"
#include "frame/batch.h"
#include "frame/projection.h"

namespace mastic {

/// Whether a write removes rows that earlier runs put in its target.
enum class Replaces { kNo, kYes, kUnclear };

/// Whom a scan is for, since a retried or replacing write needs other rows than the frame shows.
struct Recipient {
  SlotId slot = kNoSlot;
  Replaces replaces = Replaces::kNo;
};

class Source;

/// The task_count() of a scan that finds its tasks as it goes.
inline constexpr size_t kUnknownTasks = std::numeric_limits<size_t>::max();

/// The work of reading a source once: a list of tasks whose rows, in order, are the source's rows.
/// Tasks can run in any order, on any thread, and more than once.
class Scan {
 public:
  virtual ~Scan() = default;
  virtual size_t task_count() const = 0;
  /// Whether there is such a task. Call it before Run(). A scan of kUnknownTasks runs only once.
  virtual bool Prepare(size_t task) { return task < task_count(); }
  /// How many tasks to run at once.
  virtual size_t threads() const = 0;
  /// The schema that the first file declares, if that is cheaper to learn than its first rows.
  virtual std::optional<Field> LikelySchema() { return std::nullopt; }
  /// The schema of all rows, if their files declare it.
  virtual std::optional<Field> DeclaredSchema() { return std::nullopt; }
  /// A rough guess, for ordering joins.
  virtual int64_t EstimatedRows() { return 100'000; }
  /// The scan of one of its source's Leaves().
  virtual Scan& ScanOf(Source& /*leaf*/) { return *this; }
  /// Whether its rows are those that the frame shows.
  virtual bool shows_frame() const = 0;
  virtual void Run(size_t task, const Projection& projection, TaskLog& log,
                   const std::function<void(Batch)>& emit) = 0;

  /// All but the rows, which the pass counts.
  virtual ReadSummary Summary() const = 0;
  /// What a bookmark must remember of it. May read the source again.
  virtual Intake TakeIntake() = 0;

  /// Among how many executors it may be shared; 0 if none can run it.
  virtual size_t most_shares() const { return 0; }
  /// The recipe of a source that has the rows of these tasks.
  virtual Recipe Share(size_t /*begin*/, size_t /*end*/) { return {}; }
  /// Takes the ForDriver() of such a source.
  virtual void TakeFromExecutor(const std::string& /*packed*/) {}

  /// How many rows a whole pass got from it, or -1.
  std::atomic<int64_t> rows_given = -1;
};

/// Where rows come from. Its content is fixed when it is made. Safe from several threads.
class Source {
 public:
  /// The source is bookmarked if it has a `context` and the run uses bookmarks.
  Source(Session& session, std::string context);
  virtual ~Source() = default;

  /// The scan must not outlive the source.
  virtual std::unique_ptr<Scan> Plan(const Recipient& recipient) = 0;
  /// The columns to show if there are no rows.
  virtual Field EmptySchema() = 0;
  /// Whether every batch has that schema.
  virtual bool has_fixed_schema() const { return false; }
  /// The files and tables that its rows come from, each once: itself, unless it is a query.
  virtual std::vector<Source*> Leaves() { return {this}; }
  /// What it reads, for people; "" if that is nothing outside this process.
  virtual std::string name() const = 0;
  /// What the frame would read, for people: a line for each file or table.
  virtual std::vector<std::string> DescribeUnread() { return {}; }
  /// Whether the object at `uri` exists, but is left for another source or a later run.
  virtual bool LeavesUnread(const std::string& /*uri*/) { return true; }
  /// Whether each of its rows has a place that is the same in every pass.
  virtual bool has_positions() const { return false; }
  /// On an executor, after the pass: what the driver would otherwise have to read for itself.
  virtual std::string ForDriver() { return ""; }

  Session& session() const { return session_; }
  int64_t id() const { return id_; }
  const std::string& context() const { return context_; }
  /// Null unless the source is bookmarked.
  JobState* job() const { return job_.get(); }

  /// What the run has done with the source so far.
  struct Use {
    bool read = false;
    bool committed = false;
    /// A write of its rows failed, and no later write took them.
    bool write_failed = false;
    /// How many rows it shows, once a pass has counted them.
    int64_t rows = -1;
    /// The columns that passes have seen.
    Field schema = MakeSchema();
  };
  Use use() const;
  void UpdateUse(const std::function<void(Use&)>& update);

  /// Set once the script has asked for its bad records.
  std::atomic<bool> keeps_bad_records = false;

 private:
  Session& session_;
  int64_t id_;
  std::string context_;
  std::shared_ptr<JobState> job_;
  mutable std::mutex use_mutex_;
  Use use_;
};

}  // namespace mastic
