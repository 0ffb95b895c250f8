#include <cmath>
#include <numbers>

#include "base/hash.h"
#include "base/text.h"
#include "eval/binder.h"
#include "eval/coercion.h"
#include "eval/decimal.h"
#include "eval/functions/families.h"
#include "eval/row_kernel.h"
#include "frame/value_parser.h"

namespace mastic {
namespace {

Function OfDouble(Audience audience, const char* names, double (*compute)(double),
                  const char* label = "") {
  return Computed(audience, names, "col", [compute](double value) { return compute(value); })
      .Labelled(label);
}

/// Spark gives null outside a logarithm's domain.
Function Logarithm(const char* names, double (*compute)(double), double bound, const char* label) {
  return Computed(kSpark, names, "col",
                  [=](double value) {
                    return value <= bound ? std::nullopt : std::optional(compute(value));
                  })
      .Labelled(label);
}

TermPtr RoundDecimal(const Call& call, int places, RoundTo mode) {
  const Field& from = call.type(0);
  const int whole = from.precision - from.scale + 1;
  const bool keeps_scale = call.athena() && call.name != "ceil" && call.name != "floor" &&
                           call.syntax != nullptr && call.syntax->args.size() == 2;
  const int scale = keeps_scale ? from.scale : std::clamp(places, 0, from.scale);
  const Field type =
      DecimalType(std::min(std::max(whole, 1 - places) + scale, kMaxDecimalDigits), scale);
  return PerRow(
      call,
      [=, from_scale = from.scale](Int128 value) {
        const int kept = std::min(places, from_scale);
        return WithinDigits(Rescale(*Rescale(value, from_scale, kept, mode), kept, type.scale),
                            type.precision);
      },
      type);
}

/// The number of places is the last argument, and is taken off.
TermPtr Round(Call& call, RoundTo mode) {
  if (IsNullConstant(*call.args[1])) return NullTerm(call.type(0));
  const int places = std::clamp(call.Constant(1).Value<int32_t>(0), -1000, 1000);
  call.args.pop_back();
  call.name += fmt::format(" {}", places);
  const Field type = call.type(0);
  if (type.kind == Kind::kDecimal) return RoundDecimal(call, places, mode);
  if (IsInteger(type.kind) && places >= 0) return call.args[0];
  call.args[0] = call.binder.Cast(
      call.args[0], IsInteger(type.kind) ? DecimalType(20, 0) : Scalar(Kind::kDouble));
  if (IsInteger(type.kind)) return call.binder.Cast(RoundDecimal(call, places, mode), type);
  return call.binder.Cast(
      PerRow(call, [=](double value) { return RoundDouble(value, places, mode); }), type);
}

TermPtr ToWhole(Call& call) {
  const bool up = call.name != "floor";
  const RoundTo mode = up ? RoundTo::kCeiling : RoundTo::kFloor;
  if (call.args.size() == 2) {
    call.Coerce(0, !IsFloating(call.kind(0))      ? DecimalFor(call.type(0), Dialect::kSpark)
                   : call.kind(0) == Kind::kFloat ? DecimalType(14, 7)
                                                  : DecimalType(30, 15));
    return Round(call, mode);
  }
  if (call.kind(0) == Kind::kDecimal)
    return call.type(0).scale == 0 ? call.args[0] : RoundDecimal(call, 0, mode);
  const Field type = call.athena() ? call.type(0) : Scalar(Kind::kLong);
  if (IsInteger(call.kind(0))) return call.binder.Cast(call.args[0], type);
  call.Coerce(0, Scalar(Kind::kDouble));
  return call.binder.Cast(
      PerRow(call, [up](double value) { return up ? std::ceil(value) : std::floor(value); }), type);
}

std::string DigitsInBase(uint64_t value, int base) {
  std::array<char, 64> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value, base).ptr};
}

