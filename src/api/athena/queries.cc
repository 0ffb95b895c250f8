#include <thread>

#include "api/operations.h"
#include "base/hash.h"
#include "base/text.h"
#include "frame/value_printer.h"
#include "jobs/query_results.h"
#include "storage/uri.h"

namespace mastic {
namespace {

/// Has the form of a UUID. It follows from the token, so that a repeated request finds its query.
std::string QueryId(const std::string& token) {
  std::string id = fmt::format("{:016x}{:016x}", HashBytes(token, 1), HashBytes(token, 2));
  for (const size_t place : {8, 13, 18, 23}) id.insert(place, "-");
  return id;
}

std::string OutputFolder(ApiCall& call, const Json& group) {
  const Json& configuration = group["Configuration"];
  Json results = configuration.value("ResultConfiguration", Json::object());
  const bool is_enforced = configuration.value("EnforceWorkGroupConfiguration", false);
  Json asked = call.request.value("ResultConfiguration", Json::object());
  asked.update(is_enforced ? results : Json::object());
  results.update(asked);
  if (results.contains("EncryptionConfiguration") &&
      results["EncryptionConfiguration"].value("EncryptionOption", "") != "SSE_S3")
    throw Unsupported("Encrypting results with KMS is not supported")
        .Hint("Use the bucket's default encryption.");
  const std::string folder = results.value("OutputLocation", "");
  return NormalUri(folder.empty() ? call.workspace.settings.warehouse() + "/query-results"
                                  : folder);
}

Json StartQueryExecution(ApiCall& call) {
  constexpr size_t kLongestQuery = 262'144;
  const Json& request = call.request;
  const std::string sql = request.value("QueryString", "");
  if (sql.empty() || sql.size() > kLongestQuery)
    throw BadInput("QueryString must have 1 to {} characters", kLongestQuery);
  const Json group = LoadWorkGroup(call, request.value("WorkGroup", "primary"));
  if (group["State"] != "ENABLED")
    throw BadInput("The work group {} is disabled", group.value("Name", ""));
  const Json context =
      Picked(request.value("QueryExecutionContext", Json::object()), "Database Catalog");
  CheckMembers(context, "Database Catalog");
  CheckCatalogName(context.value("Catalog", "AwsDataCatalog"));

  const std::string id = QueryId(request.value("ClientRequestToken", RandomHex(32)));
  const auto [type, subtype] = StatementTypeOf(sql);
  const char* extension = IsAmong(subtype, "SELECT EXPLAIN") ? "csv" : "txt";
  Json execution = {{"QueryExecutionId", id},
                    {"Query", sql},
                    {"StatementType", type},
                    {"SubstatementType", subtype},
                    {"QueryExecutionContext", context},
                    {"WorkGroup", group["Name"]},
                    {"EngineVersion", group["Configuration"]["EngineVersion"]}};
  execution["ResultConfiguration"]["OutputLocation"] =
      fmt::format("{}/{}.{}", OutputFolder(call, group), id, extension);
  if (request.contains("ExecutionParameters"))
    execution["ExecutionParameters"] =
        request["ExecutionParameters"].get<std::vector<std::string>>();
  if (const std::optional<RunRecord> known = call.runs().Find(id)) {
    if (Json::parse(known->request)["Execution"] != execution)
      throw BadInput("The ClientRequestToken belongs to another query");
  } else {
    call.queue().StartQuery(id, group["Name"],
                            {{"Execution", execution}, {"Submitted", NowMicros()}});
  }
  return {{"QueryExecutionId", id}};
}

RunRecord LoadQuery(ApiCall& call, const std::string& id) {
  const std::optional<RunRecord> run = call.runs().Find(id);
  if (!run || run->kind != "workgroup") throw NotFound("There is no query {}", id);
  return *run;
}

std::string StateOf(const RunRecord& run) {
  if (run.is_live()) return run.phase == RunPhase::kWaiting ? "QUEUED" : "RUNNING";
  return run.state == "STOPPED" ? "CANCELLED" : run.state;
}

Json ExecutionOf(const RunRecord& run) {
  const Json request = Json::parse(run.request);
  const Json report = ParseRequest(run.report);
  const int64_t submitted = request["Submitted"];
  const int64_t started = run.stamp.started_micros;
  const int64_t ended = run.is_live() ? NowMicros() : std::max(started, run.ended_micros);
  Json execution = request["Execution"];
  execution["Statistics"] = {{"DataScannedInBytes", report.value("Scanned", int64_t{0})},
                             {"QueryQueueTimeInMillis", (started - submitted) / 1000},
                             {"EngineExecutionTimeInMillis", (ended - started) / 1000},
                             {"TotalExecutionTimeInMillis", (ended - submitted) / 1000}};
  Json& status = execution["Status"];
  status = {{"State", StateOf(run)}, {"SubmissionDateTime", EpochSeconds(submitted)}};
  if (!run.is_live()) status["CompletionDateTime"] = EpochSeconds(ended);
  if (const std::string reason = report.value("Remark", run.error); !reason.empty())
    status["StateChangeReason"] = reason;
  if (run.state == "FAILED") {
    const bool is_ours = report.value("IsSystemFault", true);
    status["AthenaError"] = {{"ErrorCategory", is_ours ? 1 : 2},
                             {"ErrorType", is_ours ? 401 : 1000},
                             {"Retryable", false},
                             {"ErrorMessage", run.error}};
  }
  return execution;
}

/// Clients sleep for a second or more between polls, and most queries take less, so a poll waits
/// for a young one.
Json GetQueryExecution(ApiCall& call) {
  const int64_t asked = NowMicros();
  while (true) {
    const RunRecord run = LoadQuery(call, call.Name("QueryExecutionId"));
    if (run.phase != RunPhase::kRunning ||
        NowMicros() > std::min(asked, run.stamp.started_micros) + kMicrosPerSecond)
      return {{"QueryExecution", ExecutionOf(run)}};
    call.Commit();
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
  }
}

Json BatchGetQueryExecution(ApiCall& call) {
  Json reply = {{"QueryExecutions", Json::array()},
                {"UnprocessedQueryExecutionIds", Json::array()}};
  for (const std::string id : RequiredList(call.request, "QueryExecutionIds", 50)) {
    try {
      reply["QueryExecutions"].push_back(ExecutionOf(LoadQuery(call, id)));
    } catch (const Error& error) {
      reply["UnprocessedQueryExecutionIds"].push_back({{"QueryExecutionId", id},
                                                       {"ErrorCode", "INVALID_INPUT"},
                                                       {"ErrorMessage", error.what()}});
    }
  }
  return reply;
}

Json ListQueryExecutions(ApiCall& call) {
  return RunsPage(call, "workgroup",
                  LoadWorkGroup(call, call.request.value("WorkGroup", "primary"))["Name"], 50,
                  "QueryExecutionIds", [](const RunRecord& run) { return run.stamp.id; });
}

Json StopQueryExecution(ApiCall& call) {
  call.queue().Stop(LoadQuery(call, call.Name("QueryExecutionId")));
  return Json::object();
}

RunRecord LoadAnswered(ApiCall& call) {
  RunRecord run = LoadQuery(call, call.Name("QueryExecutionId"));
  call.Commit();
  if (run.state != "SUCCEEDED")
    throw BadInput("The query has no result, as its state is {}. {}", StateOf(run), run.error);
  return run;
}

ResultPlace PlaceAsked(const ApiCall& call, const RunRecord& run) {
  const Json report = Json::parse(run.report);
  if (!report.contains("Version")) throw BadInput("The statement has no rows");
  const std::string token = call.request.value("NextToken", "");
  return {Json::parse(run.request)["Execution"]["ResultConfiguration"]["OutputLocation"],
          report["Version"], token.empty() ? 0 : ParseInteger(token).value_or(-1)};
}

Json GetResultFile(ApiCall& call) {
  const auto [bytes, next_offset] =
      ReadResultBytes(call.workspace.storage, PlaceAsked(call, LoadAnswered(call)));
  Buffer encoded;
  AppendBase64(bytes, encoded);
  Json reply = {{"Base64", encoded.view()}};
  if (next_offset > 0) reply["NextToken"] = std::to_string(next_offset);
  return reply;
}

Json GetQueryResults(ApiCall& call) {
  const RunRecord run = LoadAnswered(call);
  if (call.request.value("QueryResultType", "DATA_ROWS") != "DATA_ROWS")
    throw Unsupported("Manifests are not supported");
  const Json report = Json::parse(run.report);
  const Page asked(call.request, 1000);
  Json reply = {
      {"UpdateCount", report.value("UpdateCount", int64_t{0})},
      {"ResultSet",
       {{"Rows", Json::array()}, {"ResultSetMetadata", {{"ColumnInfo", report["Columns"]}}}}}};
  if (!report.contains("Version")) return reply;
  ResultPage page = ReadResultPage(call.workspace.storage, PlaceAsked(call, run), asked.size());
  for (auto& row : page.rows) {
    Json& data = reply["ResultSet"]["Rows"].emplace_back()["Data"];
    for (std::optional<std::string>& cell : row) {
      Json& datum = data.emplace_back(Json::object());
      if (cell) datum["VarCharValue"] = std::move(*cell);
    }
  }
  if (page.next_offset > 0) reply["NextToken"] = std::to_string(page.next_offset);
  return reply;
}

}  // namespace

Operations QueryOperations() {
  return {{"StartQueryExecution", StartQueryExecution},
          {"GetQueryExecution", GetQueryExecution},
          {"BatchGetQueryExecution", BatchGetQueryExecution},
          {"ListQueryExecutions", ListQueryExecutions},
          {"StopQueryExecution", StopQueryExecution},
          {"GetQueryResults", GetQueryResults}};
}

Operations ResultFileOperations() { return {{"GetResultFile", GetResultFile}}; }

}  // namespace mastic
