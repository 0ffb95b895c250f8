#include "jobs/triggers.h"

#include "jobs/cron.h"
#include "state/definitions.h"
#include "state/request.h"

namespace mastic {
namespace {

/// A crawl that is under way will find what this one would have.
void StartCrawlIfIdle(RunQueue& queue, const std::string& crawler, const Json& origin) try {
  queue.StartCrawl(crawler, origin);
} catch (const Error& error) {
  fmt::print(stderr, "mastic: A crawl was not started. {}\n", error.what());
}

/// Notes what the run means for the trigger's conditions, and says whether it is to fire.
bool Completes(Transaction& transaction, const Json& trigger, const RunRecord& run) {
  const bool is_job = run.kind == "job";
  const std::string name = trigger["Name"];
  const Json& conditions = trigger["Predicate"]["Conditions"];
  bool meets_one = false;
  for (int place = 0; place < std::ssize(conditions); ++place) {
    const Json& condition = conditions[place];
    if (condition.value(is_job ? "JobName" : "CrawlerName", "") != run.owner) continue;
    const bool is_met =
        is_job ? condition["State"] == run.state : condition["CrawlState"] == CrawlStatus(run);
    transaction.Execute(is_met ? "INSERT OR IGNORE INTO met_conditions VALUES (?, ?)"
                               : "DELETE FROM met_conditions WHERE name = ? AND place = ?",
                        name, place);
    meets_one |= is_met;
  }
  const bool completes =
      meets_one && (trigger["Predicate"].value("Logical", "AND") == "ANY" ||
                    transaction.Value("SELECT count(*) FROM met_conditions WHERE name = ?", name) ==
                        std::ssize(conditions));
  if (completes) transaction.Execute("DELETE FROM met_conditions WHERE name = ?", name);
  return completes;
}

}  // namespace

std::string CrawlStatus(const RunRecord& run) {
  return run.state == "STOPPED" ? "CANCELLED" : run.state;
}

void FireTrigger(RunQueue& queue, const Json& trigger, const Json& predecessors) {
  const Json origin = {{"TriggerName", trigger["Name"]}, {"PredecessorRuns", predecessors}};
  for (const Json& action : trigger["Actions"]) {
    if (action.contains("CrawlerName")) {
      StartCrawlIfIdle(queue, action["CrawlerName"], origin);
      continue;
    }
    try {
      queue.StartJob(action, origin);
    } catch (const Error& error) {
      queue.AddRefused(action["JobName"], origin, error);
    }
  }
}

void FireConditionalTriggers(Transaction& transaction, RunQueue& queue, const RunRecord& ended) {
  if (!Json::parse(ended.request).contains("/Shown/TriggerName"_json_pointer)) return;
  Json predecessors = Json::array();
  if (ended.kind == "job")
    predecessors.push_back({{"JobName", ended.owner}, {"RunId", ended.stamp.id}});
  Definitions(transaction, "trigger")
      .Visit("", [&](const std::string& /*name*/, const Json& trigger) {
        if (trigger["Type"] == "CONDITIONAL" && trigger["State"] == "ACTIVATED" &&
            Completes(transaction, trigger, ended))
          FireTrigger(queue, trigger, predecessors);
        return true;
      });
}

void SetSchedule(Transaction& transaction, const std::string& kind, const std::string& name,
                 const std::string& expression) {
  // One that stays as it is keeps a firing that is due.
  transaction.Execute("DELETE FROM schedules WHERE kind = ? AND name = ? AND expression <> ?", kind,
                      name, expression);
  if (expression.empty()) return;
  transaction.Execute("INSERT OR IGNORE INTO schedules VALUES (?, ?, ?, ?)", kind, name, expression,
                      Cron(expression).NextAfter(NowMicros()).value_or(kNoEnd));
}

bool FireSchedules(Workspace& workspace) {
  Transaction transaction(workspace.home, Transaction::kWrite);
  RunQueue queue(workspace.settings, transaction);
  std::vector<std::array<std::string, 3>> due;
  for (auto rows = transaction.Query("SELECT kind, name, expression FROM schedules WHERE due <= ?",
                                     NowMicros());
       rows.executeStep();)
    due.push_back({rows.getColumn(0), rows.getColumn(1), rows.getColumn(2)});
  for (const auto& [kind, name, expression] : due) {
    SetSchedule(transaction, kind, name, "");
    SetSchedule(transaction, kind, name, expression);
    kind == "trigger" ? FireTrigger(queue, Definitions(transaction, kind).Get(name))
                      : StartCrawlIfIdle(queue, name, Json::object());
  }
  transaction.Commit();
  return !due.empty();
}

}  // namespace mastic
