#pragma once

#include <optional>
#include <string>
#include <vector>

#include "expr/syntax.h"

// The Data Quality Definition Language.

namespace mastic {

struct RuleOperand {
  enum Form { kValue, kNull, kEmpty, kWhitespace };

  Form form = kValue;
  /// A duration is its seconds.
  ExprPtr value;
};

/// What a metric or a value must be.
struct RuleCondition {
  /// A comparison's symbol, "between", "in" or "matches". "!=" is a negated "=".
  std::string operation;
  bool is_negated = false;
  std::vector<RuleOperand> operands;
};

struct Rule {
  /// As the user wrote it.
  std::string text;
  Place place;
  /// Such as "IsComplete"; or "and" or "or", with `parts`.
  std::string type;
  std::vector<Rule> parts;
  Names parameters;
  std::optional<RuleCondition> condition;
  std::optional<RuleCondition> threshold;
  /// Spark SQL that chooses the rows to check, or "".
  std::string where;
};

/// Reads "Rules = [...]". Faults are kSyntax errors that give their place.
std::vector<Rule> ParseRuleset(std::string text);

}  // namespace mastic
