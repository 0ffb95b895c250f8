// SELECT and its clauses, which DataFrames' select, agg, filter and sort come down to as well.

#include "eval/sort_keys.h"
#include "sql/resolver/scope.h"
#include "sql/resolver/steps.h"

namespace mastic {
namespace {

bool Aggregates(const TermPtr& term) {
  return term && (term->Has(Term::kAggregate) || term->Has(Term::kGrouping));
}

bool SpeltAlike(const Expr& left, const Expr& right) {
  if (left.form == Expr::kName)
    return right.form == Expr::kName && EqualsIgnoringCase(left.parts.back(), right.parts.back());
  const auto is_one = [](const Expr& expr) {
    return expr.form == Expr::kStar ||
           (expr.value && expr.value->kind == Kind::kInt && expr.value->Integer(0) == 1);
  };
  if (is_one(left) && is_one(right)) return true;
  return left.form == right.form && left.name == right.name && left.distinct == right.distinct &&
         left.type == right.type && left.callback == right.callback &&
         left.filter == right.filter && left.window == right.window && left.query == right.query &&
         (!left.value || (left.value->kind == right.value->kind &&
                          left.value->values.view() == right.value->values.view())) &&
         std::ranges::equal(left.args, right.args, [](const ExprPtr& first, const ExprPtr& second) {
           return SpeltAlike(*first, *second);
         });
}

/// With the relation's columns in place of the aggregates that made them.
ExprPtr UsingResults(const ExprPtr& expr, const Relation& relation) {
  if (std::ranges::none_of(relation.columns,
                           [](const Attribute& column) { return column.made_by != nullptr; }))
    return expr;
  for (const Attribute& column : relation.columns) {
    if (column.made_by && SpeltAlike(*column.made_by, *expr)) return Refer(column);
  }
  return MapArguments(expr,
                      [&](const ExprPtr& argument) { return UsingResults(argument, relation); });
}

class SelectBuilder {
 public:
  SelectBuilder(const Resolver& resolver, const Relation& input, const SelectClauses& clauses)
      : resolver_(resolver),
        input_(input),
        clauses_(clauses),
        scope_(resolver, input),
        binder_(resolver.settings(), scope_),
        steps_(input.plan) {
    scope_.windows = clauses.windows;
  }

  Relation Run() {
    BindItems();
    const Terms keys = BindKeys();
    if (clauses_.having)
      having_ = BindLate([&] { return SortKey{binder_.BindCondition(clauses_.having)}; }).value;
    for (const ExprPtr& key : clauses_.order) order_.push_back(BindOrder(key));
    const bool groups =
        clauses_.grouping || having_ ||
        std::ranges::any_of(Results(), [](const TermPtr* term) { return Aggregates(*term); });
    if (groups)
      steps_.Aggregate(keys,
                       clauses_.grouping ? clauses_.grouping->sets : decltype(Grouping::sets)(),
                       Results(), [this](ColumnId id) { return scope_.NameOf(id); });
    if (having_) {
      RequireRowByRow(having_, "HAVING");
      steps_.Filter(std::exchange(having_, nullptr));
    }
    steps_.Windows(Results());
    Generate();
    if (clauses_.distinct) Deduplicate();
    for (TermPtr* term : Results()) *term = steps_.Column(*term);
    if (!order_.empty()) steps_.Add({.step = Plan::kSort, .order = order_});
    Relation result{.plan = steps_.plan(),
                    .columns = std::move(items_),
                    .file_count = groups ? FileCount() : input_.file_count};
    if (!groups && !clauses_.distinct) KeepLeftBehind(result);
    return result;
  }

 private:
  void BindItems() {
    exprs_ = binder_.ExpandStars(clauses_.items);
    for (const ExprPtr& expr : exprs_) {
      const TermPtr term =
          resolver_.athena() ? binder_.Bind(expr) : WithoutUnknownIn(binder_.Bind(expr));
      const Attribute* passed = scope_.FindAttribute(*expr);
      Attribute& item = items_.emplace_back(passed != nullptr ? *passed : Attribute());
      item.column = term;
      item.name = !resolver_.athena()
                      ? (term->op == Term::kGenerator ? "" : binder_.ColumnName(*expr))
                      : Binder::GivenName(*expr);
      if (resolver_.athena() && item.name.empty())
        item.name = fmt::format("_col{}", items_.size() - 1);
      if (Aggregates(term)) item.made_by = expr->form == Expr::kAlias ? expr->args[0] : expr;
      if (expr->form == Expr::kAlias && expr->parts.size() > 1 && term->op != Term::kGenerator)
        throw BadQuery("Only a generator can have several aliases");
      // In Spark an item may use the aliases before it.
      if (expr->form == Expr::kAlias && !resolver_.athena())
        scope_.aliases.emplace_back(item.name, term);
    }
    scope_.aliases.clear();
    for (const Attribute& item : items_) scope_.aliases.emplace_back(item.name, item.column);
  }

  /// Where IN with a subquery is null by the standard, Spark selects false, and so for NOT IN.
  TermPtr WithoutUnknownIn(const TermPtr& term) {
    return Rewrite(term, [&](const TermPtr& part) -> TermPtr {
      if (!part->Has(Term::kSubquery)) return part;
      const Term& test = part->name == "not" ? *part->args[0] : *part;
      return test.op == Term::kSubquery && test.name == "= ANY"
                 ? binder_.Expand("coalesce($1, false)", {part})
                 : nullptr;
    });
  }

