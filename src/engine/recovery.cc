#include "engine/recovery.h"

#include <nlohmann/json.hpp>

#include "engine/files/file_manifest.h"

namespace mastic {
namespace {

/// `resolve` says whether the write was published.
template <typename Resolve>
void Settle(Session& session, const JournalEntry& entry, Resolve resolve) {
  bool published = false;
  try {
    published = resolve(Json::parse(entry.manifest));
  } catch (const Error& error) {
    throw NeedsSettling(error, entry, session.job->ledger.scope().job);
  }
  session.job->journal.End(entry.id, published);
  session.report.Note(fmt::format("The interrupted write to {} {}.", entry.target,
                                  published ? "is complete" : "had not been committed"));
}

void CompleteFiles(Session& session, const JournalEntry& entry) {
  Settle(session, entry, [&](const Json& manifest) {
    PublishFiles(session, manifest);
    return true;
  });
}

}  // namespace

void RecoverDeadRuns(Session& session) {
  for (const JournalEntry& entry : session.job->journal.Entries()) {
    if (session.workspace.home.IsLocked(RunLockName(entry.run))) continue;
    if (!entry.publishing) {
      DiscardUnpublished(session, entry.id);
    } else if (IsFileManifest(Json::parse(entry.manifest))) {
      CompleteFiles(session, entry);
    } else if (entry.slot == kNoSlot) {
      // Without a bookmark nothing depends on the outcome.
      session.job->journal.End(entry.id, /*published=*/false);
    }
  }
}

void RecoverDeadRunsInTurn(Session& session) {
  if (const auto turn = session.workspace.home.TryLock(session.job->ledger.scope().lock_name()))
    RecoverDeadRuns(session);
}

void ResolveSlot(Session& session, SlotId slot, Sink& sink) {
  for (const JournalEntry& entry : session.job->journal.Entries()) {
    if (entry.slot != slot) continue;
    if (IsFileManifest(Json::parse(entry.manifest))) {
      CompleteFiles(session, entry);
    } else {
      Settle(session, entry, [&](const Json& manifest) { return sink.Resolve(manifest); });
    }
  }
}

void DiscardUnpublished(Session& session, int64_t entry) noexcept {
  try {
    for (const JournalEntry& found : session.job->journal.Entries()) {
      if (found.id == entry && !found.publishing) EndAsItIs(session, found, /*published=*/false);
    }
  } catch (const std::exception& error) {
    session.report.Note(
        fmt::format("Staged files are left for the next run to remove: {}", error.what()));
  }
}

void EndAsItIs(Session& session, const JournalEntry& entry, bool published) {
  const Json manifest = Json::parse(entry.manifest);
  if (IsFileManifest(manifest))
    DiscardFiles(session, manifest, session.job->journal.StagedUris(entry.id));
  session.job->journal.End(entry.id, published);
}

Error NeedsSettling(const Error& cause, const JournalEntry& entry, const std::string& job) {
  return OutcomeUnknown("The write to {} by run {} was interrupted, and its outcome is open. {}",
                        entry.target, entry.run, cause.what())
      .Hint(fmt::format("Remove the cause and run the job again. Or look whether that run's rows "
                        "are there, and run: "
                        "mastic bookmark settle {} --published (or --not-published)",
                        job));
}

}  // namespace mastic
