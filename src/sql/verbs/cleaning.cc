#include <numeric>

#include "eval/sort_keys.h"
#include "expr/parser.h"
#include "sql/resolver/scope.h"
#include "sql/resolver/steps.h"
#include "sql/verbs/verbs.h"

namespace mastic {
namespace {

std::vector<size_t> PlacesOf(const Resolver& resolver, const Relation& input,
                             const Subset& subset) {
  std::vector<size_t> places(subset ? 0 : input.columns.size());
  std::iota(places.begin(), places.end(), 0);
  for (const std::string& name : subset.value_or(Names())) {
    std::vector<size_t> named = resolver.Places(input, name);
    if (named.empty()) named = {resolver.Place(input, Join(ParseColumnName(name)->parts, "."))};
    places.insert(places.end(), named.begin(), named.end());
  }
  return places;
}

/// Whether both are numbers, strings or booleans.
bool OfOneClass(Kind column, Kind value) {
  return IsNumber(value) ? IsNumber(column) : column == value;
}

/// Replaces some columns by what `change` makes of them, unless that is null.
template <typename Change>
Relation ChangeColumns(const Resolver& resolver, const Relation& input,
                       const std::vector<size_t>& places, Change change) {
  Exprs items = ReferAll(input.columns);
  for (const size_t place : places) {
    if (const ExprPtr changed =
            change(Refer(input.columns[place]), input.columns[place].column->type))
      items[place] = AliasExpr(changed, input.columns[place].name);
  }
  return resolver.Select(input, {.items = std::move(items)});
}

ExprPtr Filled(const ExprPtr& column, const Field& type, const ExprPtr& value) {
  const ExprPtr known =
      IsFloating(type.kind) ? CallExpr("nanvl", {column, CastExpr(NullExpr(), type)}) : column;
  return CallExpr("coalesce", {known, CastExpr(value, type)});
}

}  // namespace

Relation DropDuplicates(const Resolver& resolver, const Relation& input, const Subset& subset) {
  const std::vector<size_t> places = PlacesOf(resolver, input, subset);
  if (std::set(places.begin(), places.end()).size() == input.columns.size())
    return resolver.Distinct(input);
  if (places.empty()) return Limited(input, 0, 1);
  Term number{.op = Term::kWindow,
              .type = Scalar(Kind::kLong),
              .name = "row_number",
              .sql = "row_number() OVER (PARTITION BY ",
              .partition_keys = places.size()};
  for (const size_t place : places) {
    number.sql += fmt::format("{}{{{}}}", number.args.empty() ? "" : ", ", number.args.size());
    number.args.push_back(Comparable(input.columns[place].column));
  }
  number.sql += " ORDER BY @)";
  TermPtr rank = MakeTerm(std::move(number));
  Steps steps(input.plan);
  steps.Windows({&rank});
  EmptyScope no_names;
  steps.Filter(Binder(resolver.settings(), no_names).Expand("$1 = 1", {rank}));
  return {.plan = steps.plan(), .columns = input.columns};
}

Relation DropNulls(const Resolver& resolver, const Relation& input, int least,
                   const Subset& subset) {
  Exprs columns = ReferAll(input.columns);
  if (subset) {
    columns.clear();
    for (const std::string& name : *subset)
      columns.push_back(resolver.Places(input, name).empty() ? ParseColumnName(name)
                                                             : NameExpr({name}));
  }
  const Relation values = resolver.Select(input, {.items = columns});
  Exprs tests;
  for (size_t i = 0; i < columns.size(); ++i) {
    const ExprPtr test = CallExpr("isnotnull", {IsFloating(values.columns[i].column->type.kind)
                                                    ? CallExpr("nanvl", {columns[i], NullExpr()})
                                                    : columns[i]});
    tests.push_back(least < 0 ? test : CastExpr(test, Scalar(Kind::kInt)));
  }
  tests.push_back(least < 0 ? BoolExpr(true) : IntExpr(0));
  // Joined in pairs, so that many columns do not nest deeply.
  for (size_t next = 0; next + 1 < tests.size(); next += 2)
    tests.push_back(CallExpr(least < 0 ? "and" : "+", {tests[next], tests[next + 1]}));
  return resolver.Filter(input,
                         least < 0 ? tests.back() : CallExpr(">=", {tests.back(), IntExpr(least)}));
}

Relation FillNulls(const Resolver& resolver, const Relation& input, const ExprPtr& value,
                   const Subset& subset) {
  return ChangeColumns(
      resolver, input, PlacesOf(resolver, input, subset),
      [&](const ExprPtr& column, const Field& type) {
        return OfOneClass(type.kind, value->value->kind) ? Filled(column, type, value) : nullptr;
      });
}

Relation FillNullsByName(const Resolver& resolver, const Relation& input,
                         const NamedExprs& values) {
  std::vector<size_t> places;
  Exprs fillers;
  for (const auto& [name, value] : values) {
    for (const size_t place : PlacesOf(resolver, input, Names{name})) {
      places.push_back(place);
      fillers.push_back(value);
    }
  }
  return ChangeColumns(resolver, input, places,
                       [&, next = size_t{0}](const ExprPtr& column, const Field& type) mutable {
                         return Filled(column, type, fillers[next++]);
                       });
}

Relation Replace(const Resolver& resolver, const Relation& input,
                 const std::vector<std::pair<ExprPtr, ExprPtr>>& replacements,
                 const Subset& subset) {
  return ChangeColumns(resolver, input, PlacesOf(resolver, input, subset),
                       [&](const ExprPtr& column, const Field& type) {
                         Exprs branches;
                         for (const auto& [old, value] : replacements) {
                           if (OfOneClass(type.kind, old->value->kind))
                             branches.insert(branches.end(),
                                             {CallExpr("=", {column, old}), CastExpr(value, type)});
                         }
                         branches.push_back(column);
                         return branches.size() == 1 ? nullptr : CallExpr("case", branches);
                       });
}

}  // namespace mastic
