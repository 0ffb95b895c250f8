// Comparisons and logic.

#include <cmath>
#include <unordered_set>

#include "eval/binder.h"
#include "eval/coercion.h"
#include "eval/functions/families.h"
#include "eval/row_kernel.h"
#include "eval/sort_keys.h"

namespace mastic {
namespace {

/// NaN equals itself, and is greater than any other number.
template <typename T>
bool Less(T left, T right) {
  if constexpr (std::is_floating_point_v<T>)
    return left < right || (std::isnan(right) && !std::isnan(left));
  return left < right;
}

template <typename T>
bool Equal(T left, T right) {
  if constexpr (std::is_floating_point_v<T>)
    return left == right || (std::isnan(right) && std::isnan(left));
  return left == right;
}

/// Calls `visit` with a value of the C++ type that holds a plain kind.
template <typename Visit>
auto WithStoredType(Kind kind, Visit visit) {
  if (IsBytes(kind)) return visit(Text());
  if (kind == Kind::kFloat) return visit(float{});
  if (kind == Kind::kDouble) return visit(double{});
  switch (ValueWidth(kind)) {
    case 2: return visit(int16_t{});
    case 4: return visit(int32_t{});
    case 8: return visit(int64_t{});
    case 16: return visit(Int128{});
    default: return visit(int8_t{});
  }
}

TermPtr Test(const Call& call, Kernel kernel, std::string sql, bool nullable) {
  return MakeTerm({.op = Term::kCall,
                   .type = WithNullable(Scalar(Kind::kBoolean), nullable),
                   .args = call.args,
                   .name = call.name,
                   .kernel = std::move(kernel),
                   .sql = std::move(sql),
                   .is_harmless = true});
}

template <typename Compute>
Kernel KernelOf(const Call& call, Compute compute) {
  return RowFunction<Compute>::MakeKernel(std::move(compute), call.settings());
}

/// Gives both sides one plain type.
void MakeComparable(Call& call) {
  const bool is_equality = call.name == "=" || call.name == "<=>";
  for (const size_t side : {0, 1}) {
    if (is_equality && !call.athena() && call.kind(side) == Kind::kBoolean &&
        IsNumber(call.kind(1 - side)))
      call.args[side] = call.binder.Cast(call.args[side], Scalar(Kind::kByte));
  }
  auto type = ComparisonType(*call.args[0], *call.args[1], call.binder.dialect());
  if (!type || (Holds(*type, Kind::kMap) && (!call.athena() || !is_equality))) call.Mismatch();
  if (type->kind == Kind::kNull) type->kind = Kind::kBoolean;
  for (TermPtr& side : call.args) {
    // Decimals of one scale compare as they are stored.
    const bool stays = side->op != Term::kConstant && side->type.kind == Kind::kDecimal &&
                       type->kind == Kind::kDecimal && side->type.scale == type->scale;
    if (!stays) side = Comparable(call.binder.Cast(side, *type));
  }
}

TermPtr Compare(Call& call) {
  MakeComparable(call);
  if (call.name[0] == '>') {
    call.name[0] = '<';
    std::swap(call.args[0], call.args[1]);
  }
  Kernel kernel = WithStoredType(call.kind(0), [&]<typename T>(T /*value*/) {
    if (call.name == "<") return KernelOf(call, [](T left, T right) { return Less(left, right); });
    if (call.name == "<=")
      return KernelOf(call, [](T left, T right) { return !Less(right, left); });
    return KernelOf(call, [](T left, T right) { return Equal(left, right); });
  });
  if (call.name != "<=>")
    return Test(call, std::move(kernel), "({0} " + call.name + " {1})", AnyNullable(call.args));
  const auto with_nulls = [equal = std::move(kernel)](const Inputs& in) {
    Column result = equal(in);
    for (int64_t row = 0; row < in.rows; ++row) {
      if (result.IsNull(row))
        result.values.As<bool>()[row] = in[0].IsNull(row) && in[1].IsNull(row);
    }
    result.valid = {};
    return result;
  };
  return Test(call, with_nulls, "({0} IS NOT DISTINCT FROM {1})", false);
}

TermPtr In(Call& call) {
  const Field type = call.Unify();
  if (Holds(type, Kind::kMap)) call.Mismatch();
  Terms tests;
  Column constants = MakeColumn(type);
  for (const TermPtr& candidate : std::span(call.args).subspan(1)) {
    if (candidate->op == Term::kConstant && !IsNullConstant(*candidate) && call.args.size() > 4) {
      AppendAll(*candidate->value, constants);
    } else {
      tests.push_back(call.binder.Apply("=", {call.args[0], candidate}));
    }
  }
  if (constants.length > 0) {
    const auto keys = std::make_shared<const Column>(SortKeysOf(constants));
    const auto set = std::make_shared<std::unordered_set<Text>>();
    for (int64_t row = 0; row < keys->length; ++row) set->insert(keys->Bytes(row));
    const auto kernel = [keys, set](const Inputs& in) {
      const Vector values = in[0].Spread(in.rows);
      const Column sought = SortKeysOf(*values);
      Column result = MakeColumn(in.type);
      for (int64_t row = 0; row < in.rows; ++row) result.Push(set->contains(sought.Bytes(row)));
      result.valid = values->valid;
      return result;
    };
    const Call lookup{call.binder, fmt::format("in {:?}", keys->values.view()), {call.args[0]}};
    tests.push_back(Test(lookup, kernel, "", AnyNullable(lookup.args)));
  }
  if (tests.empty()) return ValueTerm(Kind::kBoolean, false);
  // Joined in pairs, so that a long list does not nest deeply.
  for (size_t next = 0; next + 1 < tests.size(); next += 2)
    tests.push_back(call.binder.Apply("or", {tests[next], tests[next + 1]}));
  return tests.back();
}

TermPtr IsNull(Call& call) {
  const bool wanted = call.name == "isnull";
  const auto kernel = [wanted](const Inputs& in) {
    Column result = MakeColumn(in.type);
    for (int64_t row = 0; row < in.rows; ++row) result.Push(in[0].IsNull(row) == wanted);
    return result;
  };
  return Test(call, kernel, wanted ? "({0} IS NULL)" : "({0} IS NOT NULL)", false);
}

TermPtr Not(Call& call) {
  const Term& test = *call.args[0];
  if (test.op == Term::kCall && test.name == "not") return test.args[0];
  return Test(call, KernelOf(call, [](bool value) { return !value; }), "(NOT {0})",
              test.type.nullable);
}

TermPtr Or(Call& call) {
  return MakeTerm({.op = Term::kOr,
                   .type = WithNullable(Scalar(Kind::kBoolean), AnyNullable(call.args)),
                   .args = call.args,
                   .sql = "({0} OR {1})"});
}

}  // namespace

Functions Operators() {
  return {
      Built(kBoth, "= < <= > >= <=>", "left, right", Compare).Labelled("({0} {name} {1})"),
      Defined(kSpark, "equal_null", "col1, col2", "$1 <=> $2"),
      Built(kBoth, "!=", "left, right", [](Call& call) { return call.Expand("NOT $1 = $2"); })
          .Labelled("(NOT ({0} = {1}))"),
      Built(kBoth, "~between", "value, low, high",
            [](Call& call) { return call.Expand("$1 >= $2 AND $1 <= $3"); }),
      Built(kBoth, "~in", "value, *list", In).Labelled("({0} IN ({1*}))"),
      Built(kSpark, "isnull", "col", IsNull).Labelled("({0} IS NULL)"),
      Built(kSpark, "isnotnull", "col", IsNull).Labelled("({0} IS NOT NULL)"),
      Built(kAthena, "isnull isnotnull", "col", IsNull),
      Built(kBoth, "~not", "col:boolean", Not).Labelled("(NOT {0})"),
      Built(kBoth, "~and", "left:boolean, right:boolean",
            [](Call& call) { return AndTerm(call.args[0], call.args[1]); })
          .Labelled("({0} AND {1})"),
      Built(kBoth, "~or", "left:boolean, right:boolean", Or).Labelled("({0} OR {1})"),
  };
}

}  // namespace mastic
