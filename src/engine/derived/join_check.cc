#include "engine/derived/join_check.h"

#include <map>
#include <set>

#include "engine/derived/derived_source.h"

namespace mastic {
namespace {

void CheckInputsOf(const DerivedSource& join) {
  std::set<std::set<std::string>> sides;
  std::map<std::string, Source*> bookmarked;
  for (const FramePtr& input : join.inputs()) {
    std::set<std::string> contexts;
    for (Source* leaf : input->source().Leaves()) {
      if (leaf->job() == nullptr) continue;
      contexts.insert(leaf->context());
      bookmarked[leaf->context()] = leaf;
    }
    if (!contexts.empty()) sides.insert(std::move(contexts));
  }
  if (sides.size() < 2) return;
  for (const auto& [context, leaf] : bookmarked) {
    if (leaf->job()->ledger.Intakes(context).empty()) continue;
    throw BadInput(
        "Both sides of a join are bookmarked, so new rows would not meet those of {} that "
        "earlier runs read",
        leaf->name())
        .Hint(
            "Take the transformation_ctx off the source that is looked up. Or, if rows that belong "
            "together always arrive together, run with --bookmarked-joins allow.");
  }
}

}  // namespace

void CheckBookmarkedJoins(Source& source) {
  std::set<Source*> seen = {&source};
  for (std::vector<Source*> waiting = {&source}; !waiting.empty();) {
    const auto* derived = dynamic_cast<const DerivedSource*>(waiting.back());
    waiting.pop_back();
    if (derived == nullptr) continue;
    if (derived->matches_inputs()) CheckInputsOf(*derived);
    for (const FramePtr& input : derived->inputs()) {
      if (seen.insert(&input->source()).second) waiting.push_back(&input->source());
    }
  }
}

}  // namespace mastic
