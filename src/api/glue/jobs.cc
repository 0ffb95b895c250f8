#include "api/operations.h"
#include "base/text.h"
#include "studio/script.h"

namespace mastic {
namespace {

void CheckCommand(bool has_graph, Json& command) {
  CheckMembers(command, "Name ScriptLocation PythonVersion Runtime");
  const std::string type = *command.emplace("Name", "glueetl").first;
  if (!IsAmong(type, "glueetl pythonshell"))
    throw Unsupported("Jobs of the type {} are not supported", Excerpt(type))
        .Hint("The types are glueetl and pythonshell.");
  if (!has_graph) AbsoluteUri("Command.ScriptLocation", command.value("ScriptLocation", ""));
}

/// A job as it is stored, from what CreateJob or UpdateJob was given. Capacity and roles mean
/// nothing here, and are only remembered.
Json JobFrom(const std::string& name, const Json& given) {
  Json job =
      Picked(given,
             "JobMode JobRunQueuingEnabled Description LogUri Role ExecutionProperty Command "
             "DefaultArguments NonOverridableArguments Connections AllocatedCapacity MaxCapacity "
             "SecurityConfiguration NotificationProperty GlueVersion NumberOfWorkers WorkerType "
             "CodeGenConfigurationNodes ExecutionClass SourceControlDetails MaintenanceWindow");
  CheckMembers(job, "JobMode Description LogUri Role GlueVersion WorkerType ExecutionClass",
               "DefaultArguments NonOverridableArguments");
  RequiredObject(job, "Command");
  job.emplace("JobMode", job.contains("CodeGenConfigurationNodes") ? "VISUAL" : "SCRIPT");
  // A graph with mistakes may be stored, but not run.
  CheckCommand(RunsFromGraph(job), job["Command"]);
  job["Name"] = name;
  job["JobRunQueuingEnabled"] = job.value("JobRunQueuingEnabled", false);
  job["MaxRetries"] = BoundedInteger(given, "MaxRetries", 0, 0, 10);
  job["Timeout"] =
      BoundedInteger(given, "Timeout", job.value("GlueVersion", "5") < "5" ? 2880 : 480, 1, 10'080);
  job["ExecutionProperty"] = {
      {"MaxConcurrentRuns", BoundedInteger(job.value("ExecutionProperty", Json::object()),
                                           "MaxConcurrentRuns", 1, 1, 2000)}};
  job["CreatedOn"] = job["LastModifiedOn"] = NowSeconds();
  return job;
}

Json CreateJob(ApiCall& call) {
  const Json job = JobFrom(call.Name(), call.request);
  // Clients send a request again when its reply is lost.
  if (std::optional<Json> known = call.Defined("job").Find(call.Name())) {
    known->update(Picked(job, "CreatedOn LastModifiedOn"));
    if (*known == job) return Picked(job, "Name");
    throw NamedError("IdempotentParameterMismatchException",
                     AlreadyExists("The job {} already exists, with other settings", call.Name()));
  }
  CreateTagged(call, "job", job);
  return Picked(job, "Name");
}

Json GetJob(ApiCall& call) { return {{"Job", call.Defined("job").Get(call.Name("JobName"))}}; }

Json UpdateJob(ApiCall& call) {
  const std::string name = call.Name("JobName");
  const Json old = call.Defined("job").Get(name);
  Json job = JobFrom(name, RequiredObject(call.request, "JobUpdate"));
  job["CreatedOn"] = old["CreatedOn"];
  call.Defined("job").Put(name, job);
  return {{"JobName", name}};
}

/// Its bookmark stays, so that a job that is made anew under the name repeats no rows.
Json DeleteJob(ApiCall& call) {
  const std::string name = call.Name("JobName");
  call.Defined("job").Delete(name);
  for (const RunRecord& run : call.queue().Live("job", name)) {
    if (run.phase == RunPhase::kWaiting) call.queue().Stop(run);
  }
  return {{"JobName", name}};
}

}  // namespace

Operations JobOperations() {
  Operations operations = {{"CreateJob", CreateJob},
                           {"GetJob", GetJob},
                           {"UpdateJob", UpdateJob},
                           {"DeleteJob", DeleteJob}};
  AddListings("Job", 1000, [](ApiCall& /*call*/, Json job) { return job; }, operations);
  return operations;
}

}  // namespace mastic
