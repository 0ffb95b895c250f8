#pragma once

#include <bit>
#include <cmath>
#include <limits>

#include "eval/term.h"

namespace mastic {

/// For each row, bytes that compare as SQL compares the values: nulls first, also inside others,
/// NaN last, and -0.0 as 0.0. The keys of nulls are not null themselves.
Column SortKeysOf(const Column& values);
/// For values of up to 64 bits, an integer that sorts as the value does.
inline bool HasSortNumbers(Kind kind) { return ValueWidth(kind) > 0 && kind != Kind::kDecimal; }
inline int64_t SortNumber(const Column& values, int64_t row) {
  if (!IsFloating(values.kind)) return values.Integer(row);
  const double value = values.Floating(row);
  const auto bits = std::bit_cast<int64_t>(value + 0.0);
  constexpr int64_t kMost = std::numeric_limits<int64_t>::max();
  return std::isnan(value) ? kMost : bits < 0 ? bits ^ kMost : bits;
}
/// Appends one row's, for a sort in the given direction. No key is the start of another.
void AppendSortKey(const Column& values, int64_t row, bool descending, bool nulls_first,
                   Buffer& out);

/// A term that is equal and ordered as `value` is, and is not nested.
TermPtr Comparable(const TermPtr& value);

}  // namespace mastic
