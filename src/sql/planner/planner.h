#pragma once

#include "engine/derived/derived_source.h"
#include "sql/plan.h"

// From a resolved plan to a frame. Steps that work batch by batch join the pipeline of the frame
// that they read; DuckDB runs the others, between such pipelines.

namespace mastic {

class QueryEngine;

/// Moves filters down to the tables, and fills in the time at which the query starts.
PlanPtr PushFilters(const PlanPtr& plan, int64_t now);

/// Every plan's rows have an order: a table's own, a sort's, or else one that follows from those
/// and the keys. This makes it hold where it matters: for limits, numbering, functions such as
/// first and, if `in_order`, for the result. Sorts that matter to nothing are dropped.
PlanPtr SettleOrder(const PlanPtr& plan, bool in_order);

/// Whether the user has asked for the order that the rows have.
bool IsSorted(const Plan& plan);

/// The plan with a column of the name of each row's file, or "" where rows have none.
std::pair<PlanPtr, TermPtr> WithFileName(const PlanPtr& plan);

/// What one run of a query shares.
struct Planning {
  Session& session;
  std::shared_ptr<QueryEngine> engine;
  int64_t now;
};

/// The rows of a plan that has been through PushFilters and SettleOrder, as `columns` of `schema`.
FramePtr PlanFrame(const Planning& planning, const PlanPtr& plan, const Terms& columns,
                   const Field& schema);

/// The schema in which frames carry these columns from step to step.
Field CarriedSchema(const ColumnSet& columns);
Terms CarriedColumns(const ColumnSet& columns);

}  // namespace mastic
