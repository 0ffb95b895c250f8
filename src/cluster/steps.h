#pragma once

#include "transforms/transform.h"

namespace mastic {

/// Null for a step that the bindings make.
TransformPtr RemakeStep(const Recipe& recipe);

}  // namespace mastic
