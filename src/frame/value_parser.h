#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "frame/field.h"

namespace mastic {

// Each function reads the whole text, allowing blanks around it, and gives nothing if it cannot.

/// true or false, t or f, yes or no, y or n, 1 or 0, in any case.
std::optional<bool> ParseBoolean(std::string_view text);
std::optional<double> ParseDouble(std::string_view text);
std::optional<float> ParseFloat(std::string_view text);

/// Passes over line breaks.
std::optional<std::string> ParseBase64(std::string_view text);

enum class Rounding { kHalfUp, kTowardZero };
/// A number such as -1.25 or 3e4, times 10^scale. Past 38 digits it gives ±10^38.
std::optional<Int128> ParseDecimal(std::string_view text, int scale, Rounding rounding);
Int128 PowerOfTen(int exponent);

/// yyyy-MM-dd, then optionally " " or "T", HH:mm[:ss[.f]] and a zone; UTC if it has none.
std::optional<int64_t> ParseTimestamp(std::string_view text);
/// The day that a text of the same form begins with.
std::optional<int32_t> ParseDate(std::string_view text);

}  // namespace mastic
