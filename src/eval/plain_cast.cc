#include "eval/plain_cast.h"

#include <cmath>

#include "base/text.h"
#include "base/utf8.h"
#include "eval/coercion.h"
#include "eval/decimal.h"
#include "eval/value_text.h"
#include "expr/parser.h"
#include "formats/spark/spark_values.h"
#include "frame/scalar_cast.h"
#include "frame/time/calendar.h"
#include "frame/value_parser.h"

namespace mastic {
namespace {

using enum CastOutcome;

/// Converts values that are not null, and appends them if they convert.
class Caster {
 public:
  Caster(const Column& from, Column& to, CastMode mode, Dialect dialect,
         const SqlSettings& settings)
      : from_(from),
        to_(to),
        lenient_(mode == CastMode::kLenient),
        athena_(dialect == Dialect::kAthena),
        settings_(settings),
        from_zone_(settings.ZoneOf(from)),
        to_zone_(settings.ZoneOf(to)) {}

  CastOutcome Push(int64_t row) {
    if (IsBytes(to_.kind)) return ToBytes(row);
    if (from_.kind == Kind::kString) return FromText(from_.Bytes(row));
    if (IsFloating(from_.kind)) return FromFloating(row);
    if (from_.kind == Kind::kDecimal) return FromDecimal({from_.Value<Int128>(row), from_.scale});
    if (IsDateOrTimestamp(from_.kind)) return FromTime(from_.Integer(row));
    if (IsInterval(from_.kind)) return FromInterval(from_.Integer(row));
    if (from_.kind == Kind::kBoolean && to_.kind == Kind::kTimestamp)
      return Whole(from_.Integer(row));
    return FromDecimal({from_.Integer(row), 0});
  }

 private:
  template <typename T>
  CastOutcome Value(std::optional<T> value) {
    if (value) to_.Push(*value);
    return value ? kConverted : kUnconvertible;
  }

  CastOutcome Whole(std::optional<Int128> value) {
    return value && *value == static_cast<int64_t>(*value) &&
                   PushIfInRange(static_cast<int64_t>(*value), to_)
               ? kConverted
               : kOverflow;
  }

  CastOutcome ToBytes(int64_t row) {
    text_.clear();
    if (IsBytes(from_.kind) && (to_.kind == Kind::kBinary || from_.kind == Kind::kString)) {
      text_ = from_.Bytes(row);
    } else if (to_.kind == Kind::kBinary) {
      for (size_t byte = ValueWidth(from_.kind); byte-- > 0;)
        text_ += static_cast<char>(from_.Integer(row) >> (8 * byte));
    } else {
      AppendValueText(from_, row, athena_ ? TextStyle::kAthenaCast : TextStyle::kSparkCast,
                      settings_, text_);
    }
    to_.PushBytes(text_);
    return kConverted;
  }

  template <typename T>
  CastOutcome FloatingFromText(std::string_view text) {
    const auto value = ParseJavaFloating<T>(text);
    if (value || athena_) return Value(value);
    const std::string word = Lower(Trim(text));
    if (!IsAmong(word, "inf +inf -inf infinity +infinity -infinity nan")) return kUnconvertible;
    return Value(std::optional(static_cast<T>(*ParseDouble(word))));
  }

  CastOutcome IntegerFromText(std::string_view text) {
    std::optional<int64_t> value = ParseJavaInteger(text);
    if (!value) {
      text = Trim(text);
      const size_t point = lenient_ ? text.find('.') : std::string_view::npos;
      const std::string_view whole = text.substr(0, point);
      if (point != std::string_view::npos && !std::ranges::all_of(text.substr(point + 1), IsDigit))
        return kUnconvertible;
      const bool only_fraction =
          point != std::string_view::npos && (whole.empty() || whole == "-" || whole == "+");
      value = only_fraction ? 0 : ParseJavaInteger(whole);
    }
    return value && PushIfInRange(*value, to_) ? kConverted : kUnconvertible;
  }

