// Functions that are told a unit of time by its name.

#include "base/text.h"
#include "eval/binder.h"
#include "eval/coercion.h"
#include "eval/functions/families.h"
#include "eval/row_kernel.h"
#include "frame/time/calendar.h"

namespace mastic {
namespace {

/// Both are 0 for a name that is not a unit's.
struct Unit {
  int64_t months = 0;
  int64_t micros = 0;

  Unit(Text text, const SqlSettings& /*settings*/) : name(text) {
    const std::string word = Lower(text);
    if (IsAmong(word, "year yyyy yy")) months = 12;
    if (word == "quarter") months = 3;
    if (IsAmong(word, "month mon mm")) months = 1;
    if (word == "week") micros = 7 * kMicrosPerDay;
    if (IsAmong(word, "day dd dayofyear")) micros = kMicrosPerDay;
    if (word == "hour") micros = kMicrosPerHour;
    if (word == "minute") micros = kMicrosPerMinute;
    if (word == "second") micros = kMicrosPerSecond;
    if (word == "millisecond") micros = 1000;
    if (word == "microsecond") micros = 1;
  }

  const Unit& Checked() const {
    if (months + micros == 0)
      throw BadInput("{} is not a unit of time", Excerpt(name))
          .Hint("Units are spelt like day and month.");
    return *this;
  }

  std::optional<Local> Truncate(Local time) const {
    if (micros > 0) {
      // Weeks start on Monday, three days before 1970 did.
      return Local{time.micros - FloorModulo(time.micros + 3 * kMicrosPerDay, micros)};
    }
    if (months == 0) return std::nullopt;
    const CivilDate date = CivilOf(DayOf(time.micros));
    return Local{DaysOf({date.year, date.month - (date.month - 1) % months, 1}) * kMicrosPerDay};
  }

  Local Add(Local time, int64_t count) const {
    constexpr int64_t kMostMonths = 4'000'000;
    const Int128 days =
        months > 0
            ? AddMonths(DayOf(time.micros), std::clamp(count, -kMostMonths, kMostMonths) * months) -
                  DayOf(time.micros)
            : 0;
    const Int128 sum = time.micros + days * kMicrosPerDay + Int128{count} * micros;
    if (sum != static_cast<int64_t>(sum)) throw BadInput("The timestamp is out of range");
    return {static_cast<int64_t>(sum)};
  }

  /// In Athena a month from the 31st ends with a shorter month; in Spark it does not.
  int64_t Between(Local start, Local end, bool athena) const {
    if (micros > 0) return static_cast<int64_t>((Int128{end.micros} - start.micros) / micros);
    if (end.micros < start.micros) return -Between(end, start, athena);
    CivilDate first = CivilOf(DayOf(start.micros));
    const CivilDate last = CivilOf(DayOf(end.micros));
    if (athena) first.day = std::min(first.day, DaysInMonth(last.year, last.month));
    const bool short_of_month =
        std::pair(last.day, TimeOfDay(end.micros)) < std::pair(first.day, TimeOfDay(start.micros));
    return ((last.year - first.year) * 12 + last.month - first.month - (short_of_month ? 1 : 0)) /
           months;
  }

