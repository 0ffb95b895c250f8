// The operators on numbers, dates and intervals.

#include <cmath>

#include "base/text.h"
#include "eval/binder.h"
#include "eval/coercion.h"
#include "eval/decimal.h"
#include "eval/functions/families.h"
#include "eval/plain_cast.h"
#include "eval/row_kernel.h"
#include "frame/value_parser.h"

namespace mastic {
namespace {

[[noreturn, gnu::noinline]] void FailOverflow(int64_t left, char operation, int64_t right,
                                              size_t width) {
  static constexpr std::array kKinds = {Kind::kByte, Kind::kShort, Kind::kInt, Kind::kLong};
  throw Overflow(fmt::format("{} {} {}", left, operation, right),
                 Scalar(kKinds.at(std::countr_zero(width))));
}

template <char kOperation, typename T>
T Exactly(T left, T right) {
  if constexpr (std::is_floating_point_v<T>) {
    return kOperation == '+' ? left + right : kOperation == '-' ? left - right : left * right;
  } else {
    T result = 0;
    if (kOperation == '+'   ? __builtin_add_overflow(left, right, &result)
        : kOperation == '-' ? __builtin_sub_overflow(left, right, &result)
                            : __builtin_mul_overflow(left, right, &result)) [[unlikely]]
      FailOverflow(left, kOperation, right, sizeof(T));
    return result;
  }
}

/// Null in Spark, and an error in Athena.
std::nullopt_t DivideByZero(bool athena) {
  if (athena) throw BadInput("Division by zero").Hint("Use nullif(divisor, 0), or try().");
  return std::nullopt;
}

Field DecimalResult(char operation, const Field& left, const Field& right, bool athena) {
  const int left_whole = left.precision - left.scale;
  const int right_whole = right.precision - right.scale;
  int scale = std::max(left.scale, right.scale);
  int whole =
      operation == '%' ? std::min(left_whole, right_whole) : std::max(left_whole, right_whole) + 1;
  if (operation == '*') {
    scale = left.scale + right.scale;
    whole = left_whole + right_whole + (athena ? 0 : 1);
  } else if (operation == '/') {
    if (!athena) scale = std::max(6, left.scale + right.precision + 1);
    whole = left_whole + right.scale;
  }
  // Spark gives up digits after the point to keep those before it, but keeps six.
  if (!athena && whole + scale > kMaxDecimalDigits)
    scale = std::max(kMaxDecimalDigits - whole, std::min(scale, 6));
  if (scale > kMaxDecimalDigits)
    throw BadQuery("The product would have more than {} digits after the point", kMaxDecimalDigits);
  return DecimalType(std::clamp(whole + scale, 1, kMaxDecimalDigits), scale);
}

/// Adds, subtracts or multiplies decimals without rounding, after multiplying each by its factor.
/// Nothing unless all values fit 64 bits and all results the type, as they nearly always do.
std::optional<Column> OnSmallDecimals(const Inputs& in, char operation,
                                      std::array<int64_t, 2> factors) {
  Column result = MakeColumn(in.type);
  char* out = result.values.Extend(in.rows * sizeof(Int128));
  const Int128 limit = PowerOfTen(in.type.precision);
  if (operation == '-') factors[1] = -factors[1];
  bool fits = true;
  for (int64_t row = 0; row < in.rows; ++row) {
    const auto left = in[0]->Value<Int128>(in[0].At(row));
    const auto right = in[1]->Value<Int128>(in[1].At(row));
    const Int128 first = static_cast<int64_t>(left);
    const Int128 second = static_cast<int64_t>(right);
    const Int128 value =
        operation == '*' ? first * second : first * factors[0] + second * factors[1];
    fits &= first == left && second == right && value < limit && value > -limit;
    std::memcpy(out + row * sizeof(value), &value, sizeof(value));
  }
  result.length = in.rows;
  result.valid = in.AllValid();
  return fits ? std::optional(std::move(result)) : std::nullopt;
}

TermPtr OnDecimals(Call& call, char operation) {
  const bool athena = call.athena();
  for (TermPtr& side : call.args)
    side = call.binder.Cast(side, DecimalFor(*side, call.binder.dialect()));
  const Field type = DecimalResult(operation, call.type(0), call.type(1), athena);
  const std::array scales = {call.type(0).scale, call.type(1).scale};
  auto any = [=](Int128 left, Int128 right) -> std::optional<Int128> {
    if (right == 0 && (operation == '/' || operation == '%')) return DivideByZero(athena);
    const auto result = WithinDigits(
        Calculate(operation, {left, scales[0]}, {right, scales[1]}, type.scale), type.precision);
    if (!result && athena) throw Overflow("The result", type);
    return result;
  };
  const int exact_scale = operation == '*' ? scales[0] + scales[1] : std::max(scales[0], scales[1]);
  if (operation == '/' || operation == '%' || exact_scale != type.scale || exact_scale > 18)
    return PerRow(call, any, type);
  const std::array factors = {static_cast<int64_t>(PowerOfTen(exact_scale - scales[0])),
                              static_cast<int64_t>(PowerOfTen(exact_scale - scales[1]))};
  return call.Make(type, [operation, factors,
                          by_rows = RowFunction<decltype(any)>::MakeKernel(any, call.settings())](
                             const Inputs& in) {
    auto result = OnSmallDecimals(in, operation, factors);
    return result ? std::move(*result) : by_rows(in);
  });
}

template <typename T>
TermPtr OnMachineNumbers(const Call& call, char operation) {
  if (operation == '+')
    return PerRow(call, [](T left, T right) { return Exactly<'+'>(left, right); });
  if (operation == '-')
    return PerRow(call, [](T left, T right) { return Exactly<'-'>(left, right); });
  if (operation == '*')
    return PerRow(call, [](T left, T right) { return Exactly<'*'>(left, right); });
  return PerRow(call, [operation, athena = call.athena()](T left, T right) -> std::optional<T> {
    if constexpr (std::is_floating_point_v<T>) {
      if (right == 0 && !athena) return std::nullopt;
      return operation == '/' ? left / right : std::fmod(left, right);
    } else {
      if (right == 0) return DivideByZero(athena);
      if (right == -1) return operation == '/' ? Exactly<'-'>(T{0}, left) : T{0};
      return static_cast<T>(operation == '/' ? left / right : left % right);
    }
  });
}

TermPtr OnNumbers(Call& call, char operation) {
  for (const size_t side : {0, 1}) {
    if (call.kind(side) == Kind::kString) call.Coerce(side, Scalar(Kind::kDouble));
  }
  for (const size_t side : {0, 1}) {
    if (call.kind(side) == Kind::kNull)
      call.Coerce(side,
                  IsNumber(call.kind(1 - side)) ? call.type(1 - side) : Scalar(Kind::kDouble));
    if (!IsNumber(call.kind(side))) call.Mismatch();
  }
  if (IsExact(call.kind(0)) && IsExact(call.kind(1)) &&
      std::max(call.kind(0), call.kind(1)) == Kind::kDecimal)
    return OnDecimals(call, operation);
  if (operation == '/' && !call.athena()) {
    call.Coerce(0, Scalar(Kind::kDouble));
    call.Coerce(1, Scalar(Kind::kDouble));
  }
  return WithNumberType(call.Unify().kind, [&]<typename T>(T /*zero*/) {
    return OnMachineNumbers<T>(call, operation);
  });
}

TermPtr ScaleInterval(Call& call, bool divides) {
  const bool months = call.kind(0) == Kind::kMonthInterval;
  call.Coerce(1, Scalar(Kind::kDouble));
  const auto scale = [divides]<typename T>(T length, double factor) {
    if (divides && factor == 0) DivideByZero(true);
    const long double scaled = std::round(divides ? length / static_cast<long double>(factor)
                                                  : length * static_cast<long double>(factor));
    if (!(std::abs(scaled) <= std::numeric_limits<T>::max()))
      throw BadInput("The interval is too long");
    return static_cast<T>(scaled);
  };
  return months ? PerRow(
                      call, [=](int32_t length, double factor) { return scale(length, factor); },
                      IntervalType(kYears, kMonths))
                : PerRow(
                      call, [=](int64_t length, double factor) { return scale(length, factor); },
                      IntervalType(kDays, kSeconds));
}

/// A date or time, then what is added to it or taken from it, unless the user `swapped` them.
TermPtr Shift(Call& call, bool subtracts, bool swapped) {
  const std::string start = swapped ? "{1}" : "{0}";
  const std::string added = swapped ? "{0}" : "{1}";
  const std::string amount = subtracts ? "-$2" : "$2";
  const Kind kind = call.kind(0);
  if (call.kind(1) == Kind::kNull && !subtracts && !call.athena())
    call.args[1] = NullTerm(IntervalType(kDays, kSeconds));
  const bool by_days =
      kind == Kind::kDate && call.kind(1) == Kind::kDayInterval && call.type(1).scale == kDays;
  const std::string days = "extractansiintervaldays(" + added + ")";
  if (IsInterval(call.kind(1)))
    call.SetLabel(by_days
                      ? "date_add(" + start + ", " + (subtracts ? "(- " + days + ")" : days) + ")"
                      : start + " {name} " + added);
  if (kind == Kind::kString && IsInterval(call.kind(1)) && !call.athena())
    return call.Expand("CAST(CAST($1 AS TIMESTAMP) + " + amount + " AS STRING)");
  if (IsInterval(call.kind(1))) {
    const bool whole_days =
        call.kind(1) == Kind::kMonthInterval || call.type(1).scale == kDays || call.athena();
    const Field result = kind == Kind::kDate && whole_days ? call.type(0)
                         : IsTimestamp(kind)               ? call.type(0)
                                                           : Scalar(Kind::kTimestamp);
    const char* sql = call.kind(1) == Kind::kMonthInterval ? "_add_months($1, {})"
                      : result.kind != Kind::kTimestamp
                          ? "_add_duration($1, {})"
                          // Whole days go by the calendar, and the rest by the clock.
                          : "_add_to_instant(_like($3, _add_duration($1, _whole_days({0}))), {0} - "
                            "_whole_days({0}))";
    call.args.push_back(NullTerm(result));
    return call.binder.Cast(call.Expand(fmt::format(fmt::runtime(sql), amount)), result);
  }
  if (kind == Kind::kDate && !call.athena() &&
      (call.kind(1) <= Kind::kInt || (call.kind(1) == Kind::kString && !subtracts))) {
    call.SetLabel((subtracts ? "date_sub(" : "date_add(") + start + ", " + added + ")");
    return call.Expand(subtracts ? "date_sub($1, $2)" : "date_add($1, $2)");
  }
  if (!subtracts) call.Mismatch();
  for (const size_t side : {0, 1}) {
    if (call.kind(side) == Kind::kString) call.Coerce(side, call.type(1 - side));
  }
  const Kind common = call.Unify().kind;
  if (!IsDateOrTimestamp(common)) call.Mismatch();
  for (const size_t side : {0, 1}) call.Coerce(side, Scalar(Kind::kTimestampNtz));
  return PerRow(
      call, [](int64_t end, int64_t start) { return Exactly<'-'>(end, start); },
      IntervalType(kDays, common == Kind::kDate ? kDays : kSeconds));
}

TermPtr Operate(Call& call) {
  const char operation = call.name[0];
  const auto is_time = [](Kind kind) { return IsDateOrTimestamp(kind) || IsInterval(kind); };
  if (!is_time(call.kind(0)) && !is_time(call.kind(1))) return OnNumbers(call, operation);
  if (operation == '%') call.Mismatch();
  if (operation == '*' || operation == '/') {
    if (operation == '*' && IsInterval(call.kind(1))) {
      std::swap(call.args[0], call.args[1]);
      call.SetLabel("({1} * {0})");
    }
    if (!IsInterval(call.kind(0))) call.Mismatch();
    return ScaleInterval(call, operation == '/');
  }
  if (IsInterval(call.kind(0)) && (call.kind(0) == call.kind(1) || call.kind(1) == Kind::kNull)) {
    const Field type = call.Unify();
    const auto add = [operation]<typename T>(T left, T right) {
      return operation == '+' ? Exactly<'+'>(left, right) : Exactly<'-'>(left, right);
    };
    return type.kind == Kind::kMonthInterval
               ? PerRow(
                     call, [=](int32_t left, int32_t right) { return add(left, right); }, type)
               : PerRow(call, [=](int64_t left, int64_t right) { return add(left, right); }, type);
  }
  const bool swaps =
      operation == '+' && (IsInterval(call.kind(0)) ||
                           (!IsDateOrTimestamp(call.kind(0)) && IsDateOrTimestamp(call.kind(1))));
  if (swaps) std::swap(call.args[0], call.args[1]);
  if (IsNumber(call.kind(0)) || IsInterval(call.kind(0))) call.Mismatch();
  return Shift(call, operation == '-', swaps);
}

/// Negates the value or, for abs, only one that is negative.
TermPtr ChangeSign(Call& call) {
  if (!IsNumber(call.kind(0)) && !IsInterval(call.kind(0))) call.Coerce(0, Scalar(Kind::kDouble));
  if (call.name == "unary+" || call.name == "positive") return call.args[0];
  const bool always = call.name != "abs";
  const Field& type = call.type(0);
  if (type.kind == Kind::kDecimal)
    return PerRow(
        call, [always](Int128 value) { return always || value < 0 ? -value : value; }, type);
  const Kind stored = type.kind == Kind::kMonthInterval ? Kind::kInt
                      : type.kind == Kind::kDayInterval ? Kind::kLong
                                                        : type.kind;
  return WithNumberType(stored, [&]<typename T>(T /*zero*/) {
    return PerRow(
        call,
        [always](T value) -> T {
          if constexpr (std::is_floating_point_v<T>) {
            return always ? -value : std::abs(value);
          } else {
            return always || value < 0 ? Exactly<'-'>(T{0}, value) : value;
          }
        },
        type);
  });
}

TermPtr WholeQuotient(Call& call) {
  if (!IsExact(call.Unify().kind) && call.kind(0) != Kind::kNull) call.Mismatch();
  if (call.kind(0) == Kind::kDecimal) {
    return call.binder.Cast(PerRow(
                                call,
                                [](Int128 left, Int128 right) {
                                  return right == 0 ? std::nullopt : std::optional(left / right);
                                },
                                DecimalType(kMaxDecimalDigits, 0)),
                            Scalar(Kind::kLong));
  }
  for (const size_t side : {0, 1}) call.Coerce(side, Scalar(Kind::kLong));
  return OnMachineNumbers<int64_t>(call, '/');
}

TermPtr Bitwise(Call& call) {
  const Field type = call.Unify();
  for (const size_t side : {0, 1}) call.Coerce(side, Scalar(Kind::kLong));
  const char operation = call.name[0];
  return call.binder.Cast(PerRow(call,
                                 [operation](int64_t left, int64_t right) {
                                   return operation == '&'   ? left & right
                                          : operation == '|' ? left | right
                                                             : left ^ right;
                                 }),
                          type);
}

/// Shifts as Java does, by the low bits of the distance.
template <typename T>
Functions Shifts() {
  using Bits = std::make_unsigned_t<T>;
  constexpr int kMask = sizeof(T) * 8 - 1;
  const auto left = [](T value, int32_t by) {
    return static_cast<T>(static_cast<Bits>(value) << (by & kMask));
  };
  const auto right = [](T value, int32_t by) { return value >> (by & kMask); };
  const auto plain = [](T value, int32_t by) {
    return static_cast<T>(static_cast<Bits>(value) >> (by & kMask));
  };
  return {Computed(kSpark, "shiftleft", "col, numBits", left),
          Computed(kSpark, "shiftright", "col, numBits", right),
          Computed(kSpark, "shiftrightunsigned", "col, numBits", plain),
          Computed(kAthena, "bitwise_left_shift", "value, shift", left),
          Computed(kAthena, "bitwise_right_shift", "value, shift", plain),
          Computed(kAthena, "bitwise_right_shift_arithmetic", "value, shift", right)};
}

/// The operands are computed first, so that only the operator's own error becomes null.
std::string Tried(std::string_view symbol) {
  return fmt::format("if($1 IS NULL OR $2 IS NULL, NULL, try($1 {} $2))", symbol);
}

}  // namespace

Functions Arithmetic() {
  Functions functions = {
      Built(kBoth, "+ - * / %", "left, right", Operate).Labelled("({0} {name} {1})"),
      Built(kSpark, "~div", "left, right", WholeQuotient).Labelled("({0} div {1})"),
      Built(kBoth, "~mod", "dividend, divisor", [](Call& call) { return call.Expand("$1 % $2"); }),
      Built(kSpark, "pmod", "dividend, divisor",
            [](Call& call) {
              call.args.push_back(call.Expand("$1 % $2"));
              // The divisor's sign decides whether the sum can overflow, so it is done in a wider
              // type.
              const std::string sum = IsInteger(call.kind(2))
                                          ? "(CAST($3 AS DECIMAL(20, 0)) + $2) % $2"
                                          : "($3 + $2) % $2";
              return call.Expand("if($3 < 0, _like($3, " + sum + "), $3)");
            }),
      Built(kBoth, "~unary-", "col", ChangeSign).Labelled("(- {0})"),
      Built(kSpark, "negative negate", "col", ChangeSign).Labelled("negative"),
      Built(kBoth, "~unary+ positive", "col", ChangeSign).Labelled("(+ {0})"),
      Built(kBoth, "abs", "col", ChangeSign),
      Defined(kSpark, "try_add", "left, right", Tried("+")),
      Defined(kSpark, "try_subtract", "left, right", Tried("-")),
      Defined(kSpark, "try_multiply", "left, right", Tried("*")),
      Defined(kSpark, "try_divide", "left, right", Tried("/")),
      Defined(kSpark, "try_mod", "left, right", "$1 % $2"),
      Built(kSpark, "& | ^", "left:integral, right:integral", Bitwise).Labelled("({0} {name} {1})"),
      Defined(kSpark, "~ bitwise_not", "col:integral", "$1 ^ -1Y").Labelled("~{0}"),
      Defined(kSpark, "<<", "value, by", "shiftleft($1, $2)").Labelled("({0} << {1})"),
      Defined(kSpark, ">>", "value, by", "shiftright($1, $2)").Labelled("({0} >> {1})"),
      Defined(kSpark, ">>>", "value, by", "shiftrightunsigned($1, $2)").Labelled("({0} >>> {1})"),
      Defined(kAthena, "bitwise_and", "x:bigint, y:bigint", "$1 & $2"),
      Defined(kAthena, "bitwise_or", "x:bigint, y:bigint", "$1 | $2"),
      Defined(kAthena, "bitwise_xor", "x:bigint, y:bigint", "$1 ^ $2"),
      Defined(kAthena, "bitwise_not", "x:bigint", "$1 ^ -1"),
      Computed(kSpark, "bit_count", "col",
               [](int64_t value) { return std::popcount(static_cast<uint64_t>(value)); }),
      Defined(kSpark, "bit_get getbit", "col:bigint, pos:int",
              "if($2 BETWEEN 0 AND 63, CAST(shiftright($1, $2) & 1 AS TINYINT), if($2 IS NULL, "
              "NULL, raise_error('The position of the bit is out of range')))"),
      Built(kInternal, "_like", "model, value",
            [](Call& call) { return call.binder.Cast(call.args[1], call.type(0)); }),
  };
  for (const Functions& shifts : {Shifts<int32_t>(), Shifts<int64_t>()})
    functions.insert(functions.end(), shifts.begin(), shifts.end());
  return functions;
}

}  // namespace mastic
