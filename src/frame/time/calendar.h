#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "base/clock.h"

// The Gregorian calendar, extended to all years. Days count from 1970-01-01.

namespace mastic {

inline constexpr int64_t kMicrosPerMinute = 60 * kMicrosPerSecond;
inline constexpr int64_t kMicrosPerHour = 60 * kMicrosPerMinute;

inline int64_t FloorModulo(int64_t value, int64_t divisor) {
  const int64_t rest = value % divisor;
  return rest < 0 ? rest + divisor : rest;
}

struct CivilDate {
  int64_t year;
  int64_t month;
  int64_t day;
};

inline int64_t DaysInMonth(int64_t year, int64_t month) {
  if (month != 2) return 30 + ((month + month / 8) & 1);
  return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28;
}

// Both directions count years from March, which puts the leap day last, in cycles of 400 years.
inline constexpr int64_t kDaysPerCycle = 146'097;
inline constexpr int64_t kDaysFromMarchOfYearZero = 719'468;

inline int64_t DaysOf(CivilDate date) {
  const int64_t year = date.year - (date.month <= 2 ? 1 : 0);
  const int64_t in_cycle = FloorModulo(year, 400);
  const int64_t in_year = (153 * ((date.month + 9) % 12) + 2) / 5 + date.day - 1;
  return FloorDivide(year, 400) * kDaysPerCycle + in_cycle * 365 + in_cycle / 4 - in_cycle / 100 +
         in_year - kDaysFromMarchOfYearZero;
}

inline CivilDate CivilOf(int64_t days) {
  days += kDaysFromMarchOfYearZero;
  const auto quarter_days = static_cast<uint32_t>(FloorModulo(days, kDaysPerCycle) * 4 + 3);
  const uint32_t in_century = quarter_days % kDaysPerCycle | 3;
  const uint32_t in_year = in_century % 1461 / 4;
  const uint32_t from_march = (5 * in_year + 2) / 153;
  const int64_t year = FloorDivide(days, kDaysPerCycle) * 400 + quarter_days / kDaysPerCycle * 100 +
                       in_century / 1461;
  return {year + (from_march >= 10 ? 1 : 0), (from_march + 2) % 12 + 1,
          in_year - (153 * from_march + 2) / 5 + 1};
}

/// Nothing if there is no such date, or it is out of a date column's range.
inline std::optional<int32_t> CheckedDays(CivilDate date) {
  constexpr int64_t kLastYear = 5'000'000;
  if (date.year < -kLastYear || date.year > kLastYear || date.month < 1 || date.month > 12 ||
      date.day < 1 || date.day > DaysInMonth(date.year, date.month))
    return std::nullopt;
  return static_cast<int32_t>(DaysOf(date));
}

inline int64_t DayOf(int64_t micros) { return FloorDivide(micros, kMicrosPerDay); }
inline int64_t TimeOfDay(int64_t micros) { return FloorModulo(micros, kMicrosPerDay); }

/// Nothing if a timestamp cannot hold it.
inline std::optional<int64_t> MicrosOf(int64_t days, int64_t time_of_day) {
  const __int128 micros = static_cast<__int128>(days) * kMicrosPerDay + time_of_day;
  return micros == static_cast<int64_t>(micros) ? std::optional(static_cast<int64_t>(micros))
                                                : std::nullopt;
}

/// Monday is 0.
inline int64_t Weekday(int64_t days) { return FloorModulo(days + 3, 7); }
inline int64_t DayOfYear(int64_t days) { return days - DaysOf({CivilOf(days).year, 1, 1}) + 1; }

/// A week belongs to the year of its Thursday.
inline int64_t IsoWeekYear(int64_t days) { return CivilOf(days - Weekday(days) + 3).year; }
inline int64_t IsoWeek(int64_t days) { return (DayOfYear(days - Weekday(days) + 3) + 6) / 7; }

/// Ends on the month's last day if it has no such day.
inline int64_t AddMonths(int64_t days, int64_t months) {
  const CivilDate date = CivilOf(days);
  const int64_t count = date.year * 12 + date.month - 1 + months;
  const int64_t year = FloorDivide(count, 12);
  const int64_t month = FloorModulo(count, 12) + 1;
  return DaysOf({year, month, std::min(date.day, DaysInMonth(year, month))});
}

}  // namespace mastic
