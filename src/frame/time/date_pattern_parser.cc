// Parsing by a pattern.

#include "base/error.h"
#include "base/text_cursor.h"
#include "frame/time/calendar.h"
#include "frame/time/date_pattern.h"

namespace mastic {
namespace {

using Part = DatePattern::Part;

/// What has been read of a text so far. -1 is what has not.
struct Reading {
  TextCursor text;
  int64_t year = 1970;
  int64_t month = -1;
  int64_t day = -1;
  int64_t day_of_year = -1;
  int64_t weekday = -1;
  int64_t hour = -1;
  int64_t hour_of_half = -1;
  int64_t half = -1;
  int64_t minute = 0;
  int64_t second = 0;
  int64_t micros = 0;
  const TimeZone* zone = nullptr;

  bool TakeWord(std::string_view word) {
    if (!EqualsIgnoringCase(text.rest().substr(0, word.size()), word)) return false;
    text.Skip(word.size());
    return true;
  }

  /// Reads a month's or weekday's name, whose numbers start at `first`.
  bool TakeName(std::string_view (*name_of)(int64_t), int64_t first, int64_t count,
                const Part& part, bool strict, int64_t& out) {
    for (out = first; out < first + count; ++out) {
      if (((part.count >= 4 || !strict) && TakeWord(name_of(out))) ||
          ((part.count < 4 || !strict) && TakeWord(name_of(out).substr(0, 3))))
        return true;
    }
    return false;
  }

  bool TakeOffset(const Part& part, bool strict) {
    const bool allows_z = !strict || part.letter == 'X' || (part.letter == 'Z' && part.count == 5);
    if (allows_z && TakeWord("Z")) return (zone = &TimeZone::Utc()) != nullptr;
    const int sign = text.TakeSign();
    const int64_t hours = text.TakeNumber(2, 2);
    const bool has_colon = part.count == 5 || (part.letter != 'Z' && part.count == 3);
    if (text.Take(":") != has_colon && strict) return false;
    const int64_t minutes =
        text.TakeNumber(!strict || (part.count == 1 && part.letter != 'Z') ? 0 : 2, 2);
    if (sign == 0 || hours < 0 || minutes < 0 || minutes > 59 || hours * 60 + minutes > 18 * 60)
      return false;
    zone = hours + minutes == 0 ? &TimeZone::Utc()
                                : &TimeZone::OfOffset(sign * (hours * 3600 + minutes * 60));
    return true;
  }

  bool TakeZoneName() {
    const std::string_view rest = text.rest();
    const auto end = std::ranges::find_if_not(rest, [](char c) {
      return IsLetter(c) || IsDigit(c) ||
             std::string_view("/_+-:").find(c) != std::string_view::npos;
    });
    const std::string_view name(rest.begin(), end);
    text.Skip(name.size());
    // As text, these stand for their regions, whatever the season.
    const size_t us = name.size() == 3 && (name.ends_with("DT") || name.ends_with("ST"))
                          ? std::string_view("ECMP").find(name[0])
                          : 4;
    static constexpr std::array kRegions = {"America/New_York", "America/Chicago", "America/Denver",
                                            "America/Los_Angeles"};
    zone = TimeZone::Find(us < 4 ? kRegions.at(us) : name == "CEST" ? "CET" : name);
    return zone != nullptr;
  }

