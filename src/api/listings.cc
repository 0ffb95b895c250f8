#include <algorithm>

#include "api/operations.h"
#include "base/text.h"

namespace mastic {

void AddListings(const std::string& noun, int64_t most,
                 const std::function<Json(ApiCall&, Json)>& present, Operations& operations) {
  const std::string kind = Lower(noun);
  const auto list = [=](ApiCall& call, bool names_only) {
    const Json wanted_tags = call.request.value("Tags", Json::object());
    Page page(call.request, most);
    Definitions definitions = call.Defined(kind);
    definitions.Visit(page.after(), [&](const std::string& name, Json document) {
      const Json tags = wanted_tags.empty() ? Json() : definitions.Tags(name);
      for (const auto& [key, value] : wanted_tags.items()) {
        if (!tags.contains(key) || tags[key] != value) return true;
      }
      document = present(call, std::move(document));
      return document.is_null() || page.Add(name, names_only ? Json(name) : std::move(document));
    });
    return page.Reply((noun + (names_only ? "Names" : "s")).c_str());
  };
  operations["Get" + noun + "s"] = [=](ApiCall& call) { return list(call, false); };
  operations["List" + noun + "s"] = [=](ApiCall& call) { return list(call, true); };
  operations["BatchGet" + noun + "s"] = [=](ApiCall& call) {
    Json reply = {{noun + "s", Json::array()}, {noun + "sNotFound", Json::array()}};
    for (const std::string name : RequiredList(call.request, (noun + "Names").c_str(), 100)) {
      const std::optional<Json> document = call.Defined(kind).Find(name);
      document ? reply[noun + "s"].push_back(present(call, *document))
               : reply[noun + "sNotFound"].push_back(name);
    }
    return reply;
  };
}

void CreateTagged(ApiCall& call, const std::string& kind, const Json& document) {
  call.Defined(kind).Create(document["Name"], document);
  call.Defined(kind).SetTags(document["Name"], call.request.value("Tags", Json::object()));
}

Json RunsPage(ApiCall& call, const std::string& kind, const std::string& owner, int64_t most,
              const char* member, const std::function<Json(const RunRecord&)>& present) {
  Page page(call.request, most);
  for (const RunRecord& run : call.runs().List(kind, owner, static_cast<int64_t>(page.size()) + 1,
                                               ParseInteger(page.after()).value_or(kNoEnd)))
    page.Add(std::to_string(run.sequence), present(run));
  return page.Reply(member);
}

}  // namespace mastic
