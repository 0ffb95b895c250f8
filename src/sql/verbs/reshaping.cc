#include "eval/coercion.h"
#include "eval/value_text.h"
#include "expr/parser.h"
#include "frame/value_parser.h"
#include "sql/resolver/scope.h"
#include "sql/results.h"
#include "sql/verbs/verbs.h"

namespace mastic {
namespace {

constexpr int64_t kMaxPivotValues = 10'000;

ExprPtr WithoutAlias(const ExprPtr& expr) {
  return expr->form == Expr::kAlias ? expr->args[0] : expr;
}

/// With each aggregate in it taking only the rows that pass `test`.
ExprPtr Filtered(const ExprPtr& expr, const ExprPtr& test) {
  if (expr->form != Expr::kCall ||
      std::ranges::none_of(FunctionsNamed(expr->name), &Function::aggregates))
    return MapArguments(expr, [&](const ExprPtr& argument) { return Filtered(argument, test); });
  Expr filtered = *expr;
  filtered.filter = expr->filter ? CallExpr("and", {expr->filter, test}) : test;
  return MakeExpr(std::move(filtered));
}

/// The input's columns that none of the expressions uses.
Exprs OtherColumns(const Resolver& resolver, const Relation& input, const Exprs& exprs) {
  RelationScope scope(resolver, input);
  Binder binder(resolver.settings(), scope);
  ColumnSet used;
  for (const ExprPtr& expr : binder.ExpandStars(exprs)) AddColumns(binder.Bind(expr), used);
  Exprs others;
  for (const Attribute& column : input.columns) {
    if (!used.contains(column.column->column)) others.push_back(Refer(column));
  }
  return others;
}

Exprs DistinctValues(const Resolver& resolver, const Relation& input, const ExprPtr& column) {
  const Relation distinct = resolver.Select(input, {.items = {column}, .distinct = true});
  const Column values =
      Concatenate(Collect(resolver.context(), Limited(distinct, 0, kMaxPivotValues + 1)))
          .children[0];
  if (values.length > kMaxPivotValues)
    throw BadQuery("The column to pivot by has more than the limit of {} values", kMaxPivotValues);
  Exprs literals;
  for (int32_t row = 0; row < values.length; ++row)
    literals.push_back(LiteralExpr(TakeRows(values, std::array{row})));
  return literals;
}

/// Null if the statistic does not apply to the type.
ExprPtr Statistic(const std::string& name, const Attribute& column) {
  const ExprPtr value = Refer(column);
  if (IsAmong(name, "count min max")) return CallExpr(name, {value});
  if (name == "count_distinct" || name == "approx_count_distinct")
    return CallExpr("approx_count_distinct", {value});
  const ExprPtr number = IsNumber(column.column->type.kind)
                             ? value
                             : MakeExpr({.form = Expr::kCast,
                                         .name = "try_cast",
                                         .args = {value},
                                         .type = Scalar(Kind::kDouble)});
  if (name == "mean" || name == "stddev") return CallExpr(name, {number});
  const auto percent =
      name.ends_with('%') ? ParseDouble(name.substr(0, name.size() - 1)) : std::nullopt;
  if (!percent)
    throw BadQuery("{} is not a statistic", Excerpt(name))
        .Hint("They are count, mean, stddev, min, max and percentiles such as 25%.");
  return CallExpr(
      "approx_percentile",
      {column.column->type.kind == Kind::kDecimal ? CastExpr(number, Scalar(Kind::kDouble))
                                                  : number,
       LiteralExpr(OneValue(Scalar(Kind::kDouble), *percent / 100))});
}

}  // namespace

Relation GroupBy(const Resolver& resolver, const Relation& input, const std::string& kind,
                 const Exprs& keys, const std::vector<std::vector<size_t>>& sets,
                 const Exprs& aggregates) {
  Exprs items = keys;
  items.insert(items.end(), aggregates.begin(), aggregates.end());
  const Grouping grouping{keys, kind == "rollup" ? RollupSets(keys.size())
                                : kind == "cube" ? CubeSets(keys.size())
                                                 : sets};
  return resolver.Select(input, {.items = std::move(items), .grouping = grouping});
}

Exprs OfNumbers(const Resolver& resolver, const Relation& input, const std::string& function,
                const Names& names) {
  Exprs columns;
  for (const std::string& name : names) columns.push_back(ParseColumnName(name));
  const Relation values = names.empty() ? input : resolver.Select(input, {.items = columns});
  if (names.empty()) columns = ReferAll(input.columns);
  Exprs calls;
  for (size_t i = 0; i < values.columns.size(); ++i) {
    const bool is_number = IsNumber(values.columns[i].column->type.kind);
    if (!is_number && !names.empty())
      throw BadQuery("\"{}\" is not a numeric column", values.columns[i].name)
          .Hint("Cast it, or use agg.");
    if (is_number) calls.push_back(CallExpr(function, {columns[i]}));
  }
  return calls;
}

Relation Pivot(const Resolver& resolver, const Relation& input, const Exprs& keys,
               const ExprPtr& column, std::optional<Exprs> values, const Exprs& aggregates) {
  if (!values) values = DistinctValues(resolver, input, column);
  RelationScope scope(resolver, input);
  Binder binder(resolver.settings(), scope);
  const Field type = binder.Bind(column)->type;
  bool all_plain = true;
  Names suffixes;
  Exprs cells;
  for (const ExprPtr& aggregate : aggregates) {
    all_plain &= ValueWidth(binder.Bind(aggregate)->type.kind) > 0;
    suffixes.push_back(aggregates.size() == 1 ? "" : "_" + binder.ColumnName(*aggregate));
    cells.push_back(WithoutAlias(aggregate));
  }
  Relation rows = input;
  Exprs all_keys = binder.ExpandStars(keys);
  all_keys.push_back(column);
  // As in Spark, such cells are computed first and then spread, so one without rows is null.
  if (all_plain) {
    rows = GroupBy(resolver, input, "group", all_keys, {}, cells);
    const Exprs computed = ReferAll(rows.columns);
    std::copy_n(computed.begin(), all_keys.size(), all_keys.begin());
    for (size_t i = 0; i < cells.size(); ++i)
      cells[i] = CallExpr("max", {computed[all_keys.size() + i]});
  }
  Exprs spread;
  for (const ExprPtr& value : *values) {
    const std::string title = value->form == Expr::kAlias
                                  ? value->parts[0]
                                  : ValueText(EvaluateConstant(value, resolver.settings()), 0,
                                              TextStyle::kSparkCast, *resolver.settings());
    const ExprPtr test = CallExpr("<=>", {all_keys.back(), CastExpr(WithoutAlias(value), type)});
    for (size_t i = 0; i < cells.size(); ++i)
      spread.push_back(AliasExpr(Filtered(cells[i], test), title + suffixes[i]));
  }
  all_keys.pop_back();
  return GroupBy(resolver, rows, "group", all_keys, {}, spread);
}

Relation PivotQuery(const Resolver& resolver, const Relation& input, const ExprPtr& column,
                    const Exprs& values, const Exprs& aggregates) {
  Exprs used = aggregates;
  used.push_back(column);
  return Pivot(resolver, input, OtherColumns(resolver, input, used), column, values, aggregates);
}

Relation Unpivot(const Resolver& resolver, const Relation& input, std::optional<Exprs> ids,
                 std::optional<Exprs> values, const std::string& name_column,
                 const std::string& value_column) {
  if (!ids) ids = OtherColumns(resolver, input, *values);
  if (!values) values = OtherColumns(resolver, input, *ids);
  if (values->empty())
    throw BadQuery("[UNPIVOT_REQUIRES_VALUE_COLUMNS] There are no columns to unpivot");
  const Relation titled = resolver.Select(input, {.items = *values});
  Field common = Scalar(Kind::kNull);
  Exprs rows;
  for (size_t i = 0; i < values->size(); ++i) {
    const auto wider = CommonType(common, titled.columns[i].column->type, Dialect::kSpark,
                                  /*promotes_strings=*/false);
    if (!wider)
      throw BadQuery(
          "[UNPIVOT_VALUE_DATA_TYPE_MISMATCH] The columns to unpivot have no type in common");
    common = *wider;
    rows.push_back(CallExpr("struct", {AliasExpr(TextExpr(titled.columns[i].name), name_column),
                                       AliasExpr((*values)[i], value_column)}));
  }
  ids->push_back(CallExpr("inline", {CallExpr("array", rows)}));
  return resolver.Select(input, {.items = *ids});
}

Relation Summarize(const Resolver& resolver, const Relation& input, const Names& statistics) {
  Exprs rows;
  for (const std::string& statistic : statistics) {
    Exprs cells = {AliasExpr(CallExpr("nullif", {TextExpr(statistic), TextExpr("")}), "summary")};
    for (const Attribute& column : input.columns) {
      const Kind kind = column.column->type.kind;
      if (IsNumber(kind) || kind == Kind::kString)
        cells.push_back(AliasExpr(
            CastExpr(Statistic(Lower(statistic), column), Scalar(Kind::kString)), column.name));
    }
    rows.push_back(CallExpr("struct", cells));
  }
  return resolver.Select(input, {.items = {CallExpr("inline_outer", {CallExpr("array", rows)})},
                                 .grouping = Grouping()});
}

}  // namespace mastic
