// The parts of dates and times, and making and shifting them.

#include <cmath>

#include "base/text.h"
#include "eval/binder.h"
#include "eval/coercion.h"
#include "eval/functions/families.h"
#include "eval/row_kernel.h"
#include "frame/time/calendar.h"

namespace mastic {
namespace {

int64_t InRange(std::optional<int64_t> micros) {
  if (!micros) throw BadInput("The timestamp is out of range");
  return *micros;
}

int64_t AddedMicros(int64_t micros, Int128 more) {
  const Int128 sum = micros + more;
  return InRange(sum == static_cast<int64_t>(sum) ? std::optional<int64_t>(sum) : std::nullopt);
}

/// A part that is an int in Spark and a bigint in Athena.
template <typename Of>
void AddPart(Functions& functions, const char* spark_names, const char* athena_names,
             int64_t (*part)(Of)) {
  if (*spark_names != '\0')
    functions.push_back(Computed(kSpark, spark_names, "col",
                                 [part](Of value) { return static_cast<int32_t>(part(value)); }));
  if (*athena_names != '\0')
    functions.push_back(
        Computed(kAthena, athena_names, "x", [part](Of value) { return part(value); }));
}

double MonthsBetween(Local end, Local start, bool rounds) {
  const CivilDate last = CivilOf(DayOf(end.micros));
  const CivilDate first = CivilOf(DayOf(start.micros));
  const auto months = static_cast<double>((last.year - first.year) * 12 + last.month - first.month);
  const auto ends_month = [](const CivilDate& date) {
    return date.day == DaysInMonth(date.year, date.month);
  };
  if (last.day == first.day || (ends_month(last) && ends_month(first))) return months;
  const int64_t seconds = (last.day - first.day) * 86'400 +
                          TimeOfDay(end.micros) / kMicrosPerSecond -
                          TimeOfDay(start.micros) / kMicrosPerSecond;
  const double exact = months + static_cast<double>(seconds) / (31 * 86'400);
  return rounds ? std::floor(exact * 1e8 + 0.5) / 1e8 : exact;
}

std::optional<Date> NextDay(Date start, Text name) {
  for (int64_t weekday = 0; weekday < 7; ++weekday) {
    const Text whole = WeekdayName(weekday);
    if (EqualsIgnoringCase(name, whole) || ((name.size() == 2 || name.size() == 3) &&
                                            EqualsIgnoringCase(name, whole.substr(0, name.size()))))
      return Date{start.days + 1 + FloorModulo(weekday - Weekday(start.days) - 1, 7)};
  }
  return std::nullopt;
}

/// A zone by its name, for a kernel's parameter.
struct Zone {
  Zone(Text name, const SqlSettings& /*settings*/) : rules(TimeZone::Named(name)) {}
  const TimeZone& rules;
};

/// The same instant, which Athena then shows in the zone that the last argument names.
TermPtr InZone(Call& call) {
  const Field type{{"", Kind::kTimestamp, TimeZone::Named(call.Text(1)).number()}, {}};
  return call.binder.Cast(call.args[0], type);
}

}  // namespace

Functions DateFunctions() {
  Functions functions = {
      Built(kBoth, "current_timestamp now", "",
            [](Call& /*call*/) {
              return MakeTerm(
                  {.op = Term::kNow, .type = WithNullable(Scalar(Kind::kTimestamp), false)});
            }),
      Defined(kBoth, "current_date curdate", "", "CAST(now() AS DATE)").Labelled("current_date"),
      Defined(kBoth, "localtimestamp", "", "CAST(now() AS TIMESTAMP_NTZ)"),
      Built(kBoth, "current_timezone", "",
            [](Call& call) { return ValueTerm(Kind::kString, call.settings()->zone->name()); }),
      Computed(kSpark, "dayname", "col",
               [](Date date) { return WeekdayName(Weekday(date.days)).substr(0, 3); }),
      Computed(kSpark, "monthname", "col",
               [](Date date) { return MonthName(CivilOf(date.days).month).substr(0, 3); }),
      Computed(kSpark, "date_add dateadd", "start, days",
               [](Date start, int32_t days) { return Date{start.days + days}; })
          .Labelled("date_add"),
      Computed(kSpark, "date_sub", "start, days",
               [](Date start, int32_t days) { return Date{start.days - days}; }),
      Computed(kSpark, "datediff date_diff", "end, start",
               [](Date end, Date start) { return static_cast<int32_t>(end.days - start.days); }),
      Computed(kSpark, "add_months", "start, months",
               [](Date start, int32_t months) { return Date{AddMonths(start.days, months)}; }),
      Computed(
          kSpark, "months_between", "date1, date2, roundOff=true",
          [](Local end, Local start, bool rounds) { return MonthsBetween(end, start, rounds); }),
      Computed(kSpark, "last_day", "date",
               [](Date date) {
                 const CivilDate civil = CivilOf(date.days);
                 return Date{date.days - civil.day + DaysInMonth(civil.year, civil.month)};
               }),
      Defined(kAthena, "last_day_of_month", "x:date", "last_day($1)"),
      Computed(kSpark, "next_day", "date, ^dayOfWeek",
               [](Date start, Text name) { return NextDay(start, name); }),
      Computed(kSpark, "make_date", "year, month, day",
               [](int32_t year, int32_t month, int32_t day) {
                 const auto days = CheckedDays({year, month, day});
                 return days ? std::optional(Date{*days}) : std::nullopt;
               }),
      Computed(kInternal, "_at_time", "date, hour, minute, micros",
               [](Date date, int32_t hour, int32_t minute, int64_t micros) -> std::optional<Local> {
                 if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || micros < 0 ||
                     micros > kMicrosPerMinute)
                   return std::nullopt;
                 return Local{InRange(MicrosOf(
                     date.days, hour * kMicrosPerHour + minute * kMicrosPerMinute + micros))};
               }),
      Defined(kSpark, "make_timestamp_ntz try_make_timestamp_ntz",
              "years:int, months:int, days:int, hours:int, mins:int, secs:decimal(16,6)",
              "_at_time(make_date($1, $2, $3), $4, $5, CAST(CAST($6 AS DECIMAL(16, 6)) * 1000000 "
              "AS BIGINT))"),
      Defined(kSpark, "make_timestamp try_make_timestamp make_timestamp_ltz try_make_timestamp_ltz",
              "years, months, days, hours, mins, secs",
              "CAST(make_timestamp_ntz($1, $2, $3, $4, $5, $6) AS TIMESTAMP)"),
      Defined(kSpark, "try_make_timestamp",
              "years, months, days, hours, mins, secs, timezone:string",
              "make_timestamp($1, $2, $3, $4, $5, $6, $7)")
          .Labelled("{name}({0}, {1}, {2}, {3}, {4}, {5})"),
      Defined(kSpark, "make_timestamp make_timestamp_ltz try_make_timestamp_ltz",
              "years, months, days, hours, mins, secs, timezone:string",
              "_to_instant(make_timestamp_ntz($1, $2, $3, $4, $5, $6), $7)"),
      Defined(kSpark, "make_dt_interval",
              "days:int=0, hours:int=0, mins:int=0, secs:decimal(18,6)=0.000000",
              "CAST($1 AS INTERVAL DAY) + CAST($2 AS INTERVAL HOUR) + CAST($3 AS INTERVAL MINUTE) "
              "+ CAST($4 AS INTERVAL SECOND)"),
      Defined(kSpark, "make_ym_interval", "years:int=0, months:int=0",
              "CAST($1 AS INTERVAL YEAR) + CAST($2 AS INTERVAL MONTH)"),

      Computed(kSpark, "unix_date", "col",
               [](Date date) { return static_cast<int32_t>(date.days); }),
      Computed(kSpark, "date_from_unix_date", "days", [](int32_t days) { return Date{days}; }),
      Computed(kSpark, "unix_micros", "col", [](Instant time) { return time.micros; }),
      Computed(kSpark, "unix_millis", "col",
               [](Instant time) { return FloorDivide(time.micros, 1000); }),
      Computed(kSpark, "unix_seconds", "col",
               [](Instant time) { return FloorDivide(time.micros, kMicrosPerSecond); }),
      Computed(kSpark, "timestamp_micros", "col", [](int64_t micros) { return Instant{micros}; }),
      Defined(kSpark, "timestamp_millis", "col:bigint", "timestamp_micros($1 * 1000)"),
      Defined(kSpark, "timestamp_seconds", "col:number", "CAST($1 AS TIMESTAMP)"),
      Computed(kAthena, "to_unixtime", "time",
               [](Instant time) { return static_cast<double>(time.micros) / kMicrosPerSecond; }),
      Defined(kAthena, "from_unixtime", "seconds:double",
              "CAST(timestamp_millis(CAST($1 * 1000 AS BIGINT)) AS TIMESTAMP_NTZ)"),
      Defined(kAthena, "from_unixtime", "seconds:double, zone:string",
              "at_timezone(from_unixtime($1), $2)"),
      Computed(kAthena, "to_milliseconds", "interval",
               [](Duration length) { return length.micros / 1000; }),

      Computed(
          kInternal, "_to_instant", "time, zone",
          [](Local time, const Zone& zone) { return Instant{zone.rules.ToInstant(time.micros)}; }),
      Computed(
          kInternal, "_to_local", "time, zone",
          [](Instant time, const Zone& zone) { return Local{zone.rules.ToLocal(time.micros)}; }),
      Defined(kSpark, "from_utc_timestamp", "timestamp:timestamp, ^tz:string",
              "_to_instant(_to_local($1, $2), 'UTC')"),
      Defined(kSpark, "to_utc_timestamp", "timestamp:timestamp, ^tz:string",
              "_to_instant(_to_local($1, 'UTC'), $2)"),
      Defined(kSpark, "convert_timezone",
              "^sourceTz:string, ^targetTz:string, sourceTs:timestamp_ntz",
              "_to_local(_to_instant($3, $1), $2)"),
      Defined(kSpark, "~convert_timezone", "targetTz:string, sourceTs:timestamp_ntz",
              "convert_timezone(current_timezone(), $1, $2)")
          .Labelled("convert_timezone(current_timezone(), {*})"),
      Built(kAthena, "at_timezone", "time:timestamp, zone:string", InZone),
      Defined(kAthena, "with_timezone", "time:timestamp_ntz, zone:string",
              "at_timezone(_to_instant($1, $2), $2)"),
      Defined(kAthena, "timezone_hour", "time:timestamp",
              "to_milliseconds(CAST($1 AS TIMESTAMP_NTZ) - _to_local($1, 'UTC')) / 3600000"),
      Defined(kAthena, "timezone_minute", "time:timestamp",
              "to_milliseconds(CAST($1 AS TIMESTAMP_NTZ) - _to_local($1, 'UTC')) / 60000 % 60"),

      Built(kInternal, "_add_months", "time:timestamp_ntz, months",
            [](Call& call) {
              return PerRow(call, [](Local time, int32_t months) {
                return Local{InRange(
                    MicrosOf(AddMonths(DayOf(time.micros), months), TimeOfDay(time.micros)))};
              });
            }),
      Computed(kInternal, "_add_duration", "time, length",
               [](Local time, Duration length) {
                 return Local{AddedMicros(time.micros, length.micros)};
               }),
      Computed(kInternal, "_add_to_instant", "time, length",
               [](Instant time, Duration length) {
                 return Instant{AddedMicros(time.micros, length.micros)};
               }),
      Computed(
          kInternal, "_whole_days", "length",
          [](Duration length) { return Duration{length.micros - length.micros % kMicrosPerDay}; }),
  };
  AddPart<Date>(functions, "year", "year", [](Date date) { return CivilOf(date.days).year; });
  AddPart<Date>(functions, "quarter", "quarter",
                [](Date date) { return (CivilOf(date.days).month + 2) / 3; });
  AddPart<Date>(functions, "month", "month", [](Date date) { return CivilOf(date.days).month; });
  AddPart<Date>(functions, "day dayofmonth", "day day_of_month",
                [](Date date) { return CivilOf(date.days).day; });
  AddPart<Date>(functions, "dayofyear", "day_of_year doy",
                [](Date date) { return DayOfYear(date.days); });
  AddPart<Date>(functions, "weekofyear", "week week_of_year",
                [](Date date) { return IsoWeek(date.days); });
  AddPart<Date>(functions, "", "year_of_week yow",
                [](Date date) { return IsoWeekYear(date.days); });
  AddPart<Date>(functions, "", "day_of_week dow", [](Date date) { return Weekday(date.days) + 1; });
  AddPart<Date>(functions, "dayofweek", "",
                [](Date date) { return (Weekday(date.days) + 1) % 7 + 1; });
  AddPart<Date>(functions, "weekday", "", [](Date date) { return Weekday(date.days); });
  AddPart<Local>(functions, "hour", "hour",
                 [](Local time) { return TimeOfDay(time.micros) / kMicrosPerHour; });
  AddPart<Local>(functions, "minute", "minute",
                 [](Local time) { return TimeOfDay(time.micros) / kMicrosPerMinute % 60; });
  AddPart<Local>(functions, "second", "second",
                 [](Local time) { return TimeOfDay(time.micros) / kMicrosPerSecond % 60; });
  AddPart<Local>(functions, "", "millisecond",
                 [](Local time) { return TimeOfDay(time.micros) / 1000 % 1000; });
  return functions;
}

}  // namespace mastic