/// Numbers are unsigned, unless the new base is negative.
std::optional<std::string> ConvertBase(Text text, int32_t from, int32_t to) {
  text = Trim(text);
  if (from < 2 || from > 36 || to < -36 || to > 36 || std::abs(to) < 2 || text.empty())
    return std::nullopt;
  bool negative = text.starts_with('-');
  uint64_t value = 0;
  if (std::from_chars(text.data() + (negative ? 1 : 0), text.data() + text.size(), value, from)
          .ec == std::errc::result_out_of_range)
    value = ~uint64_t{0};
  const bool high = static_cast<int64_t>(value) < 0;
  if (negative && to > 0) value = high ? ~uint64_t{0} : 0 - value;
  if (to < 0 && high) {
    value = 0 - value;
    negative = true;
  }
  return (negative && to < 0 ? "-" : "") + Upper(DigitsInBase(value, std::abs(to)));
}

std::optional<int64_t> WidthBucket(double value, double first, double last, int64_t count) {
  if (count <= 0 || count == std::numeric_limits<int64_t>::max() || std::isnan(value) ||
      first == last || !std::isfinite(first) || !std::isfinite(last))
    return std::nullopt;
  if (first < last ? value < first : value > first) return 0;
  if (first < last ? value >= last : value <= last) return count + 1;
  return static_cast<int64_t>(static_cast<double>(count) * (value - first) / (last - first)) + 1;
}

}  // namespace

