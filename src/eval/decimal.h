#pragma once

#include <optional>

#include "frame/field.h"

// Decimals as unscaled integers. Results are nothing where they pass 38 digits.

namespace mastic {

enum class RoundTo { kHalfUp, kHalfEven, kFloor, kCeiling, kZero };

/// `divisor` is positive.
Int128 DivideRounding(Int128 value, Int128 divisor, RoundTo mode);

std::optional<Int128> Rescale(Int128 value, int from_scale, int to_scale,
                              RoundTo mode = RoundTo::kHalfUp);

/// Nothing unless it has at most `precision` digits.
std::optional<Int128> WithinDigits(std::optional<Int128> value, int precision);

struct Decimal {
  Int128 unscaled;
  int scale;
};

/// `operation` is one of + - * / %. The result has `scale`, rounded half up. A divisor is not 0.
std::optional<Int128> Calculate(char operation, Decimal left, Decimal right, int scale);

double ToDouble(Decimal value);

/// The number times 10^places, rounded; but only if that is so far from a tie that the error of the
/// product cannot matter.
std::optional<int64_t> NearestIfClear(double value, int places);
/// Rounds the number's shortest decimal digits, as Java's BigDecimal does.
double RoundDouble(double value, int places, RoundTo mode);

}  // namespace mastic
