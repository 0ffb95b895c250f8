// Reading a pattern, and printing by it.

#include "frame/time/date_pattern.h"

#include <array>
#include <map>
#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "frame/time/calendar.h"

namespace mastic {
namespace {

using Part = DatePattern::Part;

Error BadPattern(std::string_view pattern, std::string_view why) {
  return BadInput("The date pattern {} is not valid: {}", Excerpt(pattern), why);
}

/// How often Spark lets a letter repeat, or 0.
int MostRepeats(char letter) {
  static const std::map<char, int> kMost = {
      {'G', 4}, {'y', 6}, {'D', 3}, {'M', 4}, {'L', 4}, {'d', 2}, {'Q', 4}, {'q', 4},
      {'E', 4}, {'F', 1}, {'a', 1}, {'h', 2}, {'K', 2}, {'k', 2}, {'H', 2}, {'m', 2},
      {'s', 2}, {'S', 9}, {'V', 2}, {'z', 3}, {'X', 5}, {'x', 5}, {'Z', 5}};
  return kMost.contains(letter) ? kMost.at(letter) : 0;
}

void AppendOffset(const Part& part, int64_t offset, std::string& out) {
  const bool as_z = part.letter == 'X' || (part.letter == 'Z' && part.count == 5);
  if (offset == 0 && as_z) {
    out += 'Z';
  } else if (part.letter == 'Z' && part.count == 4) {
    out += "GMT" + (offset == 0 ? "" : OffsetText(offset));
  } else if (part.letter != 'Z' && part.count == 1 && offset % kMicrosPerHour == 0) {
    out += OffsetText(offset).substr(0, 3);
  } else {
    out +=
        OffsetText(offset, part.count == 5 || (part.letter != 'Z' && part.count == 3) ? ":" : "");
  }
}

int64_t NumberOf(char letter, int64_t local, const CivilDate& date) {
  const int64_t days = DayOf(local);
  const int64_t seconds = TimeOfDay(local) / kMicrosPerSecond;
  switch (letter) {
    case 'y': return date.year;
    case 'M': return date.month;
    case 'd': return date.day;
    case 'H': return seconds / 3600;
    case 'm': return seconds / 60 % 60;
    case 's': return seconds % 60;
    case 'h': return (seconds / 3600 + 11) % 12 + 1;
    case 'K': return seconds / 3600 % 12;
    case 'k': return (seconds / 3600 + 23) % 24 + 1;
    case 'D': return DayOfYear(days);
    case 'Q': return (date.month + 2) / 3;
    case 'F': return (date.day - 1) % 7 + 1;
    case 'w': return IsoWeek(days);
    case 'Y': return IsoWeekYear(days);
    default: return Weekday(days) + 1;
  }
}

}  // namespace

std::string_view MonthName(int64_t month) {
  static constexpr std::array kNames = {"January",   "February", "March",    "April",
                                        "May",       "June",     "July",     "August",
                                        "September", "October",  "November", "December"};
  return kNames.at(month - 1);
}

std::string_view WeekdayName(int64_t weekday) {
  static constexpr std::array kNames = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                        "Friday", "Saturday", "Sunday"};
  return kNames.at(weekday);
}

bool IsNumeric(const Part& part) {
  switch (part.letter) {
    case 'M':
    case 'Q': return part.count <= 2;
    case 'y':
    case 'd':
    case 'H':
    case 'm':
    case 's':
    case 'S':
    case 'h':
    case 'K':
    case 'k':
    case 'D':
    case 'F':
    case 'w':
    case 'Y':
    case 'u': return true;
    default: return false;
  }
}

DatePattern::DatePattern(std::string_view pattern, Style style) : style_(style), pattern_(pattern) {
  style == kMySql ? ReadPercents(pattern) : ReadLetters(pattern);
  int digits = 0;
  bool meets_fraction = false;
  for (Part& part : std::views::reverse(parts_)) {
    part.reserved_digits = digits;
    // In Spark a fraction's width varies, so a year that runs on into one takes too many digits.
    meets_fraction = IsNumeric(part) && (meets_fraction || part.letter == 'S');
    part.never_matches = style == kSpark && meets_fraction && part.letter == 'y' && part.count != 2;
    digits = IsNumeric(part) ? digits + part.count : 0;
  }
}

void DatePattern::AddText(char c) {
  if (parts_.empty() || parts_.back().letter != 0) parts_.emplace_back();
  parts_.back().text += c;
}

void DatePattern::ReadLetters(std::string_view pattern) {
  bool quoted = false;
  int open = 0;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const char c = pattern[at];
    if (pattern.substr(at).starts_with("''")) {
      AddText(pattern[at++]);
    } else if (c == '\'') {
      quoted = !quoted;
    } else if (!quoted && style_ == kSpark && (c == '[' || c == ']')) {
      if ((open += c == '[' ? 1 : -1) < 0) throw BadPattern(pattern, "a ] has no [");
      parts_.push_back({c});
    } else if (quoted || !IsLetter(c)) {
      AddText(c);
    } else {
      const size_t end = std::min(pattern.find_first_not_of(c, at), pattern.size());
      AddLetter(c, static_cast<int>(std::min<size_t>(end - at, 99)), pattern);
      at = end - 1;
    }
  }
  if (quoted) throw BadPattern(pattern, "a quote is never closed");
  parts_.insert(parts_.end(), open, {']'});
}

