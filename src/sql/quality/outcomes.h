#pragma once

#include "engine/derived/derived_source.h"
#include "sql/context.h"
#include "sql/quality/dqdl.h"

namespace mastic {

/// A row for each rule: Rule, Outcome, FailureReason and EvaluatedMetrics. One query computes the
/// metrics of all rules but CustomSql, and it runs now.
FramePtr RuleOutcomes(SqlContext& context, const FramePtr& frame, const std::vector<Rule>& rules);

/// The frame's rows, each with the rules that it passes, those that it fails, those that do not
/// judge rows, and its result.
FramePtr RowOutcomes(SqlContext& context, const FramePtr& frame, const std::vector<Rule>& rules);

}  // namespace mastic
