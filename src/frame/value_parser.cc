#include "frame/value_parser.h"

#include <arrow/util/base64.h>
#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "base/clock.h"
#include "base/text_cursor.h"

namespace mastic {
namespace {

template <typename T>
std::optional<T> ParseFloating(std::string_view text) {
  text = Trim(text);
  T value = 0;
  const char* end = text.data() + text.size();
  const auto result = fast_float::from_chars(
      text.data(), end, value,
      fast_float::chars_format::general | fast_float::chars_format::allow_leading_plus);
  if (result.ec == std::errc::invalid_argument || result.ptr != end) return std::nullopt;
  return value;
}

std::optional<int64_t> TakeDays(TextCursor& text) {
  const int64_t year = text.TakeNumber(4, 4);
  const int64_t month = text.Take("-") ? text.TakeNumber(1, 2) : -1;
  const int64_t day = text.Take("-") ? text.TakeNumber(1, 2) : -1;
  const auto date =
      std::chrono::year(static_cast<int>(year)) / static_cast<int>(month) / static_cast<int>(day);
  if (year < 0 || !date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count();
}

/// What follows the date, as microseconds from that day's start in UTC.
std::optional<int64_t> TakeTime(TextCursor& text) {
  if (text.done()) return 0;
  if (!text.Take(" ") && !text.Take("T")) return std::nullopt;
  const int64_t hour = text.TakeNumber(1, 2);
  const int64_t minute = text.Take(":") ? text.TakeNumber(1, 2) : -1;
  const int64_t second = text.Take(":") ? text.TakeNumber(1, 2) : 0;
  if (std::min({hour, minute, second}) < 0 || hour > 23 || minute > 59 || second > 59)
    return std::nullopt;
  int64_t seconds = hour * 3600 + minute * 60 + second;
  int64_t micros = 0;
  if (text.Take(".")) {
    const std::string_view digits = text.TakeDigits();
    for (size_t i = 0; i < 6; ++i) micros = micros * 10 + (i < digits.size() ? digits[i] - '0' : 0);
  }
  text.Take(" ");
  if (!text.Take("Z") && !text.Take("UTC")) text.Take("GMT");
  if (const int sign = text.TakeSign(); sign != 0) {
    const int64_t zone_hours = text.TakeNumber(1, 2);
    text.Take(":");
    const int64_t zone_minutes = text.TakeNumber(0, 2);
    if (zone_hours < 0 || zone_hours > 18 || zone_minutes > 59) return std::nullopt;
    seconds -= sign * (zone_hours * 3600 + zone_minutes * 60);
  }
  if (!text.done()) return std::nullopt;
  return seconds * kMicrosPerSecond + micros;
}

}  // namespace

std::optional<bool> ParseBoolean(std::string_view text) {
  const std::string word = Lower(Trim(text));
  if (word == "true" || word == "t" || word == "yes" || word == "y" || word == "1") return true;
  if (word == "false" || word == "f" || word == "no" || word == "n" || word == "0") return false;
  return std::nullopt;
}

std::optional<double> ParseDouble(std::string_view text) { return ParseFloating<double>(text); }
std::optional<float> ParseFloat(std::string_view text) { return ParseFloating<float>(text); }

std::optional<std::string> ParseBase64(std::string_view text) {
  std::string digits(Trim(text));
  std::erase_if(digits, [](char c) { return c == '\r' || c == '\n'; });
  digits.resize((digits.size() + 3) / 4 * 4, '=');
  auto bytes = arrow::util::base64_decode(digits);
  return bytes.ok() ? std::optional(bytes.MoveValueUnsafe()) : std::nullopt;
}

Int128 PowerOfTen(int exponent) {
  static constexpr auto kPowers = [] {
    std::array<Int128, kMaxDecimalDigits + 1> powers{1};
    for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
    return powers;
  }();
  return kPowers[exponent];
}

std::optional<Int128> ParseDecimal(std::string_view text, int scale, Rounding rounding) {
  TextCursor cursor(Trim(text));
  const int sign = cursor.TakeSign() < 0 ? -1 : 1;
  const std::string_view whole = cursor.TakeDigits();
  const std::string_view fraction = cursor.Take(".") ? cursor.TakeDigits() : "";
  int64_t kept_digits = std::ssize(whole) + scale;
  if (cursor.Take("e") || cursor.Take("E")) {
    const int exponent_sign = cursor.TakeSign() < 0 ? -1 : 1;
    const int64_t exponent = cursor.TakeNumber(1, 4);
    if (exponent < 0) return std::nullopt;
    kept_digits += exponent_sign * exponent;
  }
  if (!cursor.done() || (whole.empty() && fraction.empty())) return std::nullopt;
  const auto digit = [&](size_t i) {
    if (i < whole.size()) return whole[i] - '0';
    return i - whole.size() < fraction.size() ? fraction[i - whole.size()] - '0' : 0;
  };
  Int128 value = 0;
  for (int64_t i = 0; i < kept_digits; ++i) {
    if (value >= PowerOfTen(kMaxDecimalDigits - 1)) return sign * PowerOfTen(kMaxDecimalDigits);
    value = value * 10 + digit(i);
  }
  if (rounding == Rounding::kHalfUp && kept_digits >= 0 && digit(kept_digits) >= 5) ++value;
  return sign * value;
}

std::optional<int64_t> ParseTimestamp(std::string_view text) {
  TextCursor cursor(Trim(text));
  const auto days = TakeDays(cursor);
  const auto time = TakeTime(cursor);
  if (!days || !time) return std::nullopt;
  return *days * kMicrosPerDay + *time;
}

std::optional<int32_t> ParseDate(std::string_view text) {
  TextCursor cursor(Trim(text));
  const auto days = TakeDays(cursor);
  if (!days || !TakeTime(cursor)) return std::nullopt;
  return static_cast<int32_t>(*days);
}

}  // namespace mastic
