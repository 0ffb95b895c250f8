#pragma once

#include "eval/term.h"

namespace mastic {

/// For each row, bytes that compare as SQL compares the values: nulls first, also inside others,
/// NaN last, and -0.0 as 0.0. The keys of nulls are not null themselves.
Column SortKeysOf(const Column& values);
/// Appends one row's, for a sort in the given direction. No key is the start of another.
void AppendSortKey(const Column& values, int64_t row, bool descending, bool nulls_first, Buffer& out);

/// A term that is equal and ordered as `value` is, and is not nested.
TermPtr Comparable(const TermPtr& value);

}  // namespace mastic