void DatePattern::AddLetter(char letter, int count, std::string_view pattern) {
  const char written = letter;
  if (style_ == kJoda) {
    if (const size_t at = std::string_view("Yxe").find(letter); at != std::string_view::npos)
      letter = "yYu"[at];
    if (letter == 'Z' && count > 1)
      return parts_.push_back(count == 2 ? Part{'x', 3} : Part{'V', 2});
  }
  const bool counts_weeks = std::string_view(style_ == kJoda     ? "wYu"
                                             : style_ == kLegacy ? "u"
                                                                 : "")
                                .find(letter) != std::string_view::npos;
  if (MostRepeats(letter) == 0 && !counts_weeks) {
    const Error error = BadPattern(pattern, fmt::format("the letter {} is not supported", written));
    throw error.Hint(written == 'Y' ? "The calendar year is yyyy."
                                    : "Put plain text in single quotes.");
  }
  if (style_ == kSpark && count > MostRepeats(letter))
    throw BadPattern(pattern, fmt::format("{} may stand at most {} times in a row", letter,
                                          MostRepeats(letter)));
  if (letter == 'L') letter = 'M';
  if (letter == 'q') letter = 'Q';
  parts_.push_back({letter, style_ == kLegacy && letter == 'Z' ? 1 : count});
}

void DatePattern::ReadPercents(std::string_view pattern) {
  static const std::map<char, Part> kParts = {
      {'a', {'E', 3}}, {'b', {'M', 3}}, {'c', {'M', 1}}, {'d', {'d', 2}}, {'e', {'d', 1}},
      {'f', {'S', 6}}, {'H', {'H', 2}}, {'h', {'h', 2}}, {'I', {'h', 2}}, {'i', {'m', 2}},
      {'j', {'D', 3}}, {'k', {'H', 1}}, {'l', {'h', 1}}, {'M', {'M', 4}}, {'m', {'M', 2}},
      {'p', {'a', 1}}, {'S', {'s', 2}}, {'s', {'s', 2}}, {'v', {'w', 2}}, {'W', {'E', 4}},
      {'x', {'Y', 4}}, {'Y', {'y', 4}}, {'y', {'y', 2}}};
  for (size_t at = 0; at < pattern.size(); ++at) {
    const bool is_field = pattern[at] == '%' && at + 1 < pattern.size();
    const char c = pattern[is_field ? ++at : at];
    if (is_field && (c == 'T' || c == 'r')) {
      ReadPercents(c == 'T' ? "%H:%i:%s" : "%h:%i:%s %p");
    } else if (is_field && kParts.contains(c)) {
      parts_.push_back(kParts.at(c));
    } else if (is_field && std::string_view("DUuVwX").find(c) != std::string_view::npos) {
      throw BadPattern(pattern, fmt::format("%{} is not supported", c));
    } else {
      AddText(c);
    }
  }
}

void DatePattern::Append(int64_t local, const TimeZone* zone, std::string& out) const {
  const CivilDate date = CivilOf(DayOf(local));
  const auto name = [&](std::string_view whole, const Part& part) {
    out += part.count >= 4 ? whole : whole.substr(0, 3);
  };
  int optional_depth = 0;
  for (const Part& part : parts_) {
    switch (part.letter) {
      case 0: out += part.text; break;
      case '[': ++optional_depth; break;
      case ']': --optional_depth; break;
      case 'E': name(WeekdayName(Weekday(DayOf(local))), part); break;
      case 'a': out += TimeOfDay(local) < 12 * kMicrosPerHour ? "AM" : "PM"; break;
      case 'G':
        out += part.count >= 4 ? (date.year > 0 ? "Anno Domini" : "Before Christ")
                               : (date.year > 0 ? "AD" : "BC");
        break;
      case 'S': {
        const size_t start = out.size();
        const int64_t micros = FloorModulo(local, kMicrosPerSecond);
        AppendPadded(style_ == kLegacy ? micros / 1000 : micros, style_ == kLegacy ? part.count : 6,
                     out);
        if (style_ != kLegacy) out.resize(start + part.count, '0');
        break;
      }
      case 'V':
      case 'z':
      case 'X':
      case 'x':
      case 'Z': {
        if (zone == nullptr && optional_depth > 0) break;
        if (zone == nullptr)
          throw BadInput("The date pattern {} needs a timestamp with a zone", Excerpt(pattern_));
        const int64_t instant = zone->ToInstant(local);
        if (part.letter == 'V' || part.letter == 'z') {
          out += part.letter == 'V' ? zone->name() : zone->Abbreviation(instant);
        } else {
          AppendOffset(part, local - instant, out);
        }
        break;
      }
      default: {
        const int64_t number = NumberOf(part.letter, local, date);
        const bool is_year = part.letter == 'y' || part.letter == 'Y';
        if (IsNumeric(part)) {
          if (is_year && part.count == 4 && number > 9999 && style_ == kSpark) out += '+';
          AppendPadded(is_year && part.count == 2 ? std::abs(number) % 100 : number, part.count,
                       out);
        } else if (part.letter == 'M') {
          name(MonthName(number), part);
        } else {
          static constexpr std::array kOrdinals = {"1st", "2nd", "3rd", "4th"};
          out += part.count == 3 ? fmt::format("Q{}", number)
                                 : fmt::format("{} quarter", kOrdinals.at(number - 1));
        }
      }
    }
  }
}

}  // namespace mastic
