#pragma once

#include "sql/quality/dqdl.h"
#include "sql/resolver/resolver.h"

namespace mastic {

/// What a rule that has no parts comes to.
struct Check {
  /// Such as "Column.id.Completeness".
  std::string metric_name;
  /// Whether a row meets the rule, if it judges rows. It may hold windows.
  ExprPtr row_test;
  /// Whether the rule looks at a row.
  ExprPtr in_scope;
  /// Gives the metric, as an aggregate, from a column that holds `row_test`.
  std::function<ExprPtr(const ExprPtr& passes)> metric;
  /// What the metric must be.
  RuleCondition wanted;
  /// If set, the rule fails for this reason, and has nothing else.
  std::string failure;
};

/// Throws unless the rule and its parts are of types that we have, with what those need.
void RequireKnown(const Rule& rule);

/// `resolver` knows the frames by their names, and `input` as "primary".
Check CheckOf(const Resolver& resolver, const Relation& input, const Rule& rule);

/// Never null. A null value meets only a condition that names NULL, or that is negated.
ExprPtr Meets(const ExprPtr& value, const RuleCondition& condition);

/// Spark SQL in which each `?` stands for the next of `arguments`.
ExprPtr Filled(const std::string& sql, const Exprs& arguments);

}  // namespace mastic
