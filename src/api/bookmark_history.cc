// Mastic's own operations on a bookmark: what each run read, and what the next would.

#include <algorithm>
#include <ranges>

#include "api/operations.h"
#include "base/text.h"
#include "jobs/bookmark_upkeep.h"

namespace mastic {
namespace {

/// The page of `items` that the request asks for.
template <typename Items, typename Present>
Json PageOf(const ApiCall& call, const Items& items, const char* member, Present present) {
  Page page(call.request, 1000);
  for (auto at = static_cast<size_t>(ParseInteger(page.after()).value_or(0)); at < items.size();
       ++at) {
    if (!page.Add(std::to_string(at + 1), present(items[at]))) break;
  }
  return page.Reply(member);
}

Json ListBookmarkCommits(ApiCall& call) {
  const BookmarkUpkeep bookmark(call.workspace, call.Name("JobName"));
  const auto present = [&](const CommitHistory& commit) {
    Json inputs = Json::array();
    for (const StoredIntake& intake : commit.intakes) {
      Json& input = inputs.emplace_back(Json{{"Id", intake.id},
                                             {"Context", intake.context},
                                             {"Read", bookmark.IntakeText(intake)},
                                             {"HasFiles", intake.cursor.empty()}});
      if (intake.rows >= 0) input["Rows"] = intake.rows;
    }
    return Json{{"RunId", commit.run.id},
                {"StartedOn", EpochSeconds(commit.run.started_micros)},
                {"Inputs", std::move(inputs)}};
  };
  const std::vector<CommitHistory> history = bookmark.History();
  Json reply = PageOf(call, std::views::reverse(history), "Commits", present);
  reply["OpenWrites"] = bookmark.UnfinishedWrites();
  return reply;
}

Json ListBookmarkFiles(ApiCall& call) {
  const BookmarkUpkeep bookmark(call.workspace, call.Name("JobName"));
  const int64_t id = call.request.at("InputId");
  if (std::ranges::count(bookmark.ledger().Intakes(""), id, &StoredIntake::id) == 0)
    throw NotFound("The bookmark has no input {}", id);
  return PageOf(call, bookmark.ledger().ObjectsOf(id), "Files", [](const ObjectIntake& taken) {
    return Json{{"Uri", taken.object.uri}, {"Read", RangesText(taken)}};
  });
}

Json ListUnreadInput(ApiCall& call) {
  std::vector<std::pair<std::string, std::string>> inputs;
  for (auto& [context, lines] :
       BookmarkUpkeep(call.workspace, call.Name("JobName")).Unread(std::nullopt)) {
    for (std::string& line : lines) inputs.emplace_back(context, std::move(line));
  }
  Json reply = PageOf(call, inputs, "Inputs", [](const auto& input) {
    return Json{{"Context", input.first}, {"Input", input.second}};
  });
  reply["Count"] = inputs.size();
  return reply;
}

}  // namespace

Operations BookmarkHistoryOperations() {
  return {{"ListBookmarkCommits", ListBookmarkCommits},
          {"ListBookmarkFiles", ListBookmarkFiles},
          {"ListUnreadInput", ListUnreadInput}};
}

}  // namespace mastic
