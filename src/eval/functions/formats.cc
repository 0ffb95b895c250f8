// Printing numbers and other values by a format.

#include <array>
#include <charconv>
#include <cmath>

#include "base/text_cursor.h"
#include "base/utf8.h"
#include "eval/binder.h"
#include "eval/decimal.h"
#include "eval/functions/families.h"
#include "eval/row_kernel.h"
#include "eval/value_text.h"
#include "frame/value_parser.h"
#include "frame/value_printer.h"

namespace mastic {
namespace {

std::string WithThousands(std::string number) {
  const size_t first = number.starts_with('-') ? 1 : 0;
  for (size_t at = std::min(number.find('.'), number.size()); at > first + 3;)
    number.insert(at -= 3, ",");
  return number;
}

/// The number with `places` digits after the point.
std::string FixedPoint(const Column& numbers, int64_t row, int places, RoundTo mode) {
  std::string text;
  if (IsFloating(numbers.kind)) {
    const double value = numbers.Floating(row);
    // DecimalFormat rounds the exact value; Formatter rounds its shortest digits.
    if (mode == RoundTo::kHalfEven) return fmt::format("{:.{}f}", value, places);
    std::array<char, 400> digits{};
    const double rounded = std::copysign(RoundDouble(value, places, mode), value);
    text.assign(digits.data(),
                std::to_chars(digits.begin(), digits.end(), rounded, std::chars_format::fixed).ptr);
  } else {
    const int scale = std::min(places, numbers.scale);
    const Int128 unscaled =
        numbers.kind == Kind::kDecimal ? numbers.Value<Int128>(row) : numbers.Integer(row);
    std::array<char, kMaxPrintedBytes> digits{};
    text.assign(digits.data(),
                PrintDecimal(*Rescale(unscaled, numbers.scale, scale, mode), scale, digits.data()));
    if (unscaled < 0 && text[0] != '-') text.insert(0, "-");
  }
  if (places == 0) return text;
  if (text.find('.') == std::string::npos) text += '.';
  text.resize(text.find('.') + 1 + places, '0');
  return text;
}

TermPtr FormatNumber(Call& call) {
  return call.Make(Scalar(Kind::kString), [](const Inputs& in) {
    Column result = MakeColumn(in.type);
    for (int64_t row = 0; row < in.rows; ++row) {
      const int places = std::min(in[1]->Value<int32_t>(in[1].At(row)), 340);
      const double value = IsFloating(in[0]->kind) ? in[0]->Floating(in[0].At(row)) : 0;
      if (in[0].IsNull(row) || in[1].IsNull(row) || places < 0) {
        result.PushNulls(1);
      } else if (!std::isfinite(value)) {
        result.PushBytes(std::isnan(value) ? "NaN" : value < 0 ? "-∞" : "∞");
      } else {
        result.PushBytes(
            WithThousands(FixedPoint(*in[0], in[0].At(row), places, RoundTo::kHalfEven)));
      }
    }
    return result;
  });
}

/// One % of Java's Formatter.
struct Conversion {
  std::string flags;
  int64_t width = 0;
  int precision = -1;
  char letter = 0;

  bool Has(char flag) const { return flags.find(flag) != std::string::npos; }

  std::string Number(const Column& values, int64_t row) const {
    const char lower = static_cast<char>(letter | 0x20);
    const bool is_whole = IsInteger(values.kind);
    if (!IsNumber(values.kind) ||
        is_whole != (lower == 'd' || lower == 'x' || lower == 'o' || lower == 'c'))
      throw BadInput("The format %{} does not fit a value of {}", letter, TypeName(TypeOf(values)));
    const uint64_t bits =
        is_whole ? values.Integer(row) & (~uint64_t{0} >> (64 - 8 * ValueWidth(values.kind))) : 0;
    if (lower == 'x' || lower == 'o')
      return lower == 'x' ? fmt::format("{:x}", bits) : fmt::format("{:o}", bits);
    if (lower == 'c') return FromCodePoints(std::u32string(1, bits));
    const double value = IsFloating(values.kind) ? values.Floating(row)
                         : is_whole ? 0
                                    : ToDouble({values.Value<Int128>(row), values.scale});
    if (!std::isfinite(value))
      return std::isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity";
    const int places = is_whole ? 0 : precision < 0 ? 6 : precision;
    std::string text = lower == 'e' ? fmt::format("{:.{}e}", value, places)
                                    : FixedPoint(values, row, places, RoundTo::kHalfUp);
    if (Has(',')) text = WithThousands(text);
    if (text[0] == '-') return Has('(') ? "(" + text.substr(1) + ")" : text;
    return (Has('+') ? "+" : Has(' ') ? " " : "") + text;
  }

