#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "base/buffer.h"
#include "base/text.h"
#include "frame/field.h"

// Reading the commonest spellings of numbers quickly. The text must lie in a Buffer.

namespace mastic {

/// Adds the first eight digits at `at`, or fewer, to the end of `value`, and says how many there
/// were. It has no branch on that.
inline size_t AddDigits(const char* at, size_t most, uint64_t& value) {
  static constexpr std::array<uint64_t, 9> kPowers = {
      1, 10, 100, 1000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000};
  uint64_t digits = Load<uint64_t>(at) ^ 0x3030303030303030;
  const uint64_t others = ((digits + 0x7676767676767676) | digits) & 0x8080808080808080;
  const size_t count = std::min<size_t>(std::countr_zero(others) / 8, most);
  digits = digits << (32 - count * 4) << (32 - count * 4);
  digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
  digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF;
  value = value * kPowers[count] + ((digits * 10'000 + (digits >> 32)) & 0xFFFFFFFF);
  return count;
}

/// Adds the digits at `at` to the end of `value`, which wraps past 19 of them, and returns their
/// end.
inline const char* ReadDigits(const char* at, uint64_t& value) {
  do at += AddDigits(at, 8, value);
  while (IsDigit(*at));
  return at;
}

/// The same for at most 16 digits, which stop at `end`.
inline const char* ReadDigits(const char* at, const char* end, uint64_t& value) {
  const size_t count = AddDigits(at, end - at, value);
  at += count;
  return count == 8 && at < end ? at + AddDigits(at, end - at, value) : at;
}

/// Up to 15 digits and such a power of ten are both exact, so the quotient rounds correctly.
inline double ExactDouble(bool negative, uint64_t digits, size_t places) {
  static constexpr std::array kPowers = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                         1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  const double size = static_cast<double>(static_cast<int64_t>(digits)) / kPowers[places];
  return std::bit_cast<double>(std::bit_cast<uint64_t>(size) | uint64_t{negative} << 63);
}

// Each of these is false for any other spelling, which may yet be a value.

inline bool ReadPlain(std::string_view text, int64_t& value) {
  const bool negative = text.starts_with('-');
  const char* first = text.data() + (negative ? 1 : 0);
  uint64_t digits = 0;
  const char* end = ReadDigits(first, text.data() + text.size(), digits);
  value = static_cast<int64_t>(negative ? 0 - digits : digits);
  return end > first && end == text.data() + text.size();
}

inline bool ReadPlain(std::string_view text, int32_t& value) {
  int64_t wide = 0;
  const bool is_plain = ReadPlain(text, wide);
  value = static_cast<int32_t>(wide);
  return is_plain && value == wide;
}

inline bool ReadPlain(std::string_view text, double& value) {
  constexpr size_t kMostBytes = 15;
  if (text.size() > kMostBytes) return false;
  const bool negative = text.starts_with('-');
  const char* first = text.data() + (negative ? 1 : 0);
  const char* end = text.data() + text.size();
  uint64_t digits = 0;
  const char* point = ReadDigits(first, end, digits);
  const char* fraction = point < end && *point == '.' ? point + 1 : point;
  const char* last = ReadDigits(fraction, end, digits);
  value = ExactDouble(negative, digits, last - fraction);
  return point > first && last == end;
}

inline bool ReadPlain(std::string_view text, bool& value) {
  const auto word = Load<uint32_t>(text.data());
  value = text.size() == 4;
  // One test for both, since which of them comes is often random.
  return (static_cast<int>(value && word == Load<uint32_t>("true")) |
          static_cast<int>(text.size() == 5 && word == Load<uint32_t>("fals") && text[4] == 'e')) !=
         0;
}

/// Calls `use` with a value of the type that ReadPlain() has for `kind`. False if it has none.
template <typename Use>
bool WithPlainType(Kind kind, Use use) {
  switch (kind) {
    case Kind::kBoolean: return use(false);
    case Kind::kInt: return use(int32_t{0});
    case Kind::kLong: return use(int64_t{0});
    case Kind::kDouble: return use(0.0);
    default: return false;
  }
}

}  // namespace mastic
