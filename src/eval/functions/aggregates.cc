#include "eval/coercion.h"
#include "eval/decimal.h"
#include "eval/functions/aggregation.h"
#include "eval/functions/families.h"
#include "eval/functions/lists.h"
#include "eval/row_kernel.h"
#include "eval/sort_keys.h"

namespace mastic {
namespace {

TermPtr Count(Call& call) {
  const Field type = WithNullable(Scalar(Kind::kLong), false);
  const bool distinct = call.binder.clauses().distinct;
  if (call.args.empty() || (!distinct && call.args.size() == 1 &&
                            call.args[0]->op == Term::kConstant && !IsNullConstant(*call.args[0])))
    return Aggregate(call, {"count", {}, type});
  if (call.args.size() == 1)
    return Aggregate(call, {"count", {distinct ? Comparable(call.args[0]) : call.args[0]}, type});
  TermPtr all_there;
  for (const TermPtr& value : call.args)
    all_there = AndTerm(all_there, call.binder.Apply("isnotnull", {value}));
  const TermPtr row = call.binder.Expand(
      "if($1, $2, NULL)", {all_there, StructTerm(call.args, Names(call.args.size()))});
  return Aggregate(call, {"count", {Comparable(row)}, type});
}

/// The sum of integers, decimals or intervals, as a decimal of all digits.
TermPtr ExactSum(const Call& call) {
  const Field& type = call.type(0);
  return Aggregate(call,
                   {"sum", call.args,
                    DecimalType(kMaxDecimalDigits, type.kind == Kind::kDecimal ? type.scale : 0)});
}

/// Makes a decimal of all digits one of `type`, which has the same scale.
TermPtr Narrowed(const Call& call, const TermPtr& total, const Field& type) {
  const Call narrow{call.binder, "narrow", {total}};
  const bool fails = call.athena() || type.kind != Kind::kDecimal;
  const auto check = [type, fails](Int128 value, bool fits) {
    if (!fits && fails) throw Overflow("The sum", type);
    return fits ? std::optional(value) : std::nullopt;
  };
  if (type.kind == Kind::kDecimal)
    return PerRow(
        narrow,
        [=](Int128 value) { return check(value, WithinDigits(value, type.precision).has_value()); },
        type);
  if (ValueWidth(type.kind) == 4)
    return PerRow(
        narrow,
        [=](Int128 value) {
          return std::optional<int32_t>(check(value, value == static_cast<int32_t>(value)));
        },
        type);
  return PerRow(
      narrow,
      [=](Int128 value) {
        return std::optional<int64_t>(check(value, value == static_cast<int64_t>(value)));
      },
      type);
}

void TakeNumber(Call& call) {
  if (!IsNumber(call.kind(0)) && !IsInterval(call.kind(0))) call.Coerce(0, Scalar(Kind::kDouble));
}

TermPtr Sum(Call& call) {
  TakeNumber(call);
  const Field type = call.type(0);
  if (IsFloating(type.kind)) {
    call.Coerce(0, Scalar(Kind::kDouble));
    return call.binder.Cast(Aggregate(call, {"sum", call.args, Scalar(Kind::kDouble)}),
                            call.athena() ? type : Scalar(Kind::kDouble));
  }
  const Field decimal = DecimalType(
      call.athena() ? kMaxDecimalDigits : std::min(type.precision + 10, kMaxDecimalDigits),
      type.scale);
  return Narrowed(call, ExactSum(call),
                  IsInteger(type.kind)    ? Scalar(Kind::kLong)
                  : IsInterval(type.kind) ? type
                                          : decimal);
}

TermPtr Average(Call& call) {
  TakeNumber(call);
  const Field type = call.type(0);
  if (IsInterval(type.kind)) return call.Expand("sum($1) / nullif(count($1), 0)");
  if (type.kind != Kind::kDecimal) {
    if (IsFloating(type.kind)) call.Coerce(0, Scalar(Kind::kDouble));
    return Aggregate(call, {"avg", call.args, Scalar(Kind::kDouble)});
  }
  const int more = call.athena() ? 0 : 4;
  const Field result = DecimalType(std::min(type.precision + more, kMaxDecimalDigits),
                                   std::min(type.scale + more, kMaxDecimalDigits));
  const Call divide{call.binder, "average", {ExactSum(call), Count(call)}};
  return PerRow(
      divide,
      [=](Int128 total, int64_t count) {
        return WithinDigits(Calculate('/', {total, type.scale}, {count, 0}, result.scale),
                            result.precision);
      },
      result);
}

/// The first argument where the last is least or greatest.
TermPtr Extreme(Call& call) {
  const std::string which = call.name.substr(0, 3);
  if (Holds(call.args.back()->type, Kind::kMap)) call.Mismatch("Maps have no order.");
  const Field type = WithNullable(call.type(0), true);
  if (call.args.size() == 1 && !IsNested(type.kind))
    return Aggregate(call, {which, call.args, type});
  return Aggregate(call,
                   {"arg_" + which + "_null", {call.args[0], Comparable(call.args.back())}, type});
}

TermPtr FirstOrLast(Call& call) {
  const Binder::Clauses& clauses = call.binder.clauses();
  const bool skips_nulls =
      clauses.ignore_nulls || (call.args.size() > 1 && call.Constant(1).Value<bool>(0));
  const std::string which = call.name.starts_with("last") ? "last" : "first";
  const Field type = WithNullable(call.type(0), true);
  if (clauses.window && !clauses.filter)
    return Aggregate(call, {which + "_value",
                            {call.args[0]},
                            type,
                            Primitive::kOrdered | (skips_nulls ? Primitive::kSkipsNulls : 0)});
  if (skips_nulls && call.name[0] != '_')
    return call.Expand("_" + which + "($1) FILTER (WHERE $1 IS NOT NULL)");
  return Aggregate(call, {which, {call.args[0]}, type, Primitive::kOrdered});
}

TermPtr List(Call& call) {
  const bool in_order = call.name == "_list";
  // DuckDB is slow to sort within many groups. All lists of one group have their rows alike.
  const Binder::Clauses& clauses = call.binder.clauses();
  if (in_order && !clauses.window && !clauses.distinct && clauses.order.empty())
    return call.Expand("_sort_by(_values($1), _values(monotonically_increasing_id()), true, true)");
  const TermPtr list = Aggregate(call, {"list", call.args, ArrayOf(call.type(0)),
                                        in_order ? Primitive::kOrdered : Primitive::kPlain});
  return call.binder.clauses().distinct ? call.binder.Apply("array_distinct", {list}) : list;
}

TermPtr CollectList(Call& call) {
  const TermPtr list = call.Expand("coalesce(_list($1) FILTER (WHERE $1 IS NOT NULL), array())");
  Term without_nulls =
      *(call.name == "collect_set" ? call.binder.Apply("array_distinct", {list}) : list);
  without_nulls.type.children[0].nullable = false;
  return MakeTerm(std::move(without_nulls));
}

/// One of DuckDB's that gives a value of its argument's type.
Function Alike(Audience audience, const char* names, const char* parameters,
               const char* primitive) {
  return BuiltAggregate(audience, names, parameters, [primitive](Call& call) {
    return Aggregate(call, {primitive, call.args, WithNullable(call.type(0), true)});
  });
}

TermPtr GroupingBits(Call& call) {
  TermPtr bits;
  for (const TermPtr& key : call.args) {
    const TermPtr bit = MakeTerm(
        {.op = Term::kGrouping, .type = WithNullable(Scalar(Kind::kLong), false), .args = {key}});
    bits = bits ? call.binder.Expand("$1 * 2 + $2", {bits, bit}) : bit;
  }
  if (!bits)
    return MakeTerm({.op = Term::kGrouping, .type = WithNullable(Scalar(Kind::kLong), false)});
  return call.binder.Cast(bits, Scalar(call.athena()             ? Kind::kInt
                                       : call.name == "grouping" ? Kind::kByte
                                                                 : Kind::kLong));
}

}  // namespace

Functions AggregateFunctions() {
  return {
      BuiltAggregate(kBoth, "count", "*col", Count),
      DefinedAggregate(kBoth, "count_if", "col:boolean", "count() FILTER (WHERE $1)"),
      DefinedAggregate(kSpark, "approx_count_distinct", "col, rsd:double?", "count(DISTINCT $1)")
          .Labelled("approx_count_distinct({0})"),
      DefinedAggregate(kAthena, "approx_distinct", "x, error:double?", "count(DISTINCT $1)"),
      BuiltAggregate(kBoth, "sum", "col", Sum),
      DefinedAggregate(kSpark, "try_sum", "col", "try(sum($1))"),
      BuiltAggregate(kBoth, "avg mean", "col", Average),
      BuiltAggregate(kSpark, "try_avg", "col", Average),
      BuiltAggregate(kBoth, "min max", "col", Extreme),
      BuiltAggregate(kBoth, "min_by max_by", "col, ord", Extreme),
      DefinedAggregate(kAthena, "min", "x, count:int",
                       "slice(array_sort(_values($1) FILTER (WHERE $1 IS NOT NULL)), 1, $2)"),
      DefinedAggregate(
          kAthena, "max", "x, count:int",
          "slice(reverse(array_sort(_values($1) FILTER (WHERE $1 IS NOT NULL))), 1, $2)"),
      BuiltAggregate(kSpark, "first last", "col, ignorenulls:boolean?", FirstOrLast)
          .Labelled("{name}({0})"),
      BuiltAggregate(kBoth, "first_value last_value", "col, ignoreNulls:boolean?", FirstOrLast)
          .Labelled("{name}({0})"),
      BuiltAggregate(kSpark, "any_value", "col, ignoreNulls:boolean?", FirstOrLast)
          .Labelled("any_value({0})"),
      DefinedAggregate(kAthena, "arbitrary any_value", "x", "first($1, true)"),
      BuiltAggregate(kInternal, "_first", "col", FirstOrLast),
      BuiltAggregate(kInternal, "_last", "col",
                     [](Call& call) {
                       return Aggregate(call, {"last", call.args, WithNullable(call.type(0), true),
                                               Primitive::kOrdered});
                     }),
      BuiltAggregate(kInternal, "_list _values", "col", List),
      BuiltAggregate(kSpark, "collect_list array_agg", "col", CollectList).Labelled("collect_list"),
      BuiltAggregate(kSpark, "collect_set", "col", CollectList),
      DefinedAggregate(kAthena, "array_agg", "x", "_list($1)"),
      DefinedAggregate(kBoth, "listagg string_agg", "col:string, ^delimiter:string=NULL",
                       "array_join(_list($1) FILTER (WHERE $1 IS NOT NULL), coalesce($2, ''))"),
      DefinedAggregate(kSpark, "listagg string_agg", "col:binary, ^delimiter:binary=NULL",
                       "unhex(listagg(hex($1), hex($2)))"),
      DefinedAggregate(kAthena, "map_agg", "key, value",
                       "_map_of_first(_list(row($1, $2)) FILTER (WHERE $1 IS NOT NULL))"),
      DefinedAggregate(kAthena, "map_union", "x:map",
                       "_map_of_first(flatten(_list(map_entries($1))))"),
      Alike(kBoth, "bool_and every", "col:boolean", "bool_and"),
      Alike(kBoth, "bool_or some ~any", "col:boolean", "bool_or"),
      Alike(kSpark, "bit_and", "col:integral", "bit_and"),
      Alike(kSpark, "bit_or", "col:integral", "bit_or"),
      Alike(kSpark, "bit_xor", "col:integral", "bit_xor"),
      Alike(kAthena, "bitwise_and_agg", "x:bigint", "bit_and"),
      Alike(kAthena, "bitwise_or_agg", "x:bigint", "bit_or"),
      Alike(kSpark, "product", "col:double", "product"),
      Built(kSpark, "grouping", "col", GroupingBits),
      Built(kSpark, "grouping_id", "*cols", GroupingBits),
      Built(kAthena, "grouping", "key, *keys", GroupingBits),
  };
}

}  // namespace mastic
