#include "jobs/bookmark_upkeep.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/clock.h"
#include "base/text.h"
#include "engine/commit.h"
#include "engine/connectors.h"
#include "engine/recovery.h"
#include "jobs/job_run.h"

namespace mastic {

std::string RangesText(const ObjectIntake& taken) {
  const std::vector<Range>& ranges = taken.ranges.ranges();
  if (ranges.empty()) return "nothing new";
  if (ranges.size() > 1) return Counted(std::ssize(ranges), "range");
  return ranges[0].begin == 0 && ranges[0].end == taken.digest.extent
             ? "all"
             : fmt::format("positions {} to {}", ranges[0].begin, ranges[0].end);
}

BookmarkUpkeep::BookmarkUpkeep(Workspace& workspace, const std::string& job, bool create)
    : session_(workspace, {"marked_" + RandomHex(16), NowMicros()}, job) {
  if (ledger().Version() > 0 || (!create && !OpenWrites().empty())) return;
  if (create) {
    ledger().MarkUsed("");
    return;
  }
  std::vector<std::string> roots;
  for (const JobScope& scope : Ledger::List(workspace.home, job))
    roots.push_back(scope.root.empty() ? "S3 itself" : scope.root);
  if (roots.empty())
    throw NotFound("The job {} has no bookmark", job)
        .Hint("Run it with --job-bookmark-option job-bookmark-enable.");
  throw NotFound("The job {} has no bookmark for this storage root, only for: {}", job, Join(roots))
      .Hint("Give the same --s3-root or AWS_ENDPOINT_URL as its runs had.");
}

std::vector<JournalEntry> BookmarkUpkeep::OpenWrites() const {
  std::vector<JournalEntry> entries = session_.job->journal.Entries();
  std::erase_if(entries, [](const JournalEntry& entry) { return !entry.publishing; });
  return entries;
}

std::vector<std::string> BookmarkUpkeep::UnfinishedWrites() const {
  std::vector<std::string> lines;
  for (const JournalEntry& entry : OpenWrites())
    lines.push_back(fmt::format("Open: the write to {} by run {}", entry.target, entry.run));
  for (const Slot& slot : session_.job->slots.List()) {
    if (slot.holds_input)
      lines.push_back("Not yet committed: rows delivered to " + slot.identity.target);
  }
  return lines;
}

std::vector<CommitHistory> BookmarkUpkeep::History() const {
  std::map<int64_t, std::vector<StoredIntake>> by_commit;
  for (const StoredIntake& intake : ledger().Intakes(""))
    by_commit[intake.commit].push_back(intake);
  std::vector<CommitHistory> history;
  for (const StoredCommit& commit : ledger().Commits())
    history.push_back({commit.run, std::move(by_commit[commit.id])});
  return history;
}

std::string BookmarkUpkeep::IntakeText(const StoredIntake& intake) const {
  return intake.cursor.empty() ? Counted(std::ssize(ledger().ObjectsOf(intake.id)), "file")
                               : "a table";
}

int64_t BookmarkUpkeep::CommitAsOf(const std::string& run_id) {
  const auto start = StartOfRun(ledger(), run_id);
  if (!start) throw NotFound("The job {} has no run {}", ledger().scope().job, run_id);
  int64_t last = 0;
  for (const StoredCommit& commit : ledger().Commits()) {
    if (commit.run.started_micros <= *start) last = commit.id;
  }
  return last;
}

Json BookmarkUpkeep::Entry(const std::string& run_id) {
  const int64_t last = run_id.empty() ? kNoEnd : CommitAsOf(run_id);
  std::vector<std::string> runs;
  for (const StoredCommit& commit : ledger().Commits()) {
    if (commit.id <= last && (runs.empty() || runs.back() != commit.run.id))
      runs.push_back(commit.run.id);
  }
  std::map<std::string, std::vector<StoredIntake>> by_context;
  for (const StoredIntake& intake : ledger().Intakes("")) {
    if (intake.commit <= last) by_context[intake.context].push_back(intake);
  }
  Json state = Json::object();
  for (const auto& [context, intakes] : by_context) {
    Json& summary = state[context] = {{"lastRunId", intakes.back().run.id}};
    if (intakes.back().cursor.empty()) {
      summary["files"] = ledger().Known(intakes).size();
    } else {
      const Json cursor = Json::parse(intakes.back().cursor);
      summary.update({{"keys", cursor.at("keys")}, {"last", cursor.at("last")}});
    }
  }
  Json entry = {{"JobName", ledger().scope().job},
                {"Version", ledger().Version()},
                {"Run", runs.size()},
                {"Attempt", 0},
                {"JobBookmark", state.dump()}};
  if (!runs.empty()) entry["RunId"] = runs.back();
  if (runs.size() > 1) entry["PreviousRunId"] = runs[runs.size() - 2];
  return entry;
}

std::vector<Json> BookmarkUpkeep::LastRequests() const {
  std::vector<Json> requests;
  for (const auto& [context, sources] : ledger().Sources()) {
    for (const Json& request : Json::parse(sources)) requests.push_back(request);
  }
  if (requests.empty()) {
    throw NotFound("No run has yet shown what the job {} reads", ledger().scope().job)
        .Hint(
            "Run it once or, for mark-done, name the source with --context and with --path or "
            "--table.");
  }
  return requests;
}

void BookmarkUpkeep::UseBookmark(bool paused, std::optional<RowRule> rule) {
  std::vector<StoredIntake> intakes = ledger().Intakes("");
  std::erase_if(intakes, [](const StoredIntake& intake) { return !intake.cursor.empty(); });
  if (!rule)
    rule = !intakes.empty() && intakes.back().has_fingerprints ? RowRule::kChanged
                                                               : RowRule::kAppended;
  session_.job->bookmark = {.paused = paused, .rule = rule};
}

std::vector<std::pair<std::string, std::vector<std::string>>> BookmarkUpkeep::Unread(
    std::optional<RowRule> rule) {
  UseBookmark(/*paused=*/true, rule);
  std::vector<std::pair<std::string, std::vector<std::string>>> unread;
  for (const Json& request : LastRequests())
    unread.emplace_back(request.at("context"), OpenSource(session_, request)->DescribeUnread());
  return unread;
}

std::vector<std::string> BookmarkUpkeep::MarkDone(std::vector<Json> requests,
                                                  std::optional<RowRule> rule) {
  const File lock = LockJob(session_.workspace.home, ledger().scope());
  RecoverDeadRuns(session_);
  UseBookmark(/*paused=*/false, rule);
  if (requests.empty()) requests = LastRequests();
  std::vector<std::string> marked;
  for (const Json& request : requests) {
    const std::shared_ptr<Source> source = OpenSource(session_, request);
    std::ranges::move(source->DescribeUnread(), std::back_inserter(marked));
    source->UpdateUse([](Source::Use& use) { use.read = true; });
  }
  CommitBookmark(session_);
  return marked;
}

void BookmarkUpkeep::Rewind(const std::string& run_id) {
  const File lock = LockJob(session_.workspace.home, ledger().scope());
  ledger().RewindTo(run_id.empty() ? 0 : CommitAsOf(run_id));
}

size_t BookmarkUpkeep::Settle(bool published) {
  const File lock = LockJob(session_.workspace.home, ledger().scope());
  const std::vector<JournalEntry> entries = OpenWrites();
  for (const JournalEntry& entry : entries) EndAsItIs(session_, entry, published);
  return entries.size();
}

void BookmarkUpkeep::ForgetWrites() {
  const File lock = LockJob(session_.workspace.home, ledger().scope());
  session_.job->slots.Forget("");
}

}  // namespace mastic
