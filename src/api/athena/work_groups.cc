#include <re2/re2.h>

#include "api/operations.h"
#include "base/text.h"
#include "storage/uri.h"

namespace mastic {
namespace {

constexpr const char* kKind = "workgroup";

Json NewGroup(const std::string& name, double created) {
  return {{"Name", name},
          {"State", "ENABLED"},
          {"CreationTime", created},
          {"Configuration",
           {{"EnforceWorkGroupConfiguration", false},
            {"ResultConfiguration", Json::object()},
            {"EngineVersion",
             {{"SelectedEngineVersion", "AUTO"},
              {"EffectiveEngineVersion", "Athena engine version 3"}}}}}};
}

void CheckWorkGroup(const Json& group) {
  CheckMembers(group, "Description");
  const Json& configuration = group["Configuration"];
  if (!IsAmong(group.value("State", ""), "ENABLED DISABLED"))
    throw BadInput("State must be ENABLED or DISABLED");
  if (configuration.contains("BytesScannedCutoffPerQuery"))
    throw Unsupported("BytesScannedCutoffPerQuery is not supported");
  if (const Json& results = RequiredObject(configuration, "ResultConfiguration");
      results.contains("OutputLocation"))
    NormalUri(results["OutputLocation"].get<std::string>());
}

Json TagsFrom(const Json& list) {
  Json tags = Json::object();
  for (const Json& tag : list) tags[RequiredName(tag, "Key")] = tag.value("Value", "");
  return tags;
}

Json CreateWorkGroup(ApiCall& call) {
  if (call.Name() == "primary") throw AlreadyExists("The work group primary already exists");
  Json group = NewGroup(call.Name(), NowSeconds());
  group["Configuration"]["EnforceWorkGroupConfiguration"] = true;
  group.update(Picked(call.request, "Description Configuration"), /*merge_objects=*/true);
  CheckWorkGroup(group);
  call.Defined(kKind).Create(call.Name(), group);
  call.Defined(kKind).SetTags(call.Name(), TagsFrom(call.request.value("Tags", Json::array())));
  return Json::object();
}

Json GetWorkGroup(ApiCall& call) {
  return {{"WorkGroup", LoadWorkGroup(call, call.Name("WorkGroup"))}};
}

/// Athena's updates are spelt like the settings, or as <Setting>Updates and Remove<Setting>.
void ApplyUpdates(const Json& updates, Json& settings) {
  for (const auto& [name, value] : updates.items()) {
    if (name.starts_with("Remove")) {
      if (value == true) settings.erase(name.substr(6));
    } else if (name.ends_with("Updates")) {
      ApplyUpdates(value, *settings.emplace(name.substr(0, name.size() - 7), Json::object()).first);
    } else {
      settings.update({{name, value}}, /*merge_objects=*/true);
    }
  }
}

Json UpdateWorkGroup(ApiCall& call) {
  Json group = LoadWorkGroup(call, call.Name("WorkGroup"));
  ApplyUpdates(Picked(call.request, "Description State ConfigurationUpdates"), group);
  CheckWorkGroup(group);
  call.Defined(kKind).Put(group["Name"], group);
  return Json::object();
}

Json DeleteWorkGroup(ApiCall& call) {
  const std::string name = call.Name("WorkGroup");
  if (name == "primary") throw BadInput("The work group primary cannot be deleted");
  call.Defined(kKind).Delete(name);
  return Json::object();
}

Json ListWorkGroups(ApiCall& call) {
  std::map<std::string, Json> groups = {{"primary", LoadWorkGroup(call, "primary")}};
  call.Defined(kKind).Visit("", [&](const std::string& name, Json group) {
    groups[name] = std::move(group);
    return true;
  });
  Page page(call.request, 50);
  for (auto at = groups.upper_bound(page.after()); at != groups.end(); ++at)
    page.Add(at->first, Picked(at->second, "Name State Description CreationTime"));
  return page.Reply("WorkGroups");
}

std::string TaggedGroup(ApiCall& call) {
  const std::string arn = call.request.value("ResourceARN", "");
  std::string name;
  if (!RE2::FullMatch(arn, "arn:[^:]+:athena:[^:]*:[^:]*:workgroup/(.+)", &name))
    throw BadInput("{} is not the ARN of a work group", Excerpt(arn));
  LoadWorkGroup(call, name);
  return name;
}

Json ListTagsForResource(ApiCall& call) {
  const std::string name = TaggedGroup(call);
  const Json tags =
      call.Defined(kKind).Find(name) ? call.Defined(kKind).Tags(name) : Json::object();
  Json list = Json::array();
  for (const auto& [key, value] : tags.items()) list.push_back({{"Key", key}, {"Value", value}});
  return {{"Tags", list}};
}

Json ChangeTags(ApiCall& call) {
  const std::string name = TaggedGroup(call);
  call.Defined(kKind).Put(name, LoadWorkGroup(call, name));
  Json tags = call.Defined(kKind).Tags(name);
  tags.update(TagsFrom(call.request.value("Tags", Json::array())));
  for (const std::string key : call.request.value("TagKeys", Json::array())) tags.erase(key);
  call.Defined(kKind).SetTags(name, tags);
  return Json::object();
}

}  // namespace

Json LoadWorkGroup(ApiCall& call, const std::string& name) {
  if (std::optional<Json> group = call.Defined(kKind).Find(name)) return std::move(*group);
  // Terraform knows a missing one by these words.
  if (name != "primary") throw NotFound("WorkGroup {} is not found", name);
  return NewGroup(name, 0);
}

Operations WorkGroupOperations() {
  return {{"CreateWorkGroup", CreateWorkGroup}, {"GetWorkGroup", GetWorkGroup},
          {"UpdateWorkGroup", UpdateWorkGroup}, {"DeleteWorkGroup", DeleteWorkGroup},
          {"ListWorkGroups", ListWorkGroups},   {"ListTagsForResource", ListTagsForResource},
          {"TagResource", ChangeTags},          {"UntagResource", ChangeTags}};
}

}  // namespace mastic
