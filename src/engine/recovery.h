#pragma once

#include <cstdint>

#include "engine/session.h"
#include "engine/sink.h"

namespace mastic {

/// Completes the publishing of files that dead runs of the job began, and removes what they only
/// staged. Database writes wait for ResolveSlot(), as only the script knows how to log in.
void RecoverDeadRuns(Session& session);
/// The same for a run that others may start beside: one of them does it.
void RecoverDeadRunsInTurn(Session& session);

/// Settles any earlier write in this slot whose outcome is open.
void ResolveSlot(Session& session, SlotId slot, Sink& sink);

/// Removes what a failed write staged, unless it began to publish. What cannot be removed now is
/// left for the next run.
void DiscardUnpublished(Session& session, int64_t entry) noexcept;

/// Ends an open write without finding out more, and removes whatever of it is still staged.
void EndAsItIs(Session& session, const JournalEntry& entry, bool published);

/// `cause`, with the steps by which the user can settle the write.
Error NeedsSettling(const Error& cause, const JournalEntry& entry, const std::string& job);

}  // namespace mastic
