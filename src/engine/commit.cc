#include "engine/commit.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/stop.h"
#include "engine/recovery.h"
#include "engine/source.h"

namespace mastic {
namespace {

using Sources = std::vector<std::shared_ptr<Source>>;

void RefuseIfUndelivered(Session& session) {
  for (const auto& source : session.uncommitted) {
    if (!source->use().write_failed) continue;
    throw Conflict(
        "job.commit() is refused: a write of the rows of {} failed, and no later write took them",
        source->name())
        .Hint(
            "Let the error end the script, so that the next run delivers them; or write them "
            "elsewhere first.");
  }
  for (const JournalEntry& entry : session.job->journal.Entries()) {
    if (entry.slot == kNoSlot) continue;
    throw NeedsSettling(Conflict("This run has not repeated that write, so it cannot commit"),
                        entry, session.job->ledger.scope().job);
  }
}

/// What failed runs delivered from objects that these sources leave for later must stay known.
std::set<std::string> UrisToKeep(Session& session, const std::string& context,
                                 const Sources& sources) {
  std::set<std::string> uris = session.job->slots.ReceivedUris(context, session.run.id);
  std::erase_if(uris, [&](const std::string& uri) {
    return !std::ranges::all_of(sources,
                                [&](const auto& source) { return source->LeavesUnread(uri); });
  });
  return uris;
}

}  // namespace

void CommitBookmark(Session& session) {
  const std::scoped_lock lock(session.write_mutex);
  JobState& job = *session.job;
  if (!job.advances()) return;
  RefuseIfUndelivered(session);
  std::map<std::string, Sources> by_context;
  std::vector<Intake> intakes;
  for (const auto& source : session.uncommitted) {
    if (!source->use().read) continue;
    by_context[source->context()].push_back(source);
    intakes.push_back(source->Plan({})->TakeIntake());
    intakes.back().rows = source->use().rows;
  }
  std::map<std::string, std::set<std::string>> kept_uris;
  for (const auto& [context, sources] : by_context)
    kept_uris[context] = UrisToKeep(session, context, sources);
  session.bad_records.Sync();
  CheckStop();

  {
    Transaction transaction(session.workspace.home, Transaction::kWrite);
    job.ledger.Record(transaction, session.run, kNoSlot, 0, intakes);
    for (const auto& [context, sources] : by_context) {
      job.slots.Fold(transaction, context, kept_uris[context]);
      const Field schema = sources.back()->use().schema;
      if (!schema.children.empty()) job.ledger.SetLastSchema(transaction, context, schema);
    }
    transaction.Commit();
  }
  // The slots' lock is never taken inside a transaction.
  job.slots.ReleaseAll();

  for (const auto& [context, sources] : by_context) {
    for (const auto& source : sources)
      source->UpdateUse([](Source::Use& use) { use.committed = true; });
  }
  std::erase_if(session.uncommitted, [](const auto& source) { return source->use().committed; });
}

}  // namespace mastic
