#include <re2/re2.h>

#include "api/operations.h"
#include "base/text.h"

namespace mastic {
namespace {

/// Any region and account may stand in an ARN.
Json OnTags(const std::string& operation, ApiCall& call) {
  static const RE2 kArn(
      "arn:[^:]+:glue:[^:]*:[^:]*:(job|crawler|trigger|database|connection)/(.+)");
  const std::string arn = call.request.value("ResourceArn", "");
  std::string kind;
  std::string name;
  if (!RE2::FullMatch(arn, kArn, &kind, &name))
    throw BadInput("{} is not the ARN of a job, crawler, trigger, database or connection",
                   Excerpt(arn));
  if (call.workspace.catalog->remote() && IsAmong(kind, "database connection"))
    return call.workspace.catalog->Call(operation, call.request);
  if (kind == "database") name = Lower(name);
  Json tags = call.Defined(kind).Tags(name);
  if (operation == "GetTags") return {{"Tags", tags}};
  if (operation == "TagResource") {
    tags.update(RequiredObject(call.request, "TagsToAdd"));
  } else {
    for (const std::string key : RequiredList(call.request, "TagsToRemove", 50)) tags.erase(key);
  }
  call.Defined(kind).SetTags(name, tags);
  return Json::object();
}

}  // namespace

Operations TagOperations() {
  Operations operations;
  for (const char* name : {"GetTags", "TagResource", "UntagResource"})
    operations[name] = std::bind_front(OnTags, name);
  return operations;
}

}  // namespace mastic
