#include "eval/functions/aggregation.h"
#include "eval/functions/families.h"

namespace mastic {
namespace {

constexpr int kRanking = Primitive::kWindowOnly | Primitive::kRanks;

TermPtr Rank(Call& call) {
  const bool is_share = call.name == "percent_rank" || call.name == "cume_dist";
  const bool tells_rows_apart = call.name == "row_number" || call.name == "ntile";
  if (call.name == "ntile" && call.Constant(0).Integer(0) < 1)
    throw BadQuery("The number of buckets of ntile must be positive");
  TermPtr rank =
      Aggregate(call, {call.name, call.args,
                       WithNullable(Scalar(is_share ? Kind::kDouble : Kind::kLong), false),
                       kRanking | (tells_rows_apart ? Primitive::kBreaksTies : 0)});
  if (is_share || call.athena()) return rank;
  Term as_int = *rank;
  as_int.type.kind = Kind::kInt;
  return MakeTerm(std::move(as_int));
}

TermPtr Neighbour(Call& call) {
  Call values{call.binder, call.name, {call.args[0], call.args[2]}};
  if (!call.athena()) values.Coerce(1, call.type(0));
  const Field type = WithNullable(values.Unify(), true);
  const int skips = call.binder.clauses().ignore_nulls ? Primitive::kSkipsNulls : 0;
  return Aggregate(call, {call.name,
                          {values.args[0], call.args[1], values.args[1]},
                          type,
                          kRanking | Primitive::kBreaksTies | skips});
}

TermPtr Nth(Call& call) {
  if (call.Constant(1).Integer(0) < 1) throw BadQuery("The offset of nth_value must be positive");
  const bool skips = call.binder.clauses().ignore_nulls ||
                     (call.args.size() > 2 && call.Constant(2).Value<bool>(0));
  return Aggregate(
      call, {"nth_value",
             {call.args[0], call.args[1]},
             WithNullable(call.type(0), true),
             Primitive::kWindowOnly | Primitive::kOrdered | (skips ? Primitive::kSkipsNulls : 0)});
}

}  // namespace

Functions WindowFunctions() {
  return {
      BuiltAggregate(kBoth, "row_number cume_dist", "", Rank),
      BuiltAggregate(kBoth, "rank", "", Rank).Labelled("RANK"),
      BuiltAggregate(kBoth, "dense_rank", "", Rank).Labelled("DENSE_RANK"),
      BuiltAggregate(kBoth, "percent_rank", "", Rank).Labelled("PERCENT_RANK"),
      BuiltAggregate(kBoth, "ntile", "n:int", Rank),
      BuiltAggregate(kBoth, "lag lead", "col, offset:int=1, ^default=NULL", Neighbour),
      BuiltAggregate(kBoth, "nth_value", "col, offset:int, ignoreNulls:boolean?", Nth)
          .Labelled("nth_value({0}, {1})"),
  };
}

}  // namespace mastic
