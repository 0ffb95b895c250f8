#include "jobs/triggers.h"

#include <algorithm>

#include "api/operations.h"
#include "base/text.h"
#include "jobs/cron.h"

namespace mastic {
namespace {

/// Whether an action or a condition is about a job; else it is about a crawler.
bool NamesJob(const Json& item) {
  if (item.contains("JobName") == item.contains("CrawlerName"))
    throw BadInput("Each action and condition must have a JobName or a CrawlerName");
  RequiredName(item, item.contains("JobName") ? "JobName" : "CrawlerName");
  return item.contains("JobName");
}

void CheckPredicate(const Json& predicate) {
  const Json& conditions = RequiredList(predicate, "Conditions", 500);
  if (conditions.empty()) throw BadInput("The Predicate needs a condition");
  if (!IsAmong(predicate.value("Logical", conditions.size() == 1 ? "AND" : ""), "AND ANY"))
    throw BadInput("Logical must be AND or ANY");
  for (const Json& condition : conditions) {
    const char* member = NamesJob(condition) ? "State" : "CrawlState";
    const char* states =
        NamesJob(condition) ? "SUCCEEDED FAILED STOPPED TIMEOUT" : "SUCCEEDED FAILED CANCELLED";
    if (condition.value("LogicalOperator", "EQUALS") != "EQUALS" ||
        !IsAmong(condition.value(member, ""), states))
      throw BadInput("A condition must test that its {} EQUALS one of {}", member,
                     ReplaceAll(states, " ", ", "));
  }
}

void CheckTrigger(const Json& trigger) {
  CheckMembers(trigger, "Description Schedule");
  const std::string type = RequiredName(trigger, "Type");
  if (!IsAmong(type, "ON_DEMAND SCHEDULED CONDITIONAL"))
    throw Unsupported("Triggers of the type {} are not supported", Excerpt(type));
  const Json& actions = RequiredList(trigger, "Actions", 50);
  if (actions.empty()) throw BadInput("A trigger needs an action");
  if (std::ssize(actions) - std::ranges::count_if(actions, NamesJob) > 2)
    throw BadInput("A trigger may start at most two crawlers");
  for (const Json& action : actions) {
    CheckMembers(action, "SecurityConfiguration", "Arguments");
    BoundedInteger(action, "Timeout", 1, 1, 10'080);
    if (action !=
        Picked(action,
               "JobName CrawlerName Arguments Timeout SecurityConfiguration NotificationProperty"))
      throw BadInput("An action has a member that Glue does not know");
  }
  if (type == "SCHEDULED") static_cast<void>(Cron(RequiredName(trigger, "Schedule")));
  if (type == "CONDITIONAL") CheckPredicate(RequiredObject(trigger, "Predicate"));
}

/// Stores the trigger, or with null removes it. What it has seen of its conditions lasts only for
/// as long as it stays active with the same ones.
void StoreTrigger(ApiCall& call, const Json& trigger) {
  const std::string name = call.Name();
  const auto watching = [](const Json& document) { return Picked(document, "State Predicate"); };
  if (watching(trigger) != watching(call.Defined("trigger").Find(name).value_or(Json())))
    call.transaction().Execute("DELETE FROM met_conditions WHERE name = ?", name);
  const bool is_scheduled =
      !trigger.is_null() && trigger["Type"] == "SCHEDULED" && trigger["State"] == "ACTIVATED";
  SetSchedule(call.transaction(), "trigger", name,
              is_scheduled ? trigger["Schedule"].get<std::string>() : "");
  trigger.is_null() ? call.Defined("trigger").Delete(name)
                    : call.Defined("trigger").Put(name, trigger);
}

Json CreateTrigger(ApiCall& call) {
  if (call.request.contains("WorkflowName")) throw Unsupported("Workflows are not supported");
  Json trigger = Picked(call.request, "Type Description Schedule Actions Predicate");
  trigger["Name"] = call.Name();
  CheckTrigger(trigger);
  const bool starts = call.request.value("StartOnCreation", false);
  if (starts && trigger["Type"] == "ON_DEMAND")
    throw BadInput("An ON_DEMAND trigger cannot have StartOnCreation");
  trigger["State"] = starts ? "ACTIVATED" : "CREATED";
  CreateTagged(call, "trigger", trigger);
  StoreTrigger(call, trigger);
  return Picked(trigger, "Name");
}

Json GetTrigger(ApiCall& call) { return {{"Trigger", call.Defined("trigger").Get(call.Name())}}; }

Json UpdateTrigger(ApiCall& call) {
  Json trigger = call.Defined("trigger").Get(call.Name());
  trigger.update(Picked(RequiredObject(call.request, "TriggerUpdate"),
                        "Description Schedule Actions Predicate"));
  CheckTrigger(trigger);
  StoreTrigger(call, trigger);
  return {{"Trigger", trigger}};
}

Json DeleteTrigger(ApiCall& call) {
  StoreTrigger(call, Json());
  return {{"Name", call.Name()}};
}

Json Switch(bool on, ApiCall& call) {
  Json trigger = call.Defined("trigger").Get(call.Name());
  if (trigger["Type"] != "ON_DEMAND") {
    trigger["State"] = on ? "ACTIVATED" : "DEACTIVATED";
    StoreTrigger(call, trigger);
  } else if (on) {
    RunQueue queue = call.queue();
    FireTrigger(queue, trigger);
  } else {
    throw BadInput("An ON_DEMAND trigger cannot be stopped");
  }
  return Picked(trigger, "Name");
}

Json IfWanted(ApiCall& call, Json trigger) {
  const std::string job = call.request.value("DependentJobName", "");
  const auto starts_job = [&](const Json& action) { return action.value("JobName", "") == job; };
  return job.empty() || std::ranges::any_of(trigger["Actions"], starts_job) ? std::move(trigger)
                                                                            : Json();
}

}  // namespace

Operations TriggerOperations() {
  Operations operations = {{"CreateTrigger", CreateTrigger},
                           {"GetTrigger", GetTrigger},
                           {"UpdateTrigger", UpdateTrigger},
                           {"DeleteTrigger", DeleteTrigger},
                           {"StartTrigger", std::bind_front(Switch, true)},
                           {"StopTrigger", std::bind_front(Switch, false)}};
  AddListings("Trigger", 200, IfWanted, operations);
  return operations;
}

}  // namespace mastic
