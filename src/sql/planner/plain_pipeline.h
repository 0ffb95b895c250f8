// A pipeline that only picks, renames and casts columns, as reads and writes of tables do, can be
// sent to an executor. Spark itself computes all other expressions there.

#pragma once

#include "sql/planner/pipeline.h"

namespace mastic {

/// Empty unless the pipeline is plain.
Recipe RecipeOf(const Pipeline& pipeline, const Terms& columns, const Field& schema);
TransformPtr RemakeQueryStep(const Recipe& recipe);

}  // namespace mastic
