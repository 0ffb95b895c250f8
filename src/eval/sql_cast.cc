// Which casts exist, and those of nested values.

#include "eval/sql_cast.h"

#include "eval/coercion.h"
#include "eval/evaluator.h"
#include "eval/plain_cast.h"

namespace mastic {
namespace {

/// Whether every value has its like in the other type.
bool IsWidening(const Field& from, const Field& to) {
  if (!IsNumber(from.kind) || !IsNumber(to.kind)) return false;
  if (to.kind != Kind::kDecimal) return IsFloating(to.kind) || from.kind <= to.kind;
  const Field own = DecimalFor(from, Dialect::kSpark);
  return !IsFloating(from.kind) &&
         to.precision - to.scale >= own.precision - own.scale + (to.scale < own.scale ? 1 : 0);
}

bool MayGiveNull(const Field& from, const Field& to) {
  if (to.kind == Kind::kDecimal) return !IsWidening(from, to);
  if (from.kind == to.kind || IsBytes(to.kind)) return false;
  if (from.kind == Kind::kDate) return !IsTimestamp(to.kind);
  if (from.kind == Kind::kString || (IsFloating(from.kind) && to.kind == Kind::kTimestamp))
    return true;
  return IsInteger(to.kind) && (IsFloating(from.kind) || from.kind == Kind::kDecimal ||
                                (IsTimestamp(from.kind) && to.kind != Kind::kLong));
}

/// What DuckDB can do as well, which lets it see through the cast to a join's keys.
std::string WideningSql(const Field& from, const Field& to) {
  if (to.kind == Kind::kLong && IsInteger(from.kind)) return "CAST({0} AS BIGINT)";
  if (to.kind == Kind::kDouble && (IsInteger(from.kind) || from.kind == Kind::kFloat))
    return "CAST({0} AS DOUBLE)";
  return "";
}

}  // namespace

Error Overflow(std::string_view what, const Field& type) {
  return BadInput("[ARITHMETIC_OVERFLOW] {} does not fit the type {}", what, TypeName(type))
      .Hint("Use a wider type, or a try_ function to get null.");
}

bool CanCast(const Field& from, const Field& to, Dialect dialect) {
  const bool spark = dialect == Dialect::kSpark;
  if (from.kind == Kind::kNull) return true;
  if (to.kind == Kind::kString)
    return spark || (!IsNested(from.kind) && from.kind != Kind::kBinary);
  if (IsNested(from.kind) || IsNested(to.kind)) {
    return from.kind == to.kind && std::ranges::equal(from.children, to.children,
                                                      [&](const Field& left, const Field& right) {
                                                        return CanCast(left, right, dialect);
                                                      });
  }
  if (from.kind == to.kind || (from.kind == Kind::kString && to.kind != Kind::kNull)) return true;
  const auto is_numeric = [](Kind kind) { return IsNumber(kind) || kind == Kind::kBoolean; };
  if ((is_numeric(from.kind) && is_numeric(to.kind)) ||
      (IsDateOrTimestamp(from.kind) && IsDateOrTimestamp(to.kind)))
    return true;
  if (!spark) return false;
  if (is_numeric(to.kind) && (from.kind == Kind::kTimestamp || from.kind == Kind::kDate))
    return true;
  if (is_numeric(from.kind) && to.kind == Kind::kTimestamp) return true;
  return (IsInteger(from.kind) && to.kind == Kind::kBinary) ||
         (IsInterval(from.kind) && IsExact(to.kind)) || (IsExact(from.kind) && IsInterval(to.kind));
}

Column CastColumn(const Column& from, const Field& to, CastMode mode, Dialect dialect,
                  const SqlSettings& settings, Tally& tally) {
  if (from.kind == Kind::kNull) return MakeColumn(to, from.length);
  if (!IsNested(to.kind)) return CastPlain(from, to, mode, dialect, settings, tally);
  Column cast = MakeColumn(to);
  cast.length = from.length;
  cast.valid = from.valid;
  cast.offsets = from.offsets;
  for (size_t i = 0; i < to.children.size(); ++i) {
    const bool is_key = to.kind == Kind::kMap && i == 0;
    cast.children[i] = CastColumn(from.children[i], to.children[i],
                                  is_key ? CastMode::kStrict : mode, dialect, settings, tally);
  }
  return cast;
}

TermPtr CastTerm(const TermPtr& value, Field to, CastMode mode, Dialect dialect,
                 const SettingsPtr& settings, const Place& place) {
  const Field& from = value->type;
  if (SameType(from, to)) return value;
  if (!CanCast(from, to, dialect))
    throw BadQuery("[DATATYPE_MISMATCH] {} cannot be cast to {}", TypeName(from, dialect),
                   TypeName(to, dialect));
  to.nullable = from.nullable || mode == CastMode::kTry || MayGiveNull(from, to);
  const bool widens = IsWidening(from, to);
  return MakeTerm(
      {.op = Term::kCall,
       .type = to,
       .args = {value},
       .name = widens
                   ? "widen"
                   : fmt::format("cast {} {}", static_cast<int>(mode), static_cast<int>(dialect)),
       .kernel =
           [=](const Inputs& in) {
             return CastColumn(*in[0].Spread(in.rows), in.type, mode, dialect, *settings, in.tally);
           },
       .cast = dialect == Dialect::kSpark
                   ? fmt::format("{}{}", std::to_underlying(mode), settings->zone->name())
                   : "",
       .sql = WideningSql(from, to),
       .is_harmless = widens,
       .place = place});
}

TermPtr RemakeCast(const TermPtr& value, const Field& to, const std::string& cast) {
  const auto settings = std::make_shared<SqlSettings>();
  settings->zone = &TimeZone::Named(cast.substr(1));
  return CastTerm(value, to, static_cast<CastMode>(cast[0] - '0'), Dialect::kSpark, settings);
}

}  // namespace mastic
