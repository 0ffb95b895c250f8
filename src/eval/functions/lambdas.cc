// Functions that apply a lambda to the elements of arrays.

#include "eval/binder.h"
#include "eval/coercion.h"
#include "eval/functions/families.h"
#include "eval/functions/lists.h"

namespace mastic {
namespace {

/// The IDs of a lambda's two variables. They go by how deeply it is nested, so that equal
/// expressions give equal terms.
class Variables {
 public:
  Variables() : ids_{-2 * depth - 1, -2 * depth - 2} { ++depth; }
  Variables(const Variables&) = delete;
  ~Variables() { --depth; }

  const std::vector<ColumnId>& ids() const { return ids_; }
  TermPtr Apply(const TermPtr& lambda, const Field& first, const Field& second) const {
    TermPtr body = lambda->apply({ColumnTerm(ids_[0], first), ColumnTerm(ids_[1], second)});
    if (body->Has(Term::kSubquery))
      throw Unsupported("A subquery inside a lambda is not supported");
    return body;
  }

 private:
  static inline thread_local ColumnId depth = 0;
  std::vector<ColumnId> ids_;
};

TermPtr Transform(Call& call) {
  const Variables variables;
  const TermPtr body = variables.Apply(call.args[1], call.type(0).children[0],
                                       WithNullable(Scalar(Kind::kInt), false));
  return MakeTerm({.op = Term::kEach,
                   .type = WithNullable(ArrayOf(body->type), call.type(0).nullable),
                   .args = {call.args[0], body},
                   .variables = variables.ids()});
}

TermPtr Fold(Call& call) {
  const Variables variables;
  Field state = AllNullable(call.type(1));
  TermPtr step = variables.Apply(call.args[2], state, call.type(0).children[0]);
  if (!SameType(step->type, state) && call.athena()) {
    state = CommonType(state, step->type, Dialect::kAthena).value_or(state);
    step = variables.Apply(call.args[2], state, call.type(0).children[0]);
  }
  if (!SameType(step->type, state) &&
      (!call.athena() || !CoercionCost(step->type, state, Dialect::kAthena)))
    call.Mismatch(fmt::format("The lambda gives {}, so the first value must have that type too.",
                              TypeName(step->type, call.binder.dialect())));
  TermPtr result = MakeTerm(
      {.op = Term::kFold,
       .type = state,
       .args = {call.args[0], call.binder.Cast(call.args[1], state), call.binder.Cast(step, state)},
       .variables = variables.ids()});
  if (call.args.size() == 3) return result;
  return call.binder.Expand("if($1 IS NULL, NULL, $2)",
                            {call.args[0], call.args[3]->apply({result})});
}

/// The elements for which the second array, which is as long, holds true.
TermPtr Keep(Call& call) {
  return call.MakeStrict(call.type(0), [](const Inputs& in) {
    const Column& tests = in[1]->children[0];
    return PickElements(in, in[0]->children[0], in.AllValid(),
                        [&](int64_t row, std::vector<int32_t>& picks) {
                          int32_t test = Elements(in[1], row).begin;
                          for (Elements list(in[0], row); list.size() > 0; ++list.begin, ++test) {
                            if (!tests.IsNull(test) && tests.Value<bool>(test))
                              picks.push_back(list.begin);
                          }
                          return true;
                        });
  });
}

/// OR over an array of booleans.
TermPtr Any(Call& call) {
  return call.Make(Scalar(Kind::kBoolean), [](const Inputs& in) {
    const Column& tests = in[0]->children[0];
    Column result = MakeColumn(in.type);
    for (int64_t row = 0; row < in.rows; ++row) {
      bool found = false;
      bool unknown = in[0].IsNull(row);
      for (Elements list(in[0], row); list.size() > 0; ++list.begin)
        (tests.IsNull(list.begin) ? unknown : found) |=
            tests.IsNull(list.begin) || tests.Value<bool>(list.begin);
      unknown && !found ? result.PushNulls(1) : result.Push(found);
    }
    return result;
  });
}

}  // namespace

Functions LambdaFunctions() {
  return {
      Built(kBoth, "transform", "col:array, f:lambda", Transform),
      Built(kInternal, "_keep", "values:array, tests:array<boolean>", Keep),
      Built(kInternal, "_any", "tests:array<boolean>", Any),
      Defined(kBoth, "filter", "col:array, f:lambda", "_keep($1, transform($1, $2))"),
      Defined(kSpark, "exists", "col:array, f:lambda", "_any(transform($1, $2))"),
      Defined(kSpark, "forall", "col:array, f:lambda", "NOT exists($1, x -> NOT $2(x))"),
      Defined(kAthena, "any_match", "array:array, test:lambda", "exists($1, $2)"),
      Defined(kAthena, "all_match", "array:array, test:lambda", "forall($1, $2)"),
      Defined(kAthena, "none_match", "array:array, test:lambda", "NOT exists($1, $2)"),
      Built(kBoth, "aggregate reduce", "col:array, initialValue, merge:lambda", Fold)
          .Labelled("{name}({*}, lambdafunction(namedlambdavariable(), namedlambdavariable()))"),
      Built(kBoth, "aggregate reduce", "col:array, initialValue, merge:lambda, finish:lambda",
            Fold),
      Defined(kBoth, "zip_with", "left:array, right:array, f:lambda",
              "transform(arrays_zip($1, $2), p -> $3(p.`0`, p.`1`))"),
      // An element's place is the number of those that come before it.
      Defined(kBoth, "array_sort", "col:array, comparator:lambda",
              "_sort_by($1, transform($1, x -> _size(filter($1, y -> $2(y, x) < 0))), true, true)"),
  };
}

}  // namespace mastic
