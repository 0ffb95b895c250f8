#include "eval/coercion.h"

#include "base/text.h"

namespace mastic {
namespace {

Field CommonNumber(const Field& left, const Field& right, Dialect dialect) {
  if (left.kind != Kind::kDecimal && right.kind != Kind::kDecimal)
    return Scalar(std::max(left.kind, right.kind));
  if (IsFloating(left.kind) || IsFloating(right.kind))
    return Scalar(dialect == Dialect::kSpark ? Kind::kDouble : std::min(left.kind, right.kind));
  const Field first = DecimalFor(left, dialect);
  const Field second = DecimalFor(right, dialect);
  const int whole = std::max(first.precision - first.scale, second.precision - second.scale);
  const int scale = std::min(std::max(first.scale, second.scale), kMaxDecimalDigits - whole);
  return DecimalType(whole + scale, scale);
}

std::optional<Field> CommonKind(const Field& left, const Field& right, Dialect dialect,
                                bool promotes_strings) {
  if (right.kind == Kind::kNull) return left;
  if (left.kind == Kind::kNull) return right;
  if (IsNumber(left.kind) && IsNumber(right.kind)) return CommonNumber(left, right, dialect);
  if (left.kind == right.kind) {
    if (left.children.size() != right.children.size()) return std::nullopt;
    if (IsInterval(left.kind))
      return IntervalType(std::min(left.precision, right.precision),
                          std::max(left.scale, right.scale));
    Field common = left;
    for (size_t i = 0; i < left.children.size(); ++i) {
      const auto child = CommonType(left.children[i], right.children[i], dialect, promotes_strings);
      const bool named_alike = dialect == Dialect::kAthena ||
                               EqualsIgnoringCase(left.children[i].name, right.children[i].name);
      if (!child || !named_alike) return std::nullopt;
      common.children[i] = *child;
    }
    return common;
  }
  if (IsDateOrTimestamp(left.kind) && IsDateOrTimestamp(right.kind))
    return right.kind == Kind::kTimestamp || left.kind == Kind::kDate ? right : left;
  const Kind other = left.kind == Kind::kString ? right.kind : left.kind;
  const bool has_string = left.kind == Kind::kString || right.kind == Kind::kString;
  if (has_string && promotes_strings && dialect == Dialect::kSpark && other != Kind::kBoolean &&
      ValueWidth(other) > 0)
    return Scalar(Kind::kString);
  return std::nullopt;
}

}  // namespace

std::optional<int> CoercionCost(const Field& from, const Field& to, Dialect dialect) {
  if (from.kind == Kind::kNull) return 1;
  if (from.kind == to.kind) {
    if (to.children.empty()) return 0;
    if (from.children.size() != to.children.size()) return std::nullopt;
    std::optional<int> cost = 0;
    for (size_t i = 0; cost && i < to.children.size(); ++i) {
      const auto of_child = CoercionCost(from.children[i], to.children[i], dialect);
      cost = of_child ? std::optional(*cost + *of_child) : std::nullopt;
    }
    return cost;
  }
  if (IsNumber(from.kind) && IsNumber(to.kind)) {
    if (IsInteger(to.kind) && from.kind < to.kind) return 1;
    if (IsFloating(to.kind)) return to.kind == Kind::kDouble ? 2 : 3;
    return dialect == Dialect::kSpark || IsInteger(from.kind) ? std::optional(3) : std::nullopt;
  }
  if (IsDateOrTimestamp(from.kind) && IsDateOrTimestamp(to.kind))
    return to.kind == Kind::kDate ? 3 : to.kind == Kind::kTimestamp ? 2 : 1;
  if (dialect == Dialect::kAthena || IsNested(from.kind) || IsNested(to.kind)) return std::nullopt;
  if (to.kind == Kind::kString) return 4;
  if (from.kind == Kind::kString && to.kind != Kind::kBoolean) return 5;
  return std::nullopt;
}

std::optional<Field> CommonType(const Field& left, const Field& right, Dialect dialect,
                                bool promotes_strings) {
  auto common = CommonKind(left, right, dialect, promotes_strings);
  if (!common) return std::nullopt;
  common->name = left.name;
  common->nullable = left.nullable || right.nullable;
  return common;
}

std::optional<Field> ComparisonType(const Term& left, const Term& right, Dialect dialect) {
  const bool spark = dialect == Dialect::kSpark;
  if (spark && (left.type.kind == Kind::kString) != (right.type.kind == Kind::kString)) {
    const Field& other = left.type.kind == Kind::kString ? right.type : left.type;
    if (IsNested(other.kind)) return std::nullopt;
    if (other.kind != Kind::kNull)
      return other.kind == Kind::kDecimal ? Scalar(Kind::kDouble) : other;
  }
  if (IsExact(left.type.kind) && IsExact(right.type.kind) &&
      std::max(left.type.kind, right.type.kind) == Kind::kDecimal)
    return CommonType(DecimalFor(left, dialect), DecimalFor(right, dialect), dialect);
  Field renamed = right.type;
  for (size_t i = 0; i < std::min(renamed.children.size(), left.type.children.size()); ++i)
    renamed.children[i].name = left.type.children[i].name;
  return CommonType(left.type, renamed, dialect, /*promotes_strings=*/false);
}

Field DecimalFor(const Field& type, Dialect dialect) {
  switch (type.kind) {
    case Kind::kByte: return DecimalType(3, 0);
    case Kind::kShort: return DecimalType(5, 0);
    case Kind::kInt: return DecimalType(10, 0);
    case Kind::kLong: return DecimalType(dialect == Dialect::kSpark ? 20 : 19, 0);
    default: return DecimalType(type.precision, type.scale);
  }
}

Field DecimalFor(const Term& term, Dialect dialect) {
  if (dialect != Dialect::kSpark || term.op != Term::kConstant || term.name != "literal" ||
      !IsInteger(term.type.kind) || term.type.kind == Kind::kByte)
    return DecimalFor(term.type, dialect);
  return DecimalType(
      static_cast<int>(std::ranges::count_if(std::to_string(term.value->Integer(0)), IsDigit)), 0);
}

}  // namespace mastic
