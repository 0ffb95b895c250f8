#pragma once

#include <string>

#include "base/clock.h"
#include "base/tally.h"
#include "frame/column.h"

// What the readers of binary formats do alike to the values that they decode.

namespace mastic {

/// Throws unless every string in the column, or below it, is UTF-8.
void RequireUtf8(const Column& column);

void CountCutTimes(const std::string& column, int64_t count, Tally& tally);

inline int64_t CutNanoseconds(int64_t nanos, const std::string& column, Tally& tally) {
  if (nanos % 1000 != 0) CountCutTimes(column, 1, tally);
  return FloorDivide(nanos, 1000);
}

}  // namespace mastic
