#include "sql/resolver/steps.h"

#include "sql/planner/planner.h"

namespace mastic {

void RequireRowByRow(const TermPtr& term, std::string_view clause) {
  for (const auto& [op, what] : {std::pair(Term::kAggregate, "An aggregate"),
                                 {Term::kGrouping, "grouping"},
                                 {Term::kWindow, "A window function"},
                                 {Term::kGenerator, "A generator"},
                                 {Term::kLambda, "A lambda"}}) {
    if (term->Has(op))
      throw BadQuery("{} cannot stand in {}", what, clause).Hint("Compute it in a step before.");
  }
}

PlanPtr Steps::plan() { return plan_ = ComputePlan(plan_, std::exchange(pending_, {})); }

void Steps::Add(Plan step) {
  step.inputs = {plan()};
  plan_ = MakePlan(std::move(step));
}

TermPtr Steps::Plain(const TermPtr& term) {
  return Rewrite(term, [&](const TermPtr& part) -> TermPtr {
    if (!part->Has(Term::kRowNumber) && !part->Has(Term::kFileName)) return part;
    if (part->op != Term::kRowNumber && part->op != Term::kFileName) return nullptr;
    TermPtr& column = computed_[part->fingerprint];
    if (column) return column;
    if (part->op == Term::kFileName) {
      std::tie(plan_, column) = WithFileName(plan());
    } else {
      column = IndexColumn(NewColumnId());
      Add({.step = Plan::kNumber, .index = column->column});
    }
    return column;
  });
}

TermPtr Steps::Column(const TermPtr& term) {
  RequireRowByRow(term, "this expression");
  TermPtr plain = Plain(term);
  if (plain->op == Term::kColumn) return plain;
  TermPtr& column = computed_[plain->fingerprint];
  if (column) return column;
  if (std::ranges::any_of(plain->columns, [&](const Term* used) {
        return FindDefinition(pending_, used->column) != nullptr;
      }))
    plan();
  return column = pending_.emplace_back(Definition{NewColumnId(), plain}).column();
}

void Steps::Filter(const TermPtr& test) {
  Add({.step = Plan::kFilter, .tests = Conjuncts(Plain(test))});
}

Terms Steps::Generate(const TermPtr& generator, bool outer) {
  outer |= generator->name == "outer";
  const Definition element{NewColumnId(), Column(generator->args[0])};
  Add({.step = Plan::kUnnest, .columns = {element}, .operation = outer ? "outer" : ""});
  // What differs from row to row must be computed anew for the new rows.
  computed_.clear();
  const TermPtr row =
      ColumnTerm(element.id, outer ? AllNullable(generator->type) : generator->type);
  Terms fields;
  for (size_t i = 0; i < row->type.children.size(); ++i) fields.push_back(FieldTerm(row, i));
  return fields;
}

TermPtr Steps::OnColumns(const TermPtr& function) {
  return Rewrite(function, [&](const TermPtr& part) -> TermPtr {
    if (part == function) return nullptr;
    return part->op == Term::kConstant ? part : Column(part);
  });
}

void Steps::Aggregate(const Terms& keys, std::vector<std::vector<size_t>> sets,
                      const std::vector<TermPtr*>& results,
                      const std::function<std::string(ColumnId)>& describe) {
  Plan step{.step = Plan::kAggregate};
  std::unordered_map<uint64_t, TermPtr> grouped;
  std::vector<size_t> places;
  for (const TermPtr& key : keys) {
    RequireRowByRow(key, "GROUP BY");
    const TermPtr column = Column(key);
    places.push_back(std::ranges::find(step.keys, column->column, &Term::column) -
                     step.keys.begin());
    if (places.back() == step.keys.size()) step.keys.push_back(column);
    grouped[key->fingerprint] =
        sets.empty() ? column : ColumnTerm(column->column, WithNullable(column->type, true));
  }
  for (auto& set : sets) {
    for (size_t& key : set) key = places[key];
    std::ranges::sort(set);
    set.erase(std::ranges::unique(set).begin(), set.end());
  }
  const auto grouping = [&](const Term& test) {
    Term bits{.op = Term::kAggregate, .type = test.type, .args = step.keys};
    const auto key = test.args.empty() ? grouped.end() : grouped.find(test.args[0]->fingerprint);
    if (sets.empty() || (!test.args.empty() && key == grouped.end()))
      throw BadQuery("grouping needs a key of GROUPING SETS, ROLLUP or CUBE");
    if (!test.args.empty()) bits.args = {key->second};
    for (size_t i = 0; i < bits.args.size(); ++i)
      bits.sql += fmt::format("{}{{{}}}", i == 0 ? "GROUPING(" : ", ", i);
    bits.sql += ")";
    return MakeTerm(std::move(bits));
  };
  for (TermPtr* result : results) {
    *result = Rewrite(*result, [&](const TermPtr& part) -> TermPtr {
      if (const auto found = grouped.find(part->fingerprint);
          found != grouped.end() && part->op != Term::kConstant)
        return found->second;
      if (part->op == Term::kColumn && part->column > 0) {
        throw BadQuery("[MISSING_AGGREGATION] The column {} is neither grouped by nor aggregated",
                       describe(part->column))
            .Hint("Add it to the keys, or use first() or max().");
      }
      if (part->op != Term::kAggregate && part->op != Term::kGrouping) return nullptr;
      const TermPtr aggregate = part->op == Term::kGrouping ? grouping(*part) : OnColumns(part);
      return grouped[part->fingerprint] =
                 step.columns.emplace_back(Definition{NewColumnId(), aggregate}).column();
    });
  }
  step.grouping_sets = std::move(sets);
  Add(std::move(step));
  computed_.clear();
}

void Steps::Windows(const std::vector<TermPtr*>& results) {
  Plan step{.step = Plan::kWindow};
  std::unordered_map<uint64_t, TermPtr> columns;
  for (TermPtr* result : results) {
    *result = Rewrite(*result, [&](const TermPtr& part) -> TermPtr {
      if (!part->Has(Term::kWindow)) return part;
      if (part->op != Term::kWindow) return nullptr;
      TermPtr& column = columns[part->fingerprint];
      return column ? column
                    : column = step.columns.emplace_back(Definition{NewColumnId(), OnColumns(part)})
                                   .column();
    });
  }
  if (!step.columns.empty()) Add(std::move(step));
}

}  // namespace mastic