  /// The item that a number stands for, or null.
  TermPtr ItemAt(const Expr& expr) const {
    if (!clauses_.is_sql || expr.form != Expr::kLiteral || expr.value->kind != Kind::kInt)
      return nullptr;
    const int64_t place = expr.value->Integer(0);
    if (place < 1 || place > std::ssize(items_))
      throw BadQuery("There is no item {} to group or order by", place);
    return items_[place - 1].column;
  }

  Terms BindKeys() {
    Terms keys;
    if (!clauses_.grouping) return keys;
    for (const ExprPtr& key : binder_.ExpandStars(clauses_.grouping->keys)) {
      const TermPtr item = ItemAt(*key);
      keys.push_back(item ? item : binder_.Bind(key));
    }
    for (const Attribute& item : items_) {
      if (clauses_.grouping->by_all && !Aggregates(item.column) && !item.column->columns.empty())
        keys.push_back(item.column);
    }
    return keys;
  }

  /// In HAVING and ORDER BY an item's name hides a column's, except inside an aggregate.
  template <typename Bind>
  SortKey BindLate(Bind bind) {
    try {
      scope_.prefers_aliases = true;
      SortKey key = bind();
      scope_.prefers_aliases = false;
      return key;
    } catch (const Error&) {
      scope_.prefers_aliases = false;
      return bind();
    }
  }

  SortKey BindOrder(const ExprPtr& key) {
    const TermPtr item = ItemAt(*key->args[0]);
    if (!item) return BindLate([&] { return binder_.BindSortKey(key); });
    return {Comparable(item), key->descending,
            key->nulls_first.value_or(!resolver_.athena() && !key->descending)};
  }

  /// The terms that later steps compute.
  std::vector<TermPtr*> Results() {
    std::vector<TermPtr*> results;
    for (Attribute& item : items_) results.push_back(&item.column);
    for (SortKey& key : order_) results.push_back(&key.value);
    if (having_) results.push_back(&having_);
    return results;
  }

  void Generate() {
    Attributes items;
    for (size_t i = 0; i < items_.size(); ++i) {
      const TermPtr generator = items_[i].column;
      if (generator->op != Term::kGenerator) {
        if (generator->Has(Term::kGenerator))
          throw BadQuery(
              "[UNSUPPORTED_GENERATOR] A generator such as explode cannot stand inside an "
              "expression");
        items.push_back(std::move(items_[i]));
        continue;
      }
      const Terms fields = steps_.Generate(generator, false);
      const Names names =
          exprs_[i]->form == Expr::kAlias ? exprs_[i]->parts : ChildNames(generator->type);
      if (names.size() != fields.size())
        throw BadQuery("The generator gives {}, but has {}", Counted(std::ssize(fields), "column"),
                       Counted(std::ssize(names), "name"));
      for (size_t field = 0; field < fields.size(); ++field)
        items.push_back({names[field], fields[field]});
      for (SortKey& key : order_)
        key.value = Rewrite(key.value, [&](const TermPtr& part) {
          return part->fingerprint == generator->fingerprint ? fields[0] : nullptr;
        });
    }
    items_ = std::move(items);
  }

  void Deduplicate() {
    Terms keys;
    for (const Attribute& item : items_) keys.push_back(item.column);
    steps_.Aggregate(keys, {}, Results(), [](ColumnId /*id*/) -> std::string {
      throw BadQuery("With DISTINCT, ORDER BY can use only what is selected");
    });
  }

  void KeepLeftBehind(Relation& result) const {
    std::set<int64_t> passed;
    for (const Attribute& column : result.columns) passed.insert(column.identity);
    result.hidden = input_.hidden;
    result.dropped = input_.dropped;
    std::ranges::copy_if(
        input_.columns, std::back_inserter(result.dropped),
        [&](const Attribute& column) { return !passed.contains(column.identity); });
  }

  const Resolver& resolver_;
  const Relation& input_;
  const SelectClauses& clauses_;
  RelationScope scope_;
  Binder binder_;
  Steps steps_;
  Exprs exprs_;
  /// Their terms become columns last.
  Attributes items_;
  TermPtr having_;
  std::vector<SortKey> order_;
};

}  // namespace

Relation Resolver::Select(const Relation& input, const SelectClauses& clauses) const {
  return SelectBuilder(*this, input, clauses).Run();
}

Relation Resolver::Filter(const Relation& input, const ExprPtr& condition) const {
  RelationScope scope(*this, input);
  scope.sees_dropped = true;
  const TermPtr test = Binder(settings_, scope).BindCondition(UsingResults(condition, input));
  condition->place.Around([&] { RequireRowByRow(test, "WHERE or filter"); });
  Steps steps(input.plan);
  steps.Filter(test);
  Relation result = input;
  result.plan = steps.plan();
  return result;
}

Relation Resolver::Sort(const Relation& input, const Exprs& order) const {
  RelationScope scope(*this, input);
  scope.sees_dropped = true;
  Binder binder(settings_, scope);
  Steps steps(input.plan);
  std::vector<SortKey> keys;
  for (const ExprPtr& key : binder.ExpandStars(order)) {
    SortKey& bound = keys.emplace_back(binder.BindSortKey(UsingResults(key, input)));
    steps.Windows({&bound.value});
    bound.value = steps.Column(bound.value);
  }
  steps.Add({.step = Plan::kSort, .order = std::move(keys)});
  Relation result = input;
  result.plan = steps.plan();
  return result;
}

Relation Resolver::Distinct(const Relation& input) const {
  if (input.columns.empty()) return Limited(input, 0, 1);
  return Select(input, {.items = ReferAll(input.columns), .distinct = true});
}

}  // namespace mastic