  std::string Apply(const Column& values, int64_t row, const SqlSettings& settings) const {
    const char lower = static_cast<char>(letter | 0x20);
    if (Text("sbdxocfe").find(lower) == Text::npos)
      throw Unsupported("The format %{} is not supported", letter);
    std::string text;
    if (lower == 'b') {
      text = !values.IsNull(row) && (values.kind != Kind::kBoolean || values.Value<bool>(row))
                 ? "true"
                 : "false";
    } else if (lower == 's' || values.IsNull(row)) {
      text = ValueText(values, row, TextStyle::kSparkCast, settings);
      if (precision >= 0) text.resize(BytesOfCharacters(text, precision));
    } else {
      text = Number(values, row);
    }
    if (letter != lower) text = UnicodeUpper(text);
    const auto missing = static_cast<size_t>(std::max<int64_t>(0, width - CountCharacters(text)));
    if (Has('0') && !values.IsNull(row))
      return text.insert(std::min(text.find_first_not_of("+- ("), text.size()), missing, '0');
    return text.insert(Has('-') ? text.size() : 0, missing, ' ');
  }
};

std::string FormatRow(const Inputs& in, int64_t row, const SqlSettings& settings) {
  const Text format = in[0]->Bytes(in[0].At(row));
  TextCursor text(format);
  std::string out;
  for (int64_t next = 1; !text.done();) {
    if (!text.Take("%") || text.rest().starts_with('%')) {
      out += text.rest()[0];
      text.Skip(1);
      continue;
    }
    if (text.Take("n")) {
      out += '\n';
      continue;
    }
    TextCursor ahead = text;
    int64_t index = ahead.TakeNumber(1, 4);
    ahead.Take("$") ? static_cast<void>(text = ahead) : static_cast<void>(index = next++);
    Conversion conversion{
        std::string(text.rest().substr(0, text.rest().find_first_not_of("-+ 0,(")))};
    text.Skip(conversion.flags.size());
    conversion.width = text.TakeNumber(0, 6);
    if (text.Take(".")) conversion.precision = static_cast<int>(text.TakeNumber(0, 3));
    if (text.done() || index < 1 || index >= std::ssize(in.values))
      throw BadInput("The format {} does not fit its arguments", Excerpt(format));
    conversion.letter = text.rest()[0];
    text.Skip(1);
    out += conversion.Apply(*in[index], in[index].At(row), settings);
  }
  return out;
}

TermPtr FormatString(Call& call) {
  return call.Make(call.type(0), [settings = call.settings()](const Inputs& in) {
    Column result = MakeColumn(in.type);
    for (int64_t row = 0; row < in.rows; ++row)
      in[0].IsNull(row) ? result.PushNulls(1) : result.PushBytes(FormatRow(in, row, *settings));
    return result;
  });
}

}  // namespace

Functions FormatFunctions() {
  return {
      Built(kSpark, "format_number", "col:number, d:integral",
            [](Call& call) {
              call.Coerce(1, Scalar(Kind::kInt));
              if (call.syntax->args[1]->form == Expr::kLiteral &&
                  call.syntax->args[1]->value->kind == Kind::kString)
                throw Unsupported("format_number with a pattern is not supported")
                    .Hint("Give the number of places.");
              return FormatNumber(call);
            }),
      Built(kSpark, "format_string", "^format:string, *cols", FormatString),
      Built(kSpark, "printf", "format:string, *cols", FormatString),
      Built(kAthena, "format", "format:string, *values", FormatString),
  };
}

}  // namespace mastic
