#pragma once

#include <optional>

#include "eval/term.h"

// Which types convert to which without being asked.

namespace mastic {

/// How far a value must be converted to serve as an argument of type `to`: 0 for not at all.
/// Nothing if it cannot.
std::optional<int> CoercionCost(const Field& from, const Field& to, Dialect dialect);

/// The type that holds values of both, as in a union or CASE. In Spark a string holds most other
/// plain types, unless `promotes_strings` is off.
std::optional<Field> CommonType(const Field& left, const Field& right, Dialect dialect,
                                bool promotes_strings = true);

/// The type in which the two are compared.
std::optional<Field> ComparisonType(const Term& left, const Term& right, Dialect dialect);

/// The decimal that holds any value of an integer or decimal type.
Field DecimalFor(const Field& type, Dialect dialect);
/// The same, but Spark gives a literal just the digits that it has.
Field DecimalFor(const Term& term, Dialect dialect);

inline bool IsDateOrTimestamp(Kind kind) { return kind == Kind::kDate || IsTimestamp(kind); }
inline bool IsExact(Kind kind) { return IsInteger(kind) || kind == Kind::kDecimal; }

}  // namespace mastic