  CastOutcome FromText(std::string_view text) {
    if (IsInteger(to_.kind)) return IntegerFromText(text);
    switch (to_.kind) {
      case Kind::kDouble: return FloatingFromText<double>(text);
      case Kind::kFloat: return FloatingFromText<float>(text);
      case Kind::kBoolean: return Value(ParseBoolean(text));
      case Kind::kDecimal:
        return PushFromText(text, to_) == kConverted ? kConverted : kUnconvertible;
      case Kind::kDate:
        // Athena takes neither a part of a date nor a time after it.
        if (athena_ && (std::ranges::count(text, '-') < 2 ||
                        Trim(text).find_first_of(" T") != std::string_view::npos))
          return kUnconvertible;
        return Value(ParseSqlDate(text));
      case Kind::kTimestamp:
      case Kind::kTimestampNtz: {
        const auto time = ParseSqlTimestamp(text, athena_);
        if (!time || (to_.kind == Kind::kTimestampNtz &&
                      text.substr(0, 3).find_first_of(":T") != std::string_view::npos))
          return kUnconvertible;
        return Whole(to_.kind == Kind::kTimestamp ? time->InstantIn(to_zone_) : time->local);
      }
      default: {
        const size_t open = text.find('\'');
        const auto value = ParseIntervalFields(
            open == std::string_view::npos ? text
                                           : text.substr(open + 1, text.rfind('\'') - open - 1),
            TypeOf(to_));
        return value ? Whole(*value) : kUnconvertible;
      }
    }
  }

  CastOutcome FromFloating(int64_t row) {
    const double value = from_.Floating(row);
    if (to_.kind == Kind::kBoolean) return Whole(value != 0 ? 1 : 0);
    if (to_.kind == Kind::kDecimal) {
      // A float converts by the digits of the double that equals it.
      if (const auto nearest = NearestIfClear(value, to_.scale))
        return Value(WithinDigits(*nearest, to_.precision));
      const bool fits =
          std::isfinite(value) && PushFromText(fmt::format("{}", value), to_) == kConverted;
      return fits ? kConverted : kUnconvertible;
    }
    if (std::isnan(value) && lenient_ && IsInteger(to_.kind)) return Whole(0);
    if (std::isnan(value) || (std::isinf(value) && !IsInteger(to_.kind))) return kUnconvertible;
    const double whole = to_.kind == Kind::kTimestamp ? value * kMicrosPerSecond
                         : athena_                    ? std::round(value)
                                                      : value;
    return std::abs(whole) < 1e19 ? Whole(static_cast<Int128>(whole)) : kOverflow;
  }

  CastOutcome FromDecimal(Decimal value) {
    switch (to_.kind) {
      case Kind::kBoolean: return Whole(value.unscaled != 0 ? 1 : 0);
      case Kind::kDouble: return Value(std::optional(ToDouble(value)));
      case Kind::kFloat: return Value(std::optional(static_cast<float>(ToDouble(value))));
      case Kind::kDecimal:
        return Value(WithinDigits(Rescale(value.unscaled, value.scale, to_.scale), to_.precision));
      case Kind::kTimestamp: return Whole(Rescale(value.unscaled, value.scale, 6, RoundTo::kZero));
      case Kind::kMonthInterval:
      case Kind::kDayInterval: {
        const bool in_seconds = to_.scale == kSeconds;
        const auto units =
            WithinDigits(Rescale(value.unscaled, value.scale, in_seconds ? 6 : 0), 20);
        return units ? Whole(*units * (in_seconds ? 1 : UnitSize(to_.scale))) : kOverflow;
      }
      default:
        return Whole(
            Rescale(value.unscaled, value.scale, 0, athena_ ? RoundTo::kHalfUp : RoundTo::kZero));
    }
  }

