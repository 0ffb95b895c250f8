#include "api/api.h"

#include <algorithm>

#include "api/operations.h"
#include "base/text.h"

namespace mastic {
namespace {

Operations Joined(std::initializer_list<Operations> groups) {
  Operations all;
  for (const Operations& group : groups) all.insert(group.begin(), group.end());
  return all;
}

const Operations& OperationsOf(std::string_view service) {
  static const std::map<std::string_view, Operations> kServices = {
      {"glue", Joined({JobOperations(), JobRunOperations(), CrawlerOperations(),
                       ClassifierOperations(), TriggerOperations(), TagOperations()})},
      {"athena", Joined({QueryOperations(), WorkGroupOperations(), MetadataOperations()})},
      {"logs", LogOperations()},
      {"mastic",
       Joined({VisualJobOperations(), ScriptFileOperations(), RunReportOperations(),
               BookmarkHistoryOperations(), TableInputOperations(), ResultFileOperations()})}};
  if (!kServices.contains(service))
    throw Unsupported("The service {} is not supported", service)
        .Hint("There are glue, athena, logs and mastic.");
  return kServices.at(service);
}

std::string Run(Workspace& workspace, std::string_view service, const std::string& operation,
                std::string_view text) {
  const auto found = OperationsOf(service).find(operation);
  if (found == OperationsOf(service).end()) {
    if (service == "glue") return workspace.catalog->CallWithText(operation, text);
    throw Unsupported("The operation {} of {} is not supported", operation, service);
  }
  if (workspace.settings.is_preview()) RefuseInPreview(operation);
  const Json request = ParseRequest(text);
  AdvanceRuns(workspace);
  ApiCall call(workspace, request, OnlyReads(operation) ? Transaction::kRead : Transaction::kWrite);
  const Json reply = found->second(call);
  call.Commit();
  if (!OnlyReads(operation)) AdvanceRuns(workspace);
  return JsonText(reply);
}

ApiReply FailureIn(std::string_view service, const Error& error) {
  std::string type = GlueErrorType(error);
  const bool is_internal = type == "InternalServiceException";
  if (service == "athena" &&
      !IsAmong(type, "MetadataException TooManyRequestsException ResourceNotFoundException"))
    type = is_internal ? "InternalServerException" : "InvalidRequestException";
  if (service == "logs" && !is_internal)
    type = error.kind() == ErrorKind::kNotFound ? "ResourceNotFoundException"
                                                : "InvalidParameterException";
  return ApiReply::Failure(is_internal ? 500 : 400, type, error.what());
}

}  // namespace

ApiReply ApiReply::Failure(int status, const std::string& type, const std::string& message) {
  return {status, JsonText({{"__type", type}, {"Message", message}})};
}

ApiReply CallApi(Workspace& workspace, std::string_view service, const std::string& operation,
                 std::string_view request) {
  try {
    return {.body = Run(workspace, service, operation, request)};
  } catch (const Error& error) {
    return FailureIn(service, error);
  } catch (const Json::exception& error) {
    const std::string_view text = error.what();
    return FailureIn(service, BadInput("A member of the request is missing or of the wrong type:{}",
                                       text.substr(text.find(']') + 1)));
  } catch (const std::exception& error) {
    return FailureIn(service, IoError("{}", error.what()));
  }
}

std::vector<std::string> ApiOperations(std::string_view service) {
  std::vector<std::string> names;
  if (service == "glue") names = CatalogOperationNames();
  for (const auto& [name, run] : OperationsOf(service)) names.push_back(name);
  std::ranges::sort(names);
  return names;
}

}  // namespace mastic