  bool TakeNumber(const Part& part, DatePattern::Style style) {
    const bool strict = style == DatePattern::kSpark;
    const bool fixed =
        part.count > 1 && part.letter != 'S' && !(part.letter == 'D' && part.count == 2);
    const auto available = strict && fixed ? 0 : std::ssize(TextCursor(text).TakeDigits(18));
    int64_t width = available - part.reserved_digits;
    if (part.letter == 'S' && (strict || style == DatePattern::kJoda))
      width = std::min<int64_t>(strict ? width : available, strict ? part.count : 9);
    if ((strict && fixed) ||
        (!strict && part.reserved_digits > 0 && (fixed || style == DatePattern::kLegacy)))
      width = part.count;
    if (width < 1 || part.never_matches) return false;
    const int64_t number = text.TakeNumber(width, width);
    if (number < 0) return false;
    switch (part.letter) {
      case 'y':
        year = part.count <= 2 && width == 2 && (part.count == 2 || style == DatePattern::kLegacy)
                   ? FullYear(number, style)
                   : number;
        return true;
      case 'M': month = number; return true;
      case 'd': day = number; return true;
      case 'D': day_of_year = number; return true;
      case 'H': hour = number; return number < 24;
      case 'k': hour = number % 24; return number >= 1 && number <= 24;
      case 'h': hour_of_half = number % 12; return number >= 1 && number <= 12;
      case 'K': hour_of_half = number; return number < 12;
      case 'm': minute = number; return number < 60;
      case 's': second = number; return number < 60;
      case 'S':
        micros = number;
        for (int64_t digits = style == DatePattern::kLegacy ? 3 : width; digits != 6;
             digits += digits < 6 ? 1 : -1)
          micros = digits < 6 ? std::min(micros, kMicrosPerSecond) * 10 : micros / 10;
        return micros < kMicrosPerSecond;
      default:
        throw Unsupported("The letter {} of date patterns is not supported for parsing",
                          part.letter);
    }
  }

  static int64_t FullYear(int64_t two_digits, DatePattern::Style style) {
    if (style == DatePattern::kSpark) return 2000 + two_digits;
    const int64_t first =
        style == DatePattern::kMySql ? 1970 : CivilOf(DayOf(NowMicros())).year - 80;
    return first + FloorModulo(two_digits - first, 100);
  }

  bool Take(const Part& part, DatePattern::Style style) {
    const bool strict = style == DatePattern::kSpark;
    if (part.letter == 0) return text.Take(part.text) || TakeWord(part.text);
    while (style == DatePattern::kLegacy && text.Take(" ")) continue;
    if (IsNumeric(part)) return TakeNumber(part, style);
    switch (part.letter) {
      case 'M': return TakeName(MonthName, 1, 12, part, strict, month);
      case 'a': return (half = TakeWord("AM") ? 0 : TakeWord("PM") ? 1 : -1) >= 0;
      case 'G': return TakeWord("AD");
      case 'V':
      case 'z': return TakeZoneName();
      case 'X':
      case 'x':
      case 'Z': return TakeOffset(part, strict);
      default:
        if (part.letter == 'E' && !strict)
          return TakeName(WeekdayName, 0, 7, part, strict, weekday);
        throw BadInput("Spark does not allow the letter {} of date patterns for parsing",
                       part.letter);
    }
  }

  std::optional<WallTime> Resolve() const {
    std::optional<int64_t> days = CheckedDays({year, month < 0 ? 1 : month, day < 0 ? 1 : day});
    if (days && day_of_year >= 0) {
      days = DaysOf({year, 1, 1}) + day_of_year - 1;
      const CivilDate date = CivilOf(*days);
      if (date.year != year || (month >= 0 && date.month != month) || (day >= 0 && date.day != day))
        return std::nullopt;
    }
    if (!days || (hour >= 0 && half >= 0 && hour / 12 != half)) return std::nullopt;
    const int64_t hours =
        hour >= 0 ? hour : std::max<int64_t>(hour_of_half, 0) + (half == 1 ? 12 : 0);
    const auto local =
        MicrosOf(*days, (hours * 3600 + minute * 60 + second) * kMicrosPerSecond + micros);
    return local ? std::optional(WallTime{*local, zone}) : std::nullopt;
  }
};

}  // namespace

std::optional<WallTime> DatePattern::Parse(std::string_view text) const {
  Reading reading{TextCursor(text)};
  // How things stood when each open optional part began.
  std::vector<Reading> before;
  for (size_t i = 0; i < parts_.size(); ++i) {
    if (parts_[i].letter == '[') {
      before.push_back(reading);
    } else if (parts_[i].letter == ']') {
      before.pop_back();
    } else if (!reading.Take(parts_[i], style_)) {
      if (before.empty()) return std::nullopt;
      reading = before.back();
      before.pop_back();
      for (int depth = 1; depth > 0;) {
        const char letter = parts_[++i].letter;
        depth += (letter == '[' ? 1 : 0) - (letter == ']' ? 1 : 0);
      }
    }
  }
  return reading.text.done() || style_ == kLegacy ? reading.Resolve() : std::nullopt;
}

}  // namespace mastic