  CastOutcome FromTime(int64_t value) {
    if (!IsDateOrTimestamp(to_.kind)) {
      if (from_.kind == Kind::kDate) return kUnconvertible;
      if (!IsInteger(to_.kind)) return FromDecimal({value, 6});
      return Whole(FloorDivide(value, kMicrosPerSecond)) == kConverted ? kConverted
                                                                       : kUnconvertible;
    }
    if (from_.kind == to_.kind) return Whole(value);
    const auto local = from_.kind == Kind::kDate        ? MicrosOf(value, 0)
                       : from_.kind == Kind::kTimestamp ? from_zone_.ToLocal(value)
                                                        : value;
    if (!local) return kOverflow;
    return Whole(to_.kind == Kind::kDate        ? DayOf(*local)
                 : to_.kind == Kind::kTimestamp ? to_zone_.ToInstant(*local)
                                                : *local);
  }

  CastOutcome FromInterval(int64_t value) {
    if (IsInterval(to_.kind))
      return Whole(to_.scale == kSeconds ? value : value - value % UnitSize(to_.scale));
    return FromDecimal(from_.scale == kSeconds ? Decimal{value, 6}
                                               : Decimal{value / UnitSize(from_.scale), 0});
  }

  const Column& from_;
  Column& to_;
  bool lenient_;
  bool athena_;
  const SqlSettings& settings_;
  const TimeZone& from_zone_;
  const TimeZone& to_zone_;
  std::string text_;
};

/// Whether the values stay as they are.
bool KeepsValues(const Column& from, const Field& to, const SqlSettings& settings) {
  if (IsTimestamp(from.kind) && IsTimestamp(to.kind))
    return from.kind == to.kind || (settings.ZoneOf(from).is_utc() && settings.ZoneOf(to).is_utc());
  if (from.kind == Kind::kDecimal)
    return to.kind == from.kind && to.scale == from.scale && to.precision >= from.precision;
  return (from.kind == to.kind && !IsInterval(to.kind)) ||
         (from.kind == Kind::kString && to.kind == Kind::kBinary);
}

void WidenColumn(const Column& from, Column& to) {
  WithNumberType(from.kind, [&]<typename From>(From /*zero*/) {
    WithNumberType(to.kind, [&]<typename To>(To /*zero*/) {
      std::ranges::transform(from.values.Span<From>(), to.values.Extend<To>(from.length),
                             [](From value) { return static_cast<To>(value); });
    });
  });
  to.length = from.length;
  to.valid = from.valid;
}

}  // namespace

Column CastPlain(const Column& from, const Field& to, CastMode mode, Dialect dialect,
                 const SqlSettings& settings, Tally& tally) {
  Column cast = MakeColumn(to);
  if (KeepsValues(from, to, settings)) {
    cast = from;
    static_cast<TypeHead&>(cast) = to;
    return cast;
  }
  const auto is_machine_number = [](Kind kind) { return IsInteger(kind) || IsFloating(kind); };
  if (is_machine_number(from.kind) && is_machine_number(to.kind) &&
      (from.kind < to.kind || IsFloating(to.kind))) {
    WidenColumn(from, cast);
    return cast;
  }
  cast.values.Reserve(from.length * ValueWidth(to.kind));
  Caster caster(from, cast, mode, dialect, settings);
  int64_t lost = 0;
  int64_t first_lost = 0;
  const auto text_of = [&](int64_t row) {
    return Excerpt(ValueText(from, row, TextStyle::kSparkShow, settings));
  };
  for (int64_t row = 0; row < from.length; ++row) {
    if (!from.IsNull(row)) {
      const CastOutcome outcome = caster.Push(row);
      if (outcome == kConverted) [[likely]]
        continue;
      if (outcome == kOverflow && mode != CastMode::kTry) throw Overflow(text_of(row), to);
      if (mode == CastMode::kStrict)
        throw BadInput("[CAST_INVALID_INPUT] {} cannot be cast to {}", text_of(row),
                       TypeName(to, dialect))
            .Hint("Use try_cast to get null.");
      const bool blank = from.kind == Kind::kString && Trim(from.Bytes(row)).empty();
      if (!blank && lost++ == 0) first_lost = row;
    }
    cast.PushNulls(1);
  }
  if (lost > 0 && mode == CastMode::kLenient)
    tally.Add(fmt::format("Values that do not convert to {} became null", TypeName(to)), lost,
              text_of(first_lost));
  return cast;
}

}  // namespace mastic
