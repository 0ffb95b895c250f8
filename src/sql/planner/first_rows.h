#pragma once

#include "sql/planner/planner.h"

namespace mastic {

/// If the plan keeps just the rows that row_number() puts first in their partitions, a streamed
/// plan of them that gives the `needed` columns; else null. It must use no outer query's columns.
PlanPtr FirstRowsPlan(const Planning& planning, const Plan& plan, const ColumnSet& needed);

}  // namespace mastic
