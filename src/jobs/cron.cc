#include "jobs/cron.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "frame/time/calendar.h"

namespace mastic {
namespace {

struct CronField {
  const char* name;
  int64_t least;
  int64_t most;
  /// For the values in turn.
  std::string_view words;

  int64_t Value(const std::string& text) const {
    const int64_t value = IsAmong(text, words) ? least + static_cast<int64_t>(words.find(text)) / 4
                                               : ParseInteger(text).value_or(-1);
    if (value < least || value > most)
      throw BadInput("The {} must be from {} to {}, not {}", name, least, most, Excerpt(text));
    return value;
  }

  /// A list of values, ranges and stars, each with an optional step. A range may wrap around.
  template <typename Values>
  void Read(const std::string& text, Values& values) const {
    const int64_t count = most - least + 1;
    for (const std::string& item : SplitText(text, ',')) {
      const size_t slash = item.find('/');
      const std::string range = item.substr(0, slash);
      const size_t dash = range.find('-');
      const int64_t first = range == "*" ? least : Value(range.substr(0, dash));
      int64_t last = range == "*" || slash != std::string::npos ? most : first;
      if (dash != std::string::npos) last = Value(range.substr(dash + 1));
      const int64_t step = slash == std::string::npos
                               ? 1
                               : CronField{"step", 1, count}.Value(item.substr(slash + 1));
      for (int64_t offset = 0; offset <= FloorModulo(last - first, count); offset += step)
        values.set((first - least + offset) % count);
    }
  }
};

constexpr CronField kMinute = {"minute", 0, 59};
constexpr CronField kHour = {"hour", 0, 23};
constexpr CronField kDay = {"day of the month", 1, 31};
constexpr CronField kMonth = {"month", 1, 12, "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC"};
constexpr CronField kWeekday = {"day of the week", 1, 7, "SUN MON TUE WED THU FRI SAT"};
constexpr CronField kYear = {"year", 1970, 2199};

/// It never leaves the month.
int64_t NearestWorkingDay(CivilDate date) {
  const int64_t weekday = Weekday(DaysOf(date));
  if (weekday == 5) return date.day == 1 ? 3 : date.day - 1;
  if (weekday == 6) return date.day + (date.day == DaysInMonth(date.year, date.month) ? -2 : 1);
  return date.day;
}

}  // namespace

Cron::Cron(const std::string& expression) try {
  std::vector<std::string> fields;
  if (expression.starts_with("cron(") && expression.ends_with(')'))
    fields = SplitText(Upper(expression.substr(5, expression.size() - 6)), ' ');
  std::erase(fields, "");
  if (fields.size() != 6)
    throw BadInput("It must be cron(minutes hours day-of-month month day-of-week year)");
  if ((fields[2] == "?") == (fields[4] == "?"))
    throw BadInput("One of day-of-month and day-of-week must be ?");
  kMinute.Read(fields[0], minutes_);
  kHour.Read(fields[1], hours_);
  fields[2] == "?" ? ReadDayOfWeek(fields[4]) : ReadDayOfMonth(fields[2]);
  kMonth.Read(fields[3], months_);
  kYear.Read(fields[5], years_);
  CheckRate();
} catch (const Error& error) {
  throw error.At("The schedule " + Excerpt(expression));
}

void Cron::ReadDayOfMonth(const std::string& field) {
  nearest_working_day_ = field.ends_with('W');
  const std::string day = field.substr(0, field.size() - (nearest_working_day_ ? 1 : 0));
  last_ = day == "L";
  if (!last_) kDay.Read(day, days_);
}

void Cron::ReadDayOfWeek(const std::string& field) {
  if (const size_t mark = field.find('#'); mark != std::string::npos) {
    week_ = CronField{"week", 1, 5}.Value(field.substr(mark + 1));
    return kWeekday.Read(field.substr(0, mark), weekdays_);
  }
  last_ = field.size() > 1 && field.ends_with('L');
  kWeekday.Read(field == "L" ? "SAT" : field.substr(0, field.size() - (last_ ? 1 : 0)), weekdays_);
}

void Cron::CheckRate() const {
  // Steps such as 0/7 end with a short gap before the hour, which Glue allows.
  for (int gap = 1; gap < 5; ++gap) {
    if ((minutes_ & minutes_ >> gap).any())
      throw BadInput("It may be due at most once in five minutes");
  }
}

bool Cron::IsDueOn(int64_t day) const {
  const CivilDate date = CivilOf(day);
  if (!years_[date.year - kYear.least] || !months_[date.month - 1]) return false;
  const int64_t length = DaysInMonth(date.year, date.month);
  if (weekdays_.any()) {
    return weekdays_[(Weekday(day) + 1) % 7] && (week_ == 0 || week_ == (date.day + 6) / 7) &&
           (!last_ || date.day + 7 > length);
  }
  const auto is_named = [&](int64_t number) {
    return last_ ? number == length : days_[number - 1];
  };
  if (!nearest_working_day_) return is_named(date.day);
  for (int64_t named = 1; named <= length; ++named) {
    if (is_named(named) && NearestWorkingDay({date.year, date.month, named}) == date.day)
      return true;
  }
  return false;
}

std::optional<int64_t> Cron::NextAfter(int64_t micros) const {
  for (int64_t day = std::max<int64_t>(0, DayOf(micros)); day <= DaysOf({kYear.most, 12, 31});
       ++day) {
    if (!IsDueOn(day)) continue;
    for (int minute = 0; minute < 24 * 60; ++minute) {
      const int64_t time = day * kMicrosPerDay + minute * kMicrosPerMinute;
      if (time > micros && hours_[minute / 60] && minutes_[minute % 60]) return time;
    }
  }
  return std::nullopt;
}

}  // namespace mastic
