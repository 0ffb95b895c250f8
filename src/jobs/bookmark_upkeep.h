#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "engine/session.h"

namespace mastic {

/// What one commit took.
struct CommitHistory {
  RunStamp run;
  std::vector<StoredIntake> intakes;
};

/// How much of a file was read, such as "all".
std::string RangesText(const ObjectIntake& taken);

/// Looks at and changes a job's bookmark between runs. Changes are refused while the job runs.
class BookmarkUpkeep {
 public:
  /// Throws kNotFound if the job has no bookmark in this storage root, unless told to `create` it.
  BookmarkUpkeep(Workspace& workspace, const std::string& job, bool create = false);

  Ledger& ledger() const { return session_.job->ledger; }
  /// A line for each write whose outcome is open, or whose input no commit has covered.
  std::vector<std::string> UnfinishedWrites() const;
  /// Oldest first.
  std::vector<CommitHistory> History() const;
  /// Such as "2 files".
  std::string IntakeText(const StoredIntake& intake) const;
  /// Glue's JobBookmarkEntry, as it is now or as it was after `run_id`.
  Json Entry(const std::string& run_id);

  /// By context, what the next run would read. Opens the sources as the last run defined them.
  std::vector<std::pair<std::string, std::vector<std::string>>> Unread(std::optional<RowRule> rule);
  /// Counts all present input as read: that of `requests` (see connectors.h), or else of the last
  /// run's sources. Returns what was unread.
  std::vector<std::string> MarkDone(std::vector<Json> requests, std::optional<RowRule> rule);

  /// Goes back to where `run_id` left the bookmark, or to the start if that is empty.
  void Rewind(const std::string& run_id);
  /// Ends the open writes on the user's word. Returns how many there were.
  size_t Settle(bool published);
  /// Forgets what failed runs delivered, so that the next run delivers it again.
  void ForgetWrites();

 private:
  /// Writes whose outcome is open.
  std::vector<JournalEntry> OpenWrites() const;
  std::vector<Json> LastRequests() const;
  void UseBookmark(bool paused, std::optional<RowRule> rule);
  /// The ID of the last commit at or before the run, or 0.
  int64_t CommitAsOf(const std::string& run_id);

  Session session_;
};

}  // namespace mastic
