// Numbers, intervals and the names of types.

#include <limits>

#include "base/clock.h"
#include "base/text.h"
#include "expr/parser.h"
#include "frame/scalar_cast.h"
#include "frame/value_parser.h"

namespace mastic {
namespace {

/// The decimal that holds exactly the digits of a number.
Field DecimalFor(std::string_view number) {
  const size_t mark = std::min(number.find('e'), number.size());
  const std::string_view mantissa = number.substr(0, mark);
  const int64_t exponent =
      ParseInteger(ReplaceAll(number.substr(std::min(mark + 1, number.size())), "+", ""))
          .value_or(0);
  const size_t point = mantissa.find('.');
  const int64_t scale =
      (point == std::string_view::npos ? 0 : std::ssize(mantissa.substr(point + 1))) -
      std::clamp<int64_t>(exponent, -1000, 1000);
  const size_t first = std::min(mantissa.find_first_of("123456789"), mantissa.size());
  const int64_t digits = std::ranges::count_if(mantissa.substr(first), IsDigit);
  const int64_t precision = std::max<int64_t>({digits - std::min<int64_t>(scale, 0), scale, 1});
  if (precision > kMaxDecimalDigits)
    throw BadSyntax("The number has more than {} digits", kMaxDecimalDigits);
  return DecimalType(static_cast<int>(precision), static_cast<int>(std::max<int64_t>(scale, 0)));
}

Field NumberType(std::string_view number, std::string_view suffix) {
  static const std::map<std::string_view, Kind> kSuffixes = {{"y", Kind::kByte},
                                                             {"s", Kind::kShort},
                                                             {"l", Kind::kLong},
                                                             {"f", Kind::kFloat},
                                                             {"d", Kind::kDouble}};
  if (kSuffixes.contains(suffix)) return Scalar(kSuffixes.at(suffix));
  if (suffix == "bd") return DecimalFor(number);
  if (number.find('e') != std::string_view::npos) return Scalar(Kind::kDouble);
  const auto whole = ParseInteger(number);
  if (!whole) return DecimalFor(number);
  return Scalar(*whole == static_cast<int32_t>(*whole) ? Kind::kInt : Kind::kLong);
}

/// A unit of "INTERVAL 2 weeks": the unit of the type, and how many months or microseconds it is.
std::optional<std::pair<int, int64_t>> UnitNamed(std::string_view word) {
  if (word.ends_with('s')) word.remove_suffix(1);
  for (int unit = kYears; unit <= kSeconds; ++unit) {
    if (word == UnitName(unit)) return std::pair(unit, UnitSize(unit));
  }
  if (word == "week") return std::pair<int, int64_t>(kDays, 7 * kMicrosPerDay);
  if (word == "millisecond") return std::pair<int, int64_t>(kSeconds, 1000);
  if (word == "microsecond") return std::pair<int, int64_t>(kSeconds, 1);
  return std::nullopt;
}

ExprPtr IntervalExpr(const Field& type, Int128 value) {
  const bool months = type.kind == Kind::kMonthInterval;
  if (months ? value != static_cast<int32_t>(value) : value != static_cast<int64_t>(value))
    throw BadSyntax("The interval is too long");
  return LiteralExpr(months ? OneValue(type, static_cast<int32_t>(value))
                            : OneValue(type, static_cast<int64_t>(value)));
}

/// Adds up amounts and units, given in turn.
ExprPtr SumOfUnits(const std::vector<std::string>& words) {
  int first = kSeconds;
  int last = kYears;
  Int128 total = 0;
  for (size_t i = 0; i < words.size() || i == 0; i += 2) {
    const auto unit = i + 1 < words.size() ? UnitNamed(words[i + 1]) : std::nullopt;
    const auto millionths = unit ? ParseDecimal(words[i], 6, Rounding::kTowardZero) : std::nullopt;
    if (!millionths || *millionths != static_cast<int64_t>(*millionths) ||
        (*millionths % kMicrosPerSecond != 0 && unit->second != kMicrosPerSecond))
      throw BadSyntax("{} is not an interval", Excerpt(Join(words, " ")))
          .Hint("Write it like INTERVAL '3' DAY.");
    total += *millionths * unit->second / kMicrosPerSecond;
    first = std::min(first, unit->first);
    last = std::max(last, unit->first);
  }
  if (first <= kMonths && last > kMonths)
    throw BadSyntax("An interval cannot mix months with days").Hint("Add two intervals in turn.");
  return IntervalExpr(IntervalType(first, last), total);
}

std::optional<Kind> ScalarNamed(const std::string& name, Dialect dialect) {
  static const std::map<std::string_view, Kind> kKinds = {{"void", Kind::kNull},
                                                          {"boolean", Kind::kBoolean},
                                                          {"tinyint", Kind::kByte},
                                                          {"byte", Kind::kByte},
                                                          {"smallint", Kind::kShort},
                                                          {"short", Kind::kShort},
                                                          {"int", Kind::kInt},
                                                          {"integer", Kind::kInt},
                                                          {"bigint", Kind::kLong},
                                                          {"long", Kind::kLong},
                                                          {"float", Kind::kFloat},
                                                          {"real", Kind::kFloat},
                                                          {"double", Kind::kDouble},
                                                          {"decimal", Kind::kDecimal},
                                                          {"dec", Kind::kDecimal},
                                                          {"numeric", Kind::kDecimal},
                                                          {"date", Kind::kDate},
                                                          {"timestamp_ltz", Kind::kTimestamp},
                                                          {"timestamp_ntz", Kind::kTimestampNtz},
                                                          {"string", Kind::kString},
                                                          {"varchar", Kind::kString},
                                                          {"char", Kind::kString},
                                                          {"character", Kind::kString},
                                                          {"binary", Kind::kBinary},
                                                          {"varbinary", Kind::kBinary}};
  if (name == "timestamp")
    return dialect == Dialect::kSpark ? Kind::kTimestamp : Kind::kTimestampNtz;
  const auto found = kKinds.find(name);
  return found == kKinds.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

std::optional<int64_t> ParseIntervalFields(std::string_view text, const Field& type) {
  text = Trim(text);
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  Int128 total = 0;
  for (int unit = type.precision; unit <= type.scale; ++unit) {
    const size_t end = unit == type.scale ? text.size() : text.find("-- ::"[unit]);
    if (end == std::string_view::npos || text.empty() || !IsDigit(text[0])) return std::nullopt;
    const std::string_view digits = text.substr(0, end);
    const auto amount = unit == kSeconds ? ParseDecimal(digits, 6, Rounding::kTowardZero)
                                         : std::optional<Int128>(ParseInteger(digits));
    if (!amount || *amount > std::numeric_limits<int64_t>::max()) return std::nullopt;
    const Int128 size = *amount * (unit == kSeconds ? 1 : UnitSize(unit));
    if (unit > type.precision && size >= UnitSize(unit - 1)) return std::nullopt;
    total += size;
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  if (total > std::numeric_limits<int64_t>::max()) return std::nullopt;
  return static_cast<int64_t>(negative ? -total : total);
}

ExprPtr Parser::Number(bool negative) {
  const Place place = Here();
  const std::string text = (negative ? "-" : "") + Next().text;
  const std::string number = text.substr(0, text.find_last_of("0123456789.") + 1);
  return place.Around([&] {
    Column value = MakeColumn(WithNullable(NumberType(number, text.substr(number.size())), false));
    const bool cut = IsInteger(value.kind) && !ParseInteger(number);
    if (cut || PushFromText(number, value) != CastOutcome::kConverted)
      throw BadSyntax("The number does not fit its type, {}", TypeName(TypeOf(value), dialect_));
    return LiteralExpr(std::move(value));
  });
}

ExprPtr Parser::TypedLiteral() {
  const Place place = Here();
  const size_t sign = IsAmong(Peek(1).key, "- +") ? 1 : 0;
  const Token::Type follower = Peek(1 + sign).type;
  if (Sees("interval") &&
      (follower == Token::kString || (follower == Token::kNumber && UnitNamed(Peek(2 + sign).key))))
    return place.Around([&] { return Interval(); });
  if (Peek().type != Token::kWord || Peek(1).type != Token::kString) return nullptr;
  if (Take("decimal")) {
    const std::string number = Lower(Trim(String()));
    return MakeExpr({.form = Expr::kCast,
                     .name = "literal",
                     .args = {TextExpr(number)},
                     .type = place.Around([&] { return DecimalFor(number); }),
                     .place = place});
  }
  if (!ScalarNamed(Peek().key, dialect_) && !IsAmong(Peek().key, "json time")) return nullptr;
  Field type = Type();
  if (IsJson(type)) return CallExpr("json_parse", {TextExpr(String())}, place);
  return MakeExpr({.form = Expr::kCast,
                   .name = "literal",
                   .args = {TextExpr(String())},
                   .type = std::move(type),
                   .place = place});
}

std::optional<int> Parser::TakeUnit() {
  for (int unit = kYears; unit <= kSeconds; ++unit) {
    if (Take(UnitName(unit))) return unit;
  }
  return std::nullopt;
}

ExprPtr Parser::Interval() {
  Expect("interval");
  std::vector<std::string> words;
  while (true) {
    const size_t sign = IsAmong(Peek().key, "- +") ? 1 : 0;
    const bool has_amount = Peek(sign).type == Token::kString || Peek(sign).type == Token::kNumber;
    if (!has_amount || (!words.empty() && !UnitNamed(Peek(sign + 1).key))) break;
    const bool negative = sign == 1 && Next().key == "-";
    const std::string amount = Next().text;
    if (Peek(1).key == "to") {
      const auto first = TakeUnit();
      const auto last = Take("to") ? TakeUnit() : std::nullopt;
      if (!first || !last || *first >= *last || (*first <= kMonths) != (*last <= kMonths))
        Fail("units such as DAY TO SECOND");
      const Field type = IntervalType(*first, *last);
      const auto value = ParseIntervalFields(amount, type);
      if (!value) throw BadSyntax("{} is not an {}", Excerpt(amount), TypeName(type));
      return IntervalExpr(type, negative ? -*value : *value);
    }
    if (!UnitNamed(Peek().key)) {
      words = SplitText(Lower(amount), ' ');
      std::erase_if(words,
                    [](const std::string& word) { return word.empty() || word == "interval"; });
      break;
    }
    words.push_back(!negative ? amount : amount.starts_with('-') ? amount.substr(1) : "-" + amount);
    words.push_back(Next().key);
  }
  return SumOfUnits(words);
}

void Parser::CloseAngle() {
  if (Take(">")) return;
  Token& token = tokens_[at_];
  if (!token.key.starts_with('>')) Fail("\">\"");
  token.key.erase(0, 1);
  ++token.offset;
}

Field Parser::NestedType(const std::string& name) {
  if (name == "struct" && Take("<>")) return MakeSchema();
  const bool angled = Take("<");
  if (!angled) Expect("(");
  Field type = MakeSchema();
  if (name == "array") {
    type = ArrayOf(Type());
  } else if (name == "map") {
    Field key = Type();
    Expect(",");
    type = MapOf(std::move(key), Type());
  } else if (!Peek().key.starts_with('>')) {
    type.children = List([&] {
      const bool unnamed = name == "row" && IsAmong(Peek(1).key, ", ) (");
      return unnamed ? Type() : ColumnDefinition();
    });
    for (size_t i = 0; i < type.children.size(); ++i) {
      if (type.children[i].name.empty()) type.children[i].name = fmt::format("field{}", i);
    }
  }
  angled ? CloseAngle() : Expect(")");
  return type;
}

Field Parser::Type() {
  const Nested nested(*this);
  const Place place = Here();
  if (Peek().type != Token::kWord) Fail("a type");
  const std::string name = Next().key;
  if (IsAmong(name, "array map struct row")) return NestedType(name);
  if (name == "json" && !spark()) return JsonType();
  if (const auto first = name == "interval" ? TakeUnit() : std::nullopt) {
    const int last = Take("to") ? TakeUnit().value_or(-1) : *first;
    if (last < *first || (*first <= kMonths) != (last <= kMonths))
      Fail("units such as DAY TO SECOND");
    return IntervalType(*first, last);
  }
  const auto kind = ScalarNamed(name, dialect_);
  if (!kind) {
    const bool exists = IsAmong(name, "time variant interval uuid ipaddress geometry geography");
    throw place.Mark(exists ? Unsupported("The type {} is not supported", name)
                            : BadSyntax("{} is not a type", name));
  }
  Field type = Scalar(*kind);
  if (name == "double") Take("precision");
  std::vector<int64_t> sizes;
  if (Take("(")) {
    sizes = List([&] { return ParseInteger(Next().text).value_or(-1); });
    Expect(")");
  }
  if (name == "timestamp" && Take("with time zone")) type.kind = Kind::kTimestamp;
  if (name == "timestamp" && Take("without time zone")) type.kind = Kind::kTimestampNtz;
  // In Athena a cast to varchar(n) cuts the text.
  if (type.kind == Kind::kString && !spark() && !sizes.empty())
    type.precision = static_cast<int>(std::clamp<int64_t>(sizes[0], 1, 1 << 30));
  if (type.kind != Kind::kDecimal) return type;
  const int64_t precision = !sizes.empty() ? sizes[0] : spark() ? 10 : kMaxDecimalDigits;
  const int64_t scale = sizes.size() > 1 ? sizes[1] : 0;
  if (precision < 1 || precision > kMaxDecimalDigits || scale < 0 || scale > precision)
    throw place.Mark(
        BadSyntax("A decimal has 1 to {} digits, and no more after the point than in all",
                  kMaxDecimalDigits));
  return DecimalType(static_cast<int>(precision), static_cast<int>(scale));
}

Field Parser::ColumnDefinition(std::string* comment) {
  std::string name = Name();
  Take(":");
  Field column = Named(std::move(name), Type());
  if (column.kind == Kind::kString) column.precision = 0;
  column.nullable = !Take("not null");
  if (Take("comment")) {
    std::string text = String();
    if (comment != nullptr) *comment = std::move(text);
  }
  return column;
}

}  // namespace mastic
