#include "formats/spark/spark_values.h"

#include <fast_float/fast_float.h>

#include "base/error.h"
#include "base/text.h"
#include "frame/merge.h"
#include "frame/time/calendar.h"

namespace mastic {
namespace {

std::optional<DatePattern> PatternOption(const Options& options, std::string_view name) {
  const bool legacy = EqualsIgnoringCase(options.Text("timeParserPolicy"), "LEGACY");
  if (!options.Has(name)) return std::nullopt;
  return DatePattern(options.Text(name), legacy ? DatePattern::kLegacy : DatePattern::kSpark);
}

template <typename T>
bool PushAs(int64_t value, Column& to) {
  if (value != static_cast<T>(value)) return false;
  to.Push(static_cast<T>(value));
  return true;
}

}  // namespace

std::optional<int64_t> ParseJavaInteger(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  int64_t value = 0;
  const auto result = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  if (result.ec != std::errc() || result.ptr != text.data() + text.size()) return std::nullopt;
  return value;
}

template <typename T>
std::optional<T> ParseJavaFloating(std::string_view text) {
  using fast_float::chars_format;
  T value = 0;
  const auto parses = [&] {
    const char* end = text.data() + text.size();
    const auto result = fast_float::from_chars(
        text.data(), end, value,
        chars_format::general | chars_format::allow_leading_plus | chars_format::no_infnan);
    return result.ec != std::errc::invalid_argument &&
           (result.ptr == end ||
            (result.ptr == end - 1 && ((end[-1] | 0x20) == 'd' || (end[-1] | 0x20) == 'f')));
  };
  if (parses()) [[likely]]
    return value;
  text = Trim(text);
  if (parses()) return value;
  if (text == "NaN") return std::numeric_limits<T>::quiet_NaN();
  if (!IsAmong(text, "Infinity +Infinity -Infinity")) return std::nullopt;
  return (text[0] == '-' ? -1 : 1) * std::numeric_limits<T>::infinity();
}

template std::optional<float> ParseJavaFloating(std::string_view text);
template std::optional<double> ParseJavaFloating(std::string_view text);

bool PushIfInRange(int64_t value, Column& to) {
  switch (ValueWidth(to.kind)) {
    case 1: return PushAs<int8_t>(value, to);
    case 2: return PushAs<int16_t>(value, to);
    case 4: return PushAs<int32_t>(value, to);
    default: return PushAs<int64_t>(value, to);
  }
}

TimeFormats::TimeFormats(const Options& options)
    : zone_(&TimeZone::Named(options.Text("timeZone", "UTC"))),
      date_(PatternOption(options, "dateFormat")),
      timestamp_(PatternOption(options, "timestampFormat")),
      timestamp_ntz_(PatternOption(options, "timestampNTZFormat")) {}

bool TimeFormats::Push(std::string_view text, Column& to) const {
  if (to.kind == Kind::kDate && !date_) {
    const auto days = ParseSqlDate(text);
    return days && PushIfInRange(*days, to);
  }
  const auto& pattern = to.kind == Kind::kDate        ? date_
                        : to.kind == Kind::kTimestamp ? timestamp_
                                                      : timestamp_ntz_;
  const auto time = pattern ? pattern->Parse(text) : ParseSqlTimestamp(text);
  if (!time || (to.kind == Kind::kTimestampNtz && time->zone != nullptr)) return false;
  if (to.kind == Kind::kDate) return PushIfInRange(DayOf(time->local), to);
  return PushIfInRange(to.kind == Kind::kTimestamp ? time->InstantIn(*zone_) : time->local, to);
}

bool TimeFormats::Resembles(std::string_view text, Kind kind) const {
  if (kind == Kind::kDate)
    return date_ ? date_->Parse(text).has_value()
                 : text.size() == 10 && text[7] == '-' && ParseSqlDate(text);
  return timestamp_ ? timestamp_->Parse(text).has_value() : ParseSqlTimestamp(text).has_value();
}

std::string TimeFormats::Text(const Column& column, int64_t row) const {
  static const DatePattern kDate("yyyy-MM-dd", DatePattern::kSpark);
  static const DatePattern kTimestamp("yyyy-MM-dd'T'HH:mm:ss.SSS[XXX]", DatePattern::kSpark);
  const int64_t value = column.Integer(row);
  std::string text;
  if (column.kind == Kind::kDate) {
    (date_ ? *date_ : kDate).Append(MicrosOf(value, 0).value_or(0), nullptr, text);
  } else if (column.kind == Kind::kTimestamp) {
    (timestamp_ ? *timestamp_ : kTimestamp).Append(zone_->ToLocal(value), zone_, text);
  } else {
    (timestamp_ntz_ ? *timestamp_ntz_ : kTimestamp).Append(value, nullptr, text);
  }
  return text;
}

JsonRules TimeFormats::Rules(bool omit_nulls) const {
  return {omit_nulls, [this](const Column& column, int64_t row) { return Text(column, row); }};
}

MalformedRule::MalformedRule(const Options& options)
    : column(options.Text("columnNameOfCorruptRecord", "_corrupt_record")) {
  const std::string name = Upper(options.Text("mode", "PERMISSIVE"));
  if (!IsAmong(name, "PERMISSIVE DROPMALFORMED FAILFAST"))
    throw BadInput("The option mode must be PERMISSIVE, DROPMALFORMED or FAILFAST, not {}",
                   Excerpt(name));
  if (name != "PERMISSIVE") mode = name == "FAILFAST" ? kFail : kDrop;
}

Field TypeOfHugeInteger(std::string_view text) {
  const auto digits =
      static_cast<int>(text.size() - std::min(text.find_first_of("123456789"), text.size()));
  if (digits > kMaxDecimalDigits) return MakeField("", Kind::kDouble);
  return {{"", Kind::kDecimal, digits, 0}, {}};
}

Field WiderInferredType(Field left, const Field& right) {
  const auto as = [&](Field type) {
    type.name = std::move(left.name);
    return type;
  };
  if (right.kind == Kind::kNull) return left;
  if (left.kind == Kind::kNull) return as(right);
  if (IsNumber(left.kind) && IsNumber(right.kind)) {
    if (left.kind == Kind::kDouble || right.kind == Kind::kDouble)
      return as(MakeField("", Kind::kDouble));
    if (left.kind != Kind::kDecimal && right.kind != Kind::kDecimal)
      return as(MakeField("", std::max(left.kind, right.kind)));
    const auto whole = [](const Field& type) {
      return type.kind == Kind::kDecimal ? type.precision - type.scale
             : type.kind == Kind::kInt   ? 10
                                         : 20;
    };
    const int scale = std::max(left.scale, right.scale);
    const int precision = std::max(whole(left), whole(right)) + scale;
    return as(precision > kMaxDecimalDigits ? MakeField("", Kind::kDouble)
                                            : Field{{"", Kind::kDecimal, precision, scale}, {}});
  }
  if (std::minmax({left.kind, right.kind}) == std::pair(Kind::kDate, Kind::kTimestamp))
    return as(MakeField("", Kind::kTimestamp));
  if (left.kind != right.kind) return as(MakeField("", Kind::kString));
  // Fields are kept sorted by name.
  for (const Field& child : right.children) {
    const auto place = std::ranges::lower_bound(left.children, child.name, {}, &Field::name);
    if (place != left.children.end() && place->name == child.name) {
      *place = WiderInferredType(std::move(*place), child);
    } else {
      left.children.insert(place, child);
    }
  }
  if (left.children.size() > kMaxFields)
    throw BadInput("The records have more than the limit of {} fields", kMaxFields);
  return left;
}

}  // namespace mastic
