#pragma once

#include "engine/derived/derived_source.h"
#include "sql/context.h"
#include "sql/quality/dqdl.h"

namespace mastic {

/// The frames that rules may name, beside the one that is called "primary".
using NamedFrames = std::map<std::string, FramePtr>;

/// A row for each rule: Rule, Outcome, FailureReason and EvaluatedMetrics. One query computes the
/// metrics of all rules on the one frame, and it runs now.
FramePtr RuleOutcomes(SqlContext& context, const FramePtr& frame, const NamedFrames& others,
                      const std::vector<Rule>& rules);

/// The frame's rows, each with the rules that it passes, those that it fails, those that do not
/// judge rows, and its result.
FramePtr RowOutcomes(SqlContext& context, const FramePtr& frame, const NamedFrames& others,
                     const std::vector<Rule>& rules);

}  // namespace mastic