  std::string name;
};

TermPtr ExtractFromInterval(Call& call, const std::string& part) {
  const bool months = call.kind(1) == Kind::kMonthInterval;
  if (months && part == "year")
    return call.Expand("CAST(CAST(CAST($2 AS INTERVAL MONTH) AS INT) div 12 AS INT)");
  if (months && part == "month")
    return call.Expand("CAST(CAST(CAST($2 AS INTERVAL MONTH) AS INT) % 12 AS TINYINT)");
  if (!months && part == "day") return call.Expand("CAST(CAST($2 AS INTERVAL DAY) AS INT)");
  if (!months && part == "hour")
    return call.Expand("CAST(CAST(CAST($2 AS INTERVAL HOUR) AS BIGINT) % 24 AS TINYINT)");
  if (!months && part == "minute")
    return call.Expand("CAST(CAST(CAST($2 AS INTERVAL MINUTE) AS BIGINT) % 60 AS TINYINT)");
  if (!months && part == "second")
    return call.Expand(
        "CAST(CAST(CAST($2 AS INTERVAL SECOND) AS DECIMAL(24, 6)) % 60 AS DECIMAL(8, 6))");
  call.Mismatch();
}

TermPtr ExtractInSpark(Call& call) {
  static const std::map<Text, Text> kSpellings = {{"year", "year y years yr yrs"},
                                                  {"quarter", "quarter qtr"},
                                                  {"month", "month mon mons months"},
                                                  {"weekofyear", "week w weeks"},
                                                  {"day", "day d days"},
                                                  {"dayofweek", "dayofweek dow"},
                                                  {"day_of_week", "dayofweek_iso dow_iso"},
                                                  {"dayofyear", "doy"},
                                                  {"year_of_week", "yearofweek"},
                                                  {"hour", "hour h hours hr hrs"},
                                                  {"minute", "minute m min mins minutes"},
                                                  {"second", "second s sec seconds secs"}};
  const std::string word = Lower(call.Text(0));
  const auto found = std::ranges::find_if(
      kSpellings, [&](const auto& entry) { return IsAmong(word, entry.second); });
  if (found == kSpellings.end())
    throw BadQuery("{} is not a part of a date or time", Excerpt(word));
  const std::string part(found->first);
  if (IsInterval(call.kind(1))) return ExtractFromInterval(call, part);
  if (part != "second") return call.Expand("CAST(" + part + "($2) AS INT)");
  call.args = {call.args[1]};
  call.Coerce(0, Scalar(Kind::kTimestampNtz));
  return PerRow(
      call, [](Local time) -> Int128 { return FloorModulo(time.micros, kMicrosPerMinute); },
      DecimalType(8, 6));
}

TermPtr ExtractInAthena(Call& call) {
  const std::string part = Lower(call.Text(0));
  if (!IsAmong(part,
               "year quarter month week day day_of_month day_of_week dow day_of_year doy "
               "year_of_week yow hour minute second timezone_hour timezone_minute"))
    throw BadQuery("{} is not a part of a date or time", Excerpt(part));
  if (!IsInterval(call.kind(1))) return call.Expand(part + "($2)");
  return call.binder.Cast(call.binder.Expand(call, "floor(date_part($1, $2))", Dialect::kSpark),
                          Scalar(Kind::kLong));
}

/// Gives the result of `sql` the type of the last argument, if that is a date or time.
std::function<TermPtr(Call&)> LikeLastArgument(std::string sql) {
  return [sql = std::move(sql)](Call& call) {
    const Field& given = call.args.back()->type;
    const bool stays = IsTimestamp(given.kind) || (given.kind == Kind::kDate && call.athena());
    return call.binder.Cast(call.Expand(sql), stays ? given : Scalar(Kind::kTimestamp));
  };
}

}  // namespace

Functions DateUnitFunctions() {
  return {
      Computed(kInternal, "_truncate", "unit, time",
               [](const Unit& unit, Local time) { return unit.Truncate(time); }),
      Computed(kInternal, "_checked_unit", "unit",
               [](const Unit& unit) { return unit.Checked().name; }),
      Computed(kInternal, "_add_units", "unit, count, time",
               [](const Unit& unit, int64_t count, Local time) {
                 return unit.Checked().Add(time, count);
               }),
      Computed(kInternal, "_is_by_clock", "unit",
               [](const Unit& unit) { return unit.micros > 0 && unit.micros < kMicrosPerDay; }),
      Defined(kSpark, "date_trunc", "^format:string, timestamp:timestamp",
              "CAST(_truncate($1, $2) AS TIMESTAMP)"),
      Defined(kSpark, "trunc", "date:date, ^format:string",
              "if(_is_by_clock($2) OR lower($2) IN ('day', 'dd'), NULL, CAST(_truncate($2, $1) AS "
              "DATE))"),
      Built(kAthena, "date_trunc", "unit:string, time",
            LikeLastArgument("_truncate(_checked_unit($1), $2)")),
      Built(kSpark, "~timestampadd timestamp_add", "^unit:string, quantity:bigint, ts",
            [](Call& call) {
              if (call.kind(2) == Kind::kTimestampNtz) return call.Expand("_add_units($1, $2, $3)");
              return call.Expand(
                  "if(_is_by_clock($1), _to_instant(_add_units($1, $2, _to_local($3, 'UTC')), "
                  "'UTC'), CAST(_add_units($1, $2, $3) AS TIMESTAMP))");
            })
          .Labelled("timestampadd"),
      Built(kAthena, "date_add", "unit:string, count:bigint, time",
            LikeLastArgument("_add_units($1, $2, $3)")),
      Computed(kSpark, "~timestampdiff timestamp_diff", "^unit, start, end",
               [](const Unit& unit, Local start, Local end) {
                 return unit.Checked().Between(start, end, false);
               })
          .Labelled("timestampdiff"),
      Computed(kAthena, "date_diff", "unit, start, end",
               [](const Unit& unit, Local start, Local end) {
                 return unit.Checked().Between(start, end, true);
               }),
      Computed(kAthena, "date_diff", "unit, start, end",
               [](const Unit& unit, Instant start, Instant end) {
                 return unit.Checked().Between({start.micros}, {end.micros}, true);
               }),
      Built(kSpark, "extract", "^field:string, source", ExtractInSpark)
          .Labelled("extract({0} FROM {1})"),
      Built(kSpark, "date_part datepart", "^field:string, source", ExtractInSpark),
      Built(kAthena, "extract", "field:string, source", ExtractInAthena),
  };
}

}  // namespace mastic
