#include "frame/time/sql_time.h"

#include <array>

#include "base/text_cursor.h"
#include "frame/time/calendar.h"
#include "frame/value_printer.h"

namespace mastic {
namespace {

/// Sets `whole` if the day was given.
std::optional<int32_t> TakeDate(TextCursor& text, bool& whole) {
  const int sign = text.TakeSign() < 0 ? -1 : 1;
  const int64_t year = text.TakeNumber(4, 7);
  const bool has_month = text.Take("-");
  const int64_t month = has_month ? text.TakeNumber(1, 2) : 1;
  whole = has_month && text.Take("-");
  const int64_t day = whole ? text.TakeNumber(1, 2) : 1;
  return year < 0 ? std::nullopt : CheckedDays({sign * year, month, day});
}

/// Sets `whole` if the seconds were given.
std::optional<int64_t> TakeClock(TextCursor& text, bool& whole) {
  const int64_t hour = text.TakeNumber(1, 2);
  const bool has_minute = text.Take(":");
  const int64_t minute = has_minute ? text.TakeNumber(1, 2) : 0;
  whole = has_minute && text.Take(":");
  const int64_t second = whole ? text.TakeNumber(1, 2) : 0;
  if (std::min({hour, minute, second}) < 0 || hour > 23 || minute > 59 || second > 59)
    return std::nullopt;
  int64_t micros = 0;
  if (whole && text.Take(".")) {
    const std::string_view digits = text.TakeDigits();
    for (size_t i = 0; i < 6; ++i) micros = micros * 10 + (i < digits.size() ? digits[i] - '0' : 0);
  }
  return (hour * 3600 + minute * 60 + second) * kMicrosPerSecond + micros;
}

std::string_view TrimControls(std::string_view text) {
  const auto blank = [](unsigned char c) { return c <= ' ' || c == 0x7F; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace

std::optional<int32_t> ParseSqlDate(std::string_view text) {
  TextCursor cursor(TrimControls(text));
  bool whole = false;
  const auto days = TakeDate(cursor, whole);
  return cursor.done() || (whole && (cursor.Take(" ") || cursor.Take("T"))) ? days : std::nullopt;
}

std::optional<WallTime> ParseSqlTimestamp(std::string_view text, bool zone_anywhere) {
  text = TrimControls(text);
  TextCursor cursor(text);
  const bool time_alone = cursor.Take("T") || text.substr(0, 3).find(':') != std::string_view::npos;
  bool whole = false;
  const std::optional<int64_t> days = time_alone ? std::optional(DayOf(NowMicros()))
                                                 : std::optional<int64_t>(TakeDate(cursor, whole));
  if (!days) return std::nullopt;
  std::optional<int64_t> time = 0;
  const bool separated = whole && (cursor.Take(" ") || cursor.Take("T"));
  whole = false;
  if (time_alone || (separated && !(zone_anywhere && !cursor.done() && !IsDigit(cursor.rest()[0]))))
    time = TakeClock(cursor, whole);
  const auto local = time ? MicrosOf(*days, *time) : std::nullopt;
  if (!local) return std::nullopt;
  if (cursor.done()) return WallTime{*local};
  const TimeZone* zone = whole || zone_anywhere ? TimeZone::Find(Trim(cursor.rest())) : nullptr;
  return zone != nullptr ? std::optional(WallTime{*local, zone}) : std::nullopt;
}

void AppendPadded(int64_t value, int width, std::string& out) {
  if (width == 2 && value >= 0 && value < 100) {
    out += static_cast<char>('0' + value / 10);
    out += static_cast<char>('0' + value % 10);
    return;
  }
  if (value < 0) out += '-';
  std::array<char, kMaxPrintedBytes> digits;  // NOLINT(*-member-init): filled at once.
  const auto size = PrintInteger(std::abs(value), digits.data()) - digits.data();
  if (size < width) out.append(width - size, '0');
  out.append(digits.data(), size);
}

void AppendSqlDate(int64_t days, std::string& out) {
  const CivilDate date = CivilOf(days);
  if (date.year > 9999) out += '+';
  AppendPadded(date.year, 4, out);
  AppendPadded(date.month, 2, out += '-');
  AppendPadded(date.day, 2, out += '-');
}

void AppendSqlTimestamp(int64_t local, int digits, std::string& out) {
  AppendSqlDate(DayOf(local), out);
  const int64_t seconds = TimeOfDay(local) / kMicrosPerSecond;
  AppendPadded(seconds / 3600, 2, out += ' ');
  AppendPadded(seconds / 60 % 60, 2, out += ':');
  AppendPadded(seconds % 60, 2, out += ':');
  int64_t fraction = FloorModulo(local, kMicrosPerSecond);
  int shown = 6;
  for (; shown > digits && fraction % 10 == 0; --shown) fraction /= 10;
  if (shown > 0) AppendPadded(fraction, shown, out += '.');
}

}  // namespace mastic
