// Choosing among values.

#include "eval/binder.h"
#include "eval/functions/families.h"
#include "eval/row_kernel.h"

namespace mastic {
namespace {

TermPtr Case(Call& call) {
  const bool has_else = call.args.size() % 2 == 1;
  const auto is_test = [&](size_t i) { return i % 2 == 0 && i + 1 < call.args.size(); };
  Call values{call.binder, call.name, {}};
  for (size_t i = 0; i < call.args.size(); ++i)
    is_test(i) ? call.Coerce(i, Scalar(Kind::kBoolean)) : values.args.push_back(call.args[i]);
  Field type = values.Unify();
  for (size_t i = 0; i < call.args.size(); ++i) {
    if (!is_test(i)) call.args[i] = values.args[i / 2];
  }
  type.nullable = AnyNullable(values.args) || !has_else;
  return MakeTerm({.op = Term::kCase, .type = std::move(type), .args = call.args});
}

TermPtr Coalesce(Call& call) {
  Field type = call.Unify();
  type.nullable =
      std::ranges::all_of(call.args, [](const TermPtr& value) { return value->type.nullable; });
  return MakeTerm({.op = Term::kCoalesce, .type = std::move(type), .args = call.args});
}

/// Spark passes over nulls; in Athena one makes the result null.
TermPtr ExtremeOfArguments(Call& call) {
  call.Unify(0, 1, /*promotes_strings=*/false);
  const std::string better = call.name == "greatest" ? "$2 > $1" : "$2 < $1";
  const std::string pick = call.athena()
                               ? "CASE WHEN " + better + " THEN $2 WHEN $2 IS NOT NULL THEN $1 END"
                               : "if($1 IS NULL OR " + better + ", $2, $1)";
  TermPtr best = call.args[0];
  for (const TermPtr& other : std::span(call.args).subspan(1))
    best = call.binder.Expand({call.binder, call.name, {best, other}}, pick, Dialect::kSpark);
  return best;
}

TermPtr Raise(Call& call) {
  const auto kernel = [](const Inputs& in) -> Column {
    throw BadInput("[USER_RAISED_EXCEPTION] {}", in[0].IsNull(0) ? "null" : in[0]->Bytes(0));
  };
  return MakeTerm({.op = Term::kCall,
                   .type = Scalar(Kind::kNull),
                   .args = call.args,
                   .name = "raise",
                   .kernel = kernel,
                   .place = call.binder.place()});
}

}  // namespace

Functions ConditionFunctions() {
  return {
      Built(kBoth, "~case", "test, value, *more", Case),
      Built(kSpark, "~if", "test, yes, no", Case).Labelled("(IF({*}))"),
      Built(kAthena, "if", "test, yes, no?", Case),
      Built(kSpark, "~decode", "value, search, result, *more",
            [](Call& call) {
              Terms branches(call.args.begin() + 1, call.args.end());
              for (size_t i = 0; i + 1 < branches.size(); i += 2)
                branches[i] = call.binder.Apply("<=>", {call.args[0], branches[i]});
              return call.binder.Apply("case", branches);
            }),
      Built(kBoth, "coalesce", "col, *cols", Coalesce),
      Built(kSpark, "nvl ifnull", "col1, col2", Coalesce),
      Defined(kSpark, "nvl2", "col1, col2, col3", "if($1 IS NOT NULL, $2, $3)"),
      Built(kBoth, "nullif", "col1, col2",
            [](Call& call) { return call.Expand("if($1 = $2, NULL, $1)"); }),
      Defined(kSpark, "nullifzero", "col", "nullif($1, 0)"),
      Defined(kSpark, "zeroifnull", "col", "coalesce($1, 0)"),
      Built(kSpark, "nanvl", "col1, col2",
            [](Call& call) {
              const auto is_float = [&](size_t i) { return call.type(i).kind == Kind::kFloat; };
              const Field type = Scalar(
                  is_float(0) && (is_float(1) || call.type(1).kind == Kind::kNull) ? Kind::kFloat
                                                                                   : Kind::kDouble);
              call.Coerce(0, type);
              call.Coerce(1, type);
              return call.binder.Expand("if(isnan($1), $2, $1)", call.args);
            }),
      Built(kBoth, "greatest least", "col1, col2, *cols", ExtremeOfArguments),
      Built(kAthena, "try", "value",
            [](Call& call) {
              return MakeTerm(
                  {.op = Term::kTry, .type = WithNullable(call.type(0), true), .args = call.args});
            }),
      Built(kSpark, "raise_error", "^errMsg:string", Raise)
          .Labelled("raise_error(USER_RAISED_EXCEPTION, map(errorMessage, {0}))"),
      Built(kAthena, "fail", "message:string", Raise),
      Defined(kSpark, "assert_true", "col:boolean, ^errMsg:string",
              "if($1, NULL, raise_error($2))"),
      Defined(kSpark, "assert_true", "col:boolean", "assert_true($1, 'The assertion is not true')")
          .Labelled("assert_true({0}, '{0}' is not true!)"),
  };
}

}  // namespace mastic
