#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "jobs/run_queue.h"

namespace mastic {

// A trigger fires in the same transaction that uses up its cause, so it fires exactly once.

/// Enters a run for each of the trigger's actions.
void FireTrigger(RunQueue& queue, const Json& trigger, const Json& predecessors = Json::array());

/// Fires the active triggers whose conditions `ended` completes. As in Glue, only a run that a
/// trigger started counts.
void FireConditionalTriggers(Transaction& transaction, RunQueue& queue, const RunRecord& ended);

/// Sets the schedule of a "trigger" or "crawler", or with an empty expression removes it.
void SetSchedule(Transaction& transaction, const std::string& kind, const std::string& name,
                 const std::string& expression);

/// Fires what is due. A schedule that was missed several times fires once. False if nothing was
/// due.
bool FireSchedules(Workspace& workspace);

/// A crawl's state in the words of LastCrawl.Status.
std::string CrawlStatus(const RunRecord& run);

}  // namespace mastic
