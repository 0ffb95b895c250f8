// The table of steps that executors can make. A step that is not here runs on the driver.

#include "cluster/steps.h"

#include "base/packing.h"
#include "engine/derived/relationalize.h"
#include "sql/planner/plain_pipeline.h"
#include "transforms/shared_names.h"

namespace mastic {
namespace {

template <auto kMake>
TransformPtr By(const Recipe& recipe) {
  return Follow(recipe, kMake);
}

}  // namespace

TransformPtr RemakeStep(const Recipe& recipe) {
  static const std::map<std::string, TransformPtr (*)(const Recipe&)> kMakers = {
      {"ApplyMapping", By<MakeApplyMapping>},
      {"Conform", By<MakeConform>},
      {"DropFields", By<MakeDropFields>},
      {"DynamoUnwrap", By<MakeDynamoUnwrap>},
      {"HashRecords", By<MakeHashRecords>},
      {"NameSharing", By<MakeNameSharing>},
      {"PresenceFlags", By<MakePresenceFlags>},
      {"Query", RemakeQueryStep},
      {"RenameField", By<MakeRenameField>},
      {"ResolveChoice", By<MakeResolveChoice>},
      {"SelectFields", By<MakeSelectFields>},
      {"SplitRows", By<MakeSplitRows>},
      {"TableStep", By<MakeTableStep>},
      {"Threshold", By<MakeThreshold>},
      {"Unbox", By<MakeUnbox>},
      {"Unnest", By<MakeUnnest>}};
  const auto maker = kMakers.find(recipe.maker);
  return maker == kMakers.end() ? nullptr : maker->second(recipe);
}

}  // namespace mastic
