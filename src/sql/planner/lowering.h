#pragma once

#include "sql/duckdb/query_engine.h"
#include "sql/planner/planner.h"

namespace mastic {

/// DuckDB's SQL for the plan, with the frames that it reads and the terms that it hands back to
/// us. Nothing that a user wrote is in it but numbers and quoted texts.
EngineQuery Lower(const Planning& planning, const PlanPtr& plan, const ColumnSet& needed);

}  // namespace mastic
