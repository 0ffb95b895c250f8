// Mastic's own operations on the graph of a visual job.

#include "api/operations.h"
#include "jobs/preview.h"
#include "studio/script.h"

namespace mastic {
namespace {

const Json& NodesOf(const ApiCall& call) {
  return RequiredObject(call.request, "CodeGenConfigurationNodes");
}

Json GetScript(ApiCall& call) {
  const GeneratedScript script = GenerateScript(NodesOf(call));
  return {{"Script", script.text}, {"NodeErrors", script.faults}};
}

Json GetPreview(ApiCall& call) {
  const GeneratedScript script = GeneratePreviewScript(NodesOf(call), call.Name("NodeId"));
  const int64_t rows = BoundedInteger(call.request, "SampleRows", 1000, 1, 100'000);
  Json reply = script.faults.empty() ? PreviewScript(call.workspace, script.text, rows)
                                     : Json{{"Frames", Json::array()}};
  reply["NodeErrors"] = script.faults;
  return reply;
}

}  // namespace

Operations VisualJobOperations() { return {{"GetScript", GetScript}, {"GetPreview", GetPreview}}; }

}  // namespace mastic
