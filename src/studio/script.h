#pragma once

#include <map>
#include <string>

#include "base/json.h"

namespace mastic {

struct GeneratedScript {
  /// Leaves out each node that has a fault, and all that follow it.
  std::string text;
  /// What is wrong, by the node's ID.
  std::map<std::string, std::string> faults;
};

/// Whether a Job's script comes from its nodes. Some tools give a visual job only its script.
bool RunsFromGraph(const Json& job);

/// The script, in Glue Studio's shape, of a job's CodeGenConfigurationNodes.
GeneratedScript GenerateScript(const Json& nodes);

/// The same, which throws the first fault with its node's name.
std::string WholeScript(const Json& nodes);

/// A script of just what one node needs, which hands its result, or a target's input, to
/// mastic.preview.
GeneratedScript GeneratePreviewScript(const Json& nodes, const std::string& node_id);

}  // namespace mastic
