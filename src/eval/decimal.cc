#include "eval/decimal.h"

#include <arrow/util/basic_decimal.h>

#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include "base/text.h"
#include "frame/value_parser.h"
#include "frame/value_printer.h"

namespace mastic {
namespace {

using Wide = arrow::BasicDecimal256;

Wide Widen(Int128 value) {
  return Wide(
      arrow::BasicDecimal128(static_cast<int64_t>(value >> 64), static_cast<uint64_t>(value)));
}

/// Nothing if it passes 76 digits.
std::optional<Wide> ScaledUp(Int128 value, int digits) {
  const int room = 2 * kMaxDecimalDigits - digits;
  if (room < kMaxDecimalDigits && !WithinDigits(value, std::max(room, 0))) return std::nullopt;
  return value == 0 ? Wide(0) : Widen(value) * Wide::GetScaleMultiplier(digits);
}

std::optional<Int128> RoundedQuotient(const Wide& value, const Wide& divisor) {
  Wide quotient;
  Wide rest;
  value.Divide(divisor, &quotient, &rest);
  if (Wide::Abs(rest) * Wide(2) >= Wide::Abs(divisor))
    quotient += Wide(value.Sign() * divisor.Sign());
  if (!quotient.FitsInPrecision(kMaxDecimalDigits)) return std::nullopt;
  const auto words = quotient.little_endian_array();
  return static_cast<Int128>(static_cast<unsigned __int128>(words[1]) << 64 | words[0]);
}

std::optional<Int128> CalculateWide(char operation, Decimal left, Decimal right, int scale) {
  if (operation == '/') {
    const int shift = scale + right.scale - left.scale;
    const auto dividend = ScaledUp(left.unscaled, std::max(shift, 0));
    return dividend ? RoundedQuotient(*dividend, *ScaledUp(right.unscaled, std::max(-shift, 0)))
                    : std::nullopt;
  }
  const int exact_scale =
      operation == '*' ? left.scale + right.scale : std::max(left.scale, right.scale);
  Wide exact = Widen(left.unscaled) * Widen(right.unscaled);
  if (operation != '*') {
    const Wide first = *ScaledUp(left.unscaled, exact_scale - left.scale);
    const Wide second = *ScaledUp(right.unscaled, exact_scale - right.scale);
    exact = first + (operation == '+' ? second : -second);
    Wide unused;
    if (operation == '%') first.Divide(second, &unused, &exact);
  }
  return RoundedQuotient(exact, Wide::GetScaleMultiplier(exact_scale - scale));
}

}  // namespace

Int128 DivideRounding(Int128 value, Int128 divisor, RoundTo mode) {
  const bool small =
      value == static_cast<int64_t>(value) && divisor == static_cast<int64_t>(divisor);
  const Int128 quotient =
      small ? static_cast<int64_t>(value) / static_cast<int64_t>(divisor) : value / divisor;
  const Int128 rest = value < 0 ? quotient * divisor - value : value - quotient * divisor;
  bool away = false;
  switch (mode) {
    case RoundTo::kHalfUp: away = rest >= divisor - rest; break;
    case RoundTo::kHalfEven:
      away = rest > divisor - rest || (rest == divisor - rest && (quotient & 1) != 0);
      break;
    case RoundTo::kFloor: away = rest != 0 && value < 0; break;
    case RoundTo::kCeiling: away = rest != 0 && value > 0; break;
    case RoundTo::kZero: break;
  }
  return away ? quotient + (value < 0 ? -1 : 1) : quotient;
}

std::optional<Int128> WithinDigits(std::optional<Int128> value, int precision) {
  const Int128 limit = PowerOfTen(precision);
  return value && *value < limit && *value > -limit ? value : std::nullopt;
}

std::optional<Int128> Rescale(Int128 value, int from_scale, int to_scale, RoundTo mode) {
  const int64_t shift = int64_t{to_scale} - from_scale;
  if (shift == 0 || value == 0) return value;
  if (shift < -kMaxDecimalDigits) return DivideRounding(value < 0 ? -1 : 1, 10, mode);
  if (shift < 0) return DivideRounding(value, PowerOfTen(static_cast<int>(-shift)), mode);
  if (shift > kMaxDecimalDigits ||
      __builtin_mul_overflow(value, PowerOfTen(static_cast<int>(shift)), &value))
    return std::nullopt;
  return WithinDigits(value, kMaxDecimalDigits);
}

std::optional<Int128> Calculate(char operation, Decimal left, Decimal right, int scale) {
  Int128 exact = 0;
  if (operation == '*') {
    if (!__builtin_mul_overflow(left.unscaled, right.unscaled, &exact)) {
      if (left.scale + right.scale - scale <= kMaxDecimalDigits)
        return Rescale(exact, left.scale + right.scale, scale);
    }
  } else if (operation == '/') {
    const auto dividend = scale + right.scale >= left.scale
                              ? Rescale(left.unscaled, left.scale, scale + right.scale)
                              : std::nullopt;
    const int sign = right.unscaled < 0 ? -1 : 1;
    if (dividend) return DivideRounding(*dividend * sign, right.unscaled * sign, RoundTo::kHalfUp);
  } else {
    const int exact_scale = std::max(left.scale, right.scale);
    const auto first = Rescale(left.unscaled, left.scale, exact_scale);
    const auto second = Rescale(right.unscaled, right.scale, exact_scale);
    if (first && second && operation == '%') return Rescale(*first % *second, exact_scale, scale);
    if (first && second &&
        !__builtin_add_overflow(*first, operation == '+' ? *second : -*second, &exact))
      return Rescale(exact, exact_scale, scale);
  }
  return CalculateWide(operation, left, right, scale);
}

double ToDouble(Decimal value) {
  // Both are exact, so the quotient rounds correctly.
  constexpr int64_t kExact = int64_t{1} << 53;
  if (value.unscaled < kExact && value.unscaled > -kExact && value.scale <= 18)
    return static_cast<double>(static_cast<int64_t>(value.unscaled)) /
           static_cast<double>(static_cast<int64_t>(PowerOfTen(value.scale)));
  std::array<char, kMaxPrintedBytes> text{};
  return *ParseDouble({text.data(), PrintDecimal(value.unscaled, value.scale, text.data())});
}

std::optional<int64_t> NearestIfClear(double value, int places) {
  if (places < 0 || places > 15) return std::nullopt;
  const double scaled = value * static_cast<double>(static_cast<int64_t>(PowerOfTen(places)));
  if (!(std::abs(scaled) < 1e12)) return std::nullopt;
  const auto nearest = static_cast<int64_t>(scaled + std::copysign(0.5, scaled));
  return std::abs(scaled - static_cast<double>(nearest)) < 0.499 ? std::optional(nearest)
                                                                 : std::nullopt;
}

double RoundDouble(double value, int places, RoundTo mode) {
  if (!std::isfinite(value)) return value;
  if (mode <= RoundTo::kHalfEven) {
    if (const auto nearest = NearestIfClear(value, places))
      return static_cast<double>(*nearest) /
             static_cast<double>(static_cast<int64_t>(PowerOfTen(places)));
  }
  std::array<char, kMaxPrintedBytes> text{};
  const char* end =
      std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific).ptr;
  const std::string_view digits(text.data(), std::string_view(text.data(), end).find('e'));
  constexpr int kScale = 17;
  const char* exponent = digits.data() + digits.size() + 1;
  const int scale = kScale - *ParseInteger({exponent + (*exponent == '+'), end});
  if (places >= scale) return value + 0.0;
  places = std::max(places, -400);
  const Int128 rounded =
      *Rescale(*ParseDecimal(digits, kScale, Rounding::kTowardZero), scale, places, mode);
  return *ParseDouble(std::to_string(static_cast<int64_t>(rounded)) + "e" +
                      std::to_string(-places));
}

}  // namespace mastic