Functions MathFunctions() {
  using std::numbers::pi;
  return {
      OfDouble(kBoth, "sqrt", std::sqrt, "SQRT"),
      OfDouble(kBoth, "cbrt", std::cbrt, "CBRT"),
      OfDouble(kBoth, "exp", std::exp, "EXP"),
      OfDouble(kSpark, "expm1", std::expm1, "EXPM1"),
      OfDouble(kBoth, "sin", std::sin, "SIN"),
      OfDouble(kBoth, "cos", std::cos, "COS"),
      OfDouble(kBoth, "tan", std::tan, "TAN"),
      OfDouble(kBoth, "asin", std::asin, "ASIN"),
      OfDouble(kBoth, "acos", std::acos, "ACOS"),
      OfDouble(kBoth, "atan", std::atan, "ATAN"),
      OfDouble(kBoth, "sinh", std::sinh, "SINH"),
      OfDouble(kBoth, "cosh", std::cosh, "COSH"),
      OfDouble(kBoth, "tanh", std::tanh, "TANH"),
      OfDouble(kSpark, "rint", std::nearbyint),
      OfDouble(
          kSpark, "asinh",
          [](double x) { return std::isinf(x) ? x : std::log(x + std::sqrt(x * x + 1)); }, "ASINH"),
      OfDouble(
          kSpark, "acosh", [](double x) { return std::log(x + std::sqrt(x * x - 1)); }, "ACOSH"),
      OfDouble(
          kSpark, "atanh", [](double x) { return (std::log1p(x) - std::log1p(-x)) / 2; }, "ATANH"),
      OfDouble(
          kSpark, "cot", [](double x) { return 1 / std::tan(x); }, "COT"),
      OfDouble(
          kSpark, "sec", [](double x) { return 1 / std::cos(x); }, "SEC"),
      OfDouble(
          kSpark, "csc", [](double x) { return 1 / std::sin(x); }, "CSC"),
      OfDouble(
          kBoth, "degrees", [](double x) { return x * (180 / pi); }, "DEGREES"),
      OfDouble(
          kBoth, "radians", [](double x) { return x * (pi / 180); }, "RADIANS"),
      OfDouble(kSpark, "sign", [](double x) { return x > 0   ? 1
                                                     : x < 0 ? -1
                                                             : x; }),
      Defined(kSpark, "signum", "col:double", "sign($1)").Labelled("SIGNUM"),
      Defined(kAthena, "sign", "x:number",
              "_like($1, CASE WHEN is_nan($1) THEN $1 WHEN $1 > 0 THEN 1 WHEN $1 < 0 THEN -1 ELSE "
              "$1 END)"),
      Logarithm("ln", std::log, 0, ""),
      Logarithm("log10", std::log10, 0, "LOG10"),
      Logarithm("log1p", std::log1p, -1, "LOG1P"),
      Logarithm(
          "log2", [](double x) { return std::log(x) / std::numbers::ln2; }, 0, "LOG2"),
      OfDouble(kAthena, "ln", std::log),
      OfDouble(kAthena, "log10", std::log10),
      OfDouble(kAthena, "log2", std::log2),
      Defined(kSpark, "log", "arg1:double", "ln($1)").Labelled("LOG(E(), {0})"),
      Computed(kSpark, "log", "arg1, arg2",
               [](double base, double x) {
                 return base <= 0 || x <= 0 ? std::nullopt
                                            : std::optional(std::log(x) / std::log(base));
               })
          .Labelled("LOG"),
      Defined(kAthena, "log", "base:double, x:double", "ln($2) / ln($1)"),
      Defined(kBoth, "pow", "col1:double, col2:double", "power($1, $2)"),
      Computed(kBoth, "power", "col1, col2",
               [](double base, double exponent) {
                 // Java's answer, where C's is 1.
                 return std::isnan(exponent) || (std::abs(base) == 1 && std::isinf(exponent))
                            ? std::nan("")
                            : std::pow(base, exponent);
               })
          .Labelled("POWER"),
      Computed(kBoth, "atan2", "col1, col2",
               [](double y, double x) { return std::atan2(y + 0.0, x + 0.0); })
          .Labelled("ATAN2"),
      Computed(kSpark, "hypot", "col1, col2", [](double x, double y) { return std::hypot(x, y); })
          .Labelled("HYPOT"),
      Defined(kBoth, "pi", "", "3.141592653589793D").Labelled("PI"),
      Defined(kBoth, "e", "", "2.718281828459045D").Labelled("E"),
      Defined(kAthena, "nan", "", "CAST('NaN' AS DOUBLE)"),
      Defined(kAthena, "infinity", "", "CAST('Infinity' AS DOUBLE)"),
      Computed(kAthena, "is_nan", "x", [](double x) { return std::isnan(x); }),
      Computed(kAthena, "is_finite", "x", [](double x) { return std::isfinite(x); }),
      Computed(kAthena, "is_infinite", "x", [](double x) { return std::isinf(x); }),
      Defined(kSpark, "isnan", "col:double", "coalesce(is_nan($1), false)"),
      Built(kBoth, "round", "col:number, scale:int=0",
            [](Call& call) { return Round(call, RoundTo::kHalfUp); }),
      Built(kSpark, "bround", "col:number, scale:int=0",
            [](Call& call) { return Round(call, RoundTo::kHalfEven); }),
      Built(kAthena, "truncate", "x:number, places:int=0",
            [](Call& call) { return Round(call, RoundTo::kZero); }),
      Built(kBoth, "ceil", "col:number", ToWhole).Labelled("CEIL"),
      Built(kBoth, "ceiling", "col:number", ToWhole),
      Built(kBoth, "floor", "col:number", ToWhole).Labelled("FLOOR"),
      Built(kSpark, "ceil ceiling floor", "col:number, scale:int", ToWhole),
      Computed(kSpark, "factorial", "col",
               [](int32_t count) -> std::optional<int64_t> {
                 if (count < 0 || count > 20) return std::nullopt;
                 int64_t product = 1;
                 for (; count > 1; --count) product *= count;
                 return product;
               }),
      Computed(kSpark, "bin", "col", [](int64_t value) { return DigitsInBase(value, 2); }),
      Computed(kSpark, "conv", "col, fromBase, toBase",
               [](Text text, int32_t from, int32_t to) { return ConvertBase(text, from, to); }),
      Defined(kAthena, "to_base", "x:bigint, radix:int",
              "lower(conv(CAST($1 AS STRING), 10, -$2))"),
      Computed(kAthena, "from_base", "text, radix",
               [](Text text, int32_t base) {
                 int64_t value = 0;
                 const char* end = text.data() + text.size();
                 if (base < 2 || base > 36 ||
                     std::from_chars(text.data(), end, value, base) !=
                         std::from_chars_result{end, {}})
                   throw BadInput("{} is not a number in base {}", Excerpt(text), base);
                 return value;
               }),
      Computed(kBoth, "width_bucket", "v, min, max, numBucket",
               [](double value, double first, double last, int64_t count) {
                 return WidthBucket(value, first, last, count);
               }),
  };
}

}  // namespace mastic
