#include "eval/value_text.h"

#include <array>
#include <charconv>
#include <cmath>

#include "base/text.h"
#include "base/utf8.h"
#include "frame/time/calendar.h"
#include "frame/time/sql_time.h"
#include "frame/value_printer.h"

namespace mastic {
namespace {

std::string FixedText(const Column& column, int64_t row) {
  std::array<char, kMaxPrintedBytes> text;  // NOLINT(*-member-init): filled at once.
  return {text.data(), PrintFixed(column, row, text.data())};
}

/// Java prints a very small decimal with an exponent.
std::string JavaDecimalText(const Column& column, int64_t row) {
  std::string plain = FixedText(column, row);
  std::string digits = ReplaceAll(
      plain.substr(std::min(plain.find_first_of("123456789"), plain.size() - 1)), ".", "");
  const int exponent = static_cast<int>(digits.size()) - 1 - column.scale;
  if (exponent >= -6) return plain;
  if (digits.size() > 1) digits.insert(1, ".");
  return fmt::format("{}{}E{}", plain[0] == '-' ? "-" : "", digits, exponent);
}

/// "1.5E0".
std::string ScientificText(const Column& column, int64_t row) {
  const double value = column.Floating(row);
  if (!std::isfinite(value)) return FixedText(column, row);
  if (value == 0) return std::signbit(value) ? "-0E0" : "0E0";
  std::array<char, kMaxPrintedBytes> buffer{};
  const auto print = [&](auto number) {
    return std::to_chars(buffer.begin(), buffer.end(), number, std::chars_format::scientific).ptr;
  };
  const std::string text(
      buffer.data(), column.kind == Kind::kFloat ? print(static_cast<float>(value)) : print(value));
  const size_t mark = text.find('e');
  return fmt::format("{}{}E{}", text.substr(0, mark),
                     text.find('.') == std::string::npos ? ".0" : "",
                     std::stoi(text.substr(mark + 1)));
}

void AppendIntervalFields(int64_t value, int first, int last, int fraction_digits,
                          std::string& out) {
  if (value < 0) out += '-';
  uint64_t rest = value < 0 ? 0 - static_cast<uint64_t>(value) : value;
  for (int unit = first; unit <= last; ++unit) {
    if (unit > first) out += "---  :::"[unit == kMonths ? 0 : unit == kHours ? 3 : 5];
    AppendPadded(static_cast<int64_t>(rest / UnitSize(unit)), unit > kDays ? 2 : 1, out);
    rest %= UnitSize(unit);
  }
  if (last != kSeconds) return;
  int digits = 6;
  for (; digits > fraction_digits && rest % 10 == 0; --digits) rest /= 10;
  if (digits > 0) AppendPadded(static_cast<int64_t>(rest), digits, out += '.');
}

void AppendInterval(const Column& column, int64_t row, bool athena, std::string& out) {
  if (athena) {
    const bool months = column.kind == Kind::kMonthInterval;
    return AppendIntervalFields(column.Integer(row), months ? kYears : kDays,
                                months ? kMonths : kSeconds, 3, out);
  }
  AppendIntervalFields(column.Integer(row), column.precision, column.scale, 0, out += "INTERVAL '");
  out += "'" + SqlTypeName(TypeOf(column)).substr(std::string_view("INTERVAL").size());
}

void AppendBinary(std::string_view bytes, TextStyle style, std::string& out) {
  if (style == TextStyle::kSparkCast || style == TextStyle::kAthenaCast) {
    out += IsUtf8(bytes) ? std::string(bytes) : DecodeText(bytes, "UTF-8");
    return;
  }
  std::string digits;
  for (size_t i = 0; i < bytes.size(); ++i)
    digits += (i > 0 ? " " : "") + ToHex(bytes.substr(i, 1));
  out += style == TextStyle::kSparkShow ? "[" + digits + "]" : Lower(digits);
}

}  // namespace

void AppendValueText(const Column& column, int64_t row, TextStyle style,
                     const SqlSettings& settings, std::string& out) {
  const bool athena = style >= TextStyle::kAthenaCast;
  const auto inner = [&](size_t child, int64_t at) {
    AppendValueText(column.children[child], at, style, settings, out);
  };
  if (column.IsNull(row)) {
    out += style == TextStyle::kSparkShow ? "NULL" : "null";
    return;
  }
  switch (column.kind) {
    case Kind::kString: out += column.Bytes(row); break;
    case Kind::kBinary: AppendBinary(column.Bytes(row), style, out); break;
    case Kind::kDate: AppendSqlDate(column.Integer(row), out); break;
    case Kind::kTimestampNtz: AppendSqlTimestamp(column.Integer(row), athena ? 3 : 0, out); break;
    case Kind::kTimestamp:
      AppendSqlTimestamp(settings.ZoneOf(column).ToLocal(column.Integer(row)), athena ? 3 : 0, out);
      if (athena) out += " " + settings.ZoneOf(column).name();
      break;
    case Kind::kMonthInterval:
    case Kind::kDayInterval: AppendInterval(column, row, athena, out); break;
    case Kind::kArray:
    case Kind::kMap:
      out += column.kind == Kind::kMap ? '{' : '[';
      for (int32_t element = column.Offset(row); element < column.Offset(row + 1); ++element) {
        if (element > column.Offset(row)) out += ", ";
        inner(0, element);
        if (column.kind != Kind::kMap) continue;
        out += athena ? "=" : " -> ";
        inner(1, element);
      }
      out += column.kind == Kind::kMap ? '}' : ']';
      break;
    case Kind::kStruct:
      out += '{';
      for (size_t i = 0; i < column.children.size(); ++i) {
        if (i > 0) out += ", ";
        if (athena) out += column.children[i].name + "=";
        inner(i, row);
      }
      out += '}';
      break;
    default:
      if (column.kind == Kind::kDecimal && style == TextStyle::kSparkCast) {
        out += JavaDecimalText(column, row);
      } else if (IsFloating(column.kind) && style == TextStyle::kAthenaCast) {
        out += ScientificText(column, row);
      } else {
        out += FixedText(column, row);
      }
  }
}

std::string ValueText(const Column& column, int64_t row, TextStyle style,
                      const SqlSettings& settings) {
  std::string text;
  AppendValueText(column, row, style, settings, text);
  return text;
}

}  // namespace mastic
