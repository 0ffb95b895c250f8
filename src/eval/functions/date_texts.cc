// Dates and times from and to text.

#include "base/text.h"
#include "eval/binder.h"
#include "eval/coercion.h"
#include "eval/functions/families.h"
#include "eval/row_kernel.h"
#include "frame/time/calendar.h"

namespace mastic {
namespace {

template <DatePattern::Style kStyle>
struct Pattern : DatePattern {
  Pattern(Text pattern, const SqlSettings& settings)
      : DatePattern(pattern, kStyle == kSpark && settings.legacy_time_parser ? kLegacy : kStyle),
        text(pattern) {}
  std::string text;
};

template <DatePattern::Style kStyle>
TermPtr Format(Call& call) {
  const TimeZone* zone = &call.settings()->ZoneOf(call.type(0));
  call.name += zone->name();
  if (call.kind(0) != Kind::kTimestampNtz || !call.athena())
    call.Coerce(0, call.kind(0) == Kind::kTimestamp ? call.type(0) : Scalar(Kind::kTimestamp));
  return PerRow(call, [zone](Instant time, const Pattern<kStyle>& pattern, Scratch out) -> Text {
    pattern.Append(zone->ToLocal(time.micros), zone, out);
    return out;
  });
}

template <DatePattern::Style kStyle>
WallTime ParseOrFail(Text text, const Pattern<kStyle>& pattern) {
  if (const auto time = pattern.Parse(text)) return *time;
  throw BadInput("{} does not match the pattern {}", Excerpt(text), Excerpt(pattern.text))
      .Hint("Use try() to get null.");
}

/// What does not match becomes null, and is counted.
TermPtr ParseInSpark(Call& call, Kind kind) {
  const Field type = Scalar(kind);
  if (call.args.size() == 1 || call.kind(0) != Kind::kString) {
    if (call.args.size() == 2 && !IsDateOrTimestamp(call.kind(0)))
      call.Coerce(0, Scalar(Kind::kString));
    if (call.args.size() == 1 && (kind != Kind::kTimestamp || !IsNumber(call.kind(0))) &&
        !IsDateOrTimestamp(call.kind(0)))
      call.Coerce(0, Scalar(Kind::kString));
    if (call.args.size() == 1 || call.kind(0) != Kind::kString)
      return call.binder.Cast(call.args[0], type);
  }
  const TimeZone* zone = kind == Kind::kTimestampNtz ? nullptr : call.settings()->zone;
  auto parse = [zone](Text text,
                      const Pattern<DatePattern::kSpark>& pattern) -> std::optional<int64_t> {
    const auto time = pattern.Parse(text);
    return !time ? std::nullopt
                 : std::optional(zone != nullptr ? time->InstantIn(*zone) : time->local);
  };
  const auto kernel = [parse = RowFunction<decltype(parse)>::MakeKernel(parse, call.settings())](
                          const Inputs& in) {
    Column result = parse(in);
    for (int64_t row = 0; row < in.rows && !result.valid.all_set(); ++row) {
      const Text text = in[0]->Bytes(in[0].At(row));
      if (result.IsNull(row) && !text.empty())
        in.tally.Add("Texts that do not match their date pattern became null", 1, Excerpt(text));
    }
    return result;
  };
  return call.binder.Cast(call.Make(Scalar(zone != nullptr ? Kind::kTimestamp : kind), kernel),
                          type);
}

}  // namespace

Functions DateTextFunctions() {
  return {
      Built(kSpark, "date_format", "date, ^format:string", Format<DatePattern::kSpark>),
      Built(kAthena, "date_format", "time, format:string", Format<DatePattern::kMySql>),
      Built(kAthena, "format_datetime", "time, format:string", Format<DatePattern::kJoda>),
      Built(kSpark, "to_date try_to_date", "col, ^format:string?",
            [](Call& call) { return ParseInSpark(call, Kind::kDate); }),
      Built(kSpark, "to_timestamp", "col, ^format:string?",
            [](Call& call) { return ParseInSpark(call, Kind::kTimestamp); }),
      Built(kSpark, "try_to_timestamp to_timestamp_ltz", "col, format:string?",
            [](Call& call) { return ParseInSpark(call, Kind::kTimestamp); }),
      Built(kSpark, "to_timestamp_ntz", "timestamp, format:string?",
            [](Call& call) { return ParseInSpark(call, Kind::kTimestampNtz); }),
      Defined(kSpark, "unix_timestamp",
              "timestamp=current_timestamp(), ^format:string='yyyy-MM-dd HH:mm:ss'",
              "unix_micros(to_timestamp($1, $2)) div 1000000"),
      Defined(kSpark, "to_unix_timestamp", "timestamp, format:string='yyyy-MM-dd HH:mm:ss'",
              "unix_timestamp($1, $2)"),
      Defined(kSpark, "from_unixtime", "timestamp:bigint, ^format:string='yyyy-MM-dd HH:mm:ss'",
              "date_format(CAST($1 AS TIMESTAMP), $2)"),
      Computed(kAthena, "date_parse", "text, format",
               [](Text text, const Pattern<DatePattern::kMySql>& pattern) {
                 return Local{ParseOrFail(text, pattern).local};
               }),
      Computed(kAthena, "parse_datetime", "text, format",
               [](Text text, const Pattern<DatePattern::kJoda>& pattern) {
                 return Instant{ParseOrFail(text, pattern).InstantIn(TimeZone::Utc())};
               }),
      Defined(kAthena, "from_iso8601_timestamp", "text:string", "CAST($1 AS TIMESTAMP_LTZ)"),
      Defined(kAthena, "from_iso8601_date", "text:string",
              "CAST(CAST($1 AS TIMESTAMP_NTZ) AS DATE)"),
      Defined(kAthena, "to_iso8601", "x:date", "CAST($1 AS STRING)"),
      Defined(kAthena, "to_iso8601", "x:timestamp_ntz",
              R"(format_datetime($1, "yyyy-MM-dd'T'HH:mm:ss.SSS"))"),
      Defined(kAthena, "to_iso8601", "x:timestamp",
              R"(format_datetime($1, "yyyy-MM-dd'T'HH:mm:ss.SSSXXX"))"),
  };
}

}  // namespace mastic
