#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frame/time/sql_time.h"

namespace mastic {

/// A pattern such as "yyyy-MM-dd HH:mm", for printing and parsing in English.
class DatePattern {
 public:
  enum Style {
    /// Spark's: Java's DateTimeFormatter, less the letters that count weeks.
    kSpark,
    /// SimpleDateFormat, which spark.sql.legacy.timeParserPolicy=LEGACY asks for.
    kLegacy,
    /// Athena's format_datetime and parse_datetime.
    kJoda,
    /// Athena's date_format and date_parse: "%Y-%m-%d".
    kMySql,
  };

  /// Throws kBadInput for a pattern that is not valid.
  DatePattern(std::string_view pattern, Style style);

  /// `zone` is what the time is local to; null if it has none.
  void Append(int64_t local, const TimeZone* zone, std::string& out) const;
  std::optional<WallTime> Parse(std::string_view text) const;

  /// One run of a letter, in Spark's meaning; or 0 for `text`, or a bracket of an optional part.
  /// Beyond Spark's: w and Y for the ISO week and its year, u for the day from Monday as 1.
  struct Part {
    char letter = 0;
    int count = 0;
    std::string text;
    /// When parsing, the digits to leave for the numbers that follow at once.
    int reserved_digits = 0;
    bool never_matches = false;
  };

 private:
  void ReadLetters(std::string_view pattern);
  void AddLetter(char letter, int count, std::string_view pattern);
  void ReadPercents(std::string_view pattern);
  void AddText(char c);

  Style style_;
  std::string pattern_;
  std::vector<Part> parts_;
};

bool IsNumeric(const DatePattern::Part& part);

/// `month` is from 1, `weekday` from Monday as 0.
std::string_view MonthName(int64_t month);
std::string_view WeekdayName(int64_t weekday);

}  // namespace mastic
