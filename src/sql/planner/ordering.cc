#include "base/text.h"
#include "eval/sort_keys.h"
#include "sql/planner/planner.h"

namespace mastic {
namespace {

using SortKeys = std::vector<SortKey>;

/// A plan whose rows come in any order, and the keys that give their proper one.
struct Keyed {
  PlanPtr plan;
  SortKeys keys;
};

Keyed Settle(const PlanPtr& plan, bool wants_keys);

SortKeys KeysOfColumns(const Terms& columns) {
  SortKeys keys;
  for (const TermPtr& column : columns) keys.push_back({Comparable(column)});
  return keys;
}

void AppendKeys(const SortKeys& more, SortKeys& keys) {
  keys.insert(keys.end(), more.begin(), more.end());
}

bool UsesOrder(const Plan& plan) {
  return std::ranges::any_of(plan.columns, [](const Definition& column) {
    return column.term->sql.find('@') != std::string::npos;
  });
}

/// Adds the column `id`, which counts the rows from 0.
PlanPtr Numbered(const Keyed& input, ColumnId id) {
  const Field type = IndexColumn(id)->type;
  const TermPtr number =
      MakeTerm({.op = Term::kWindow, .type = type, .sql = "row_number() OVER (ORDER BY @) - 1"});
  return MakePlan({.step = Plan::kWindow,
                   .inputs = {input.plan},
                   .columns = {{id, number}},
                   .order = input.keys});
}

/// Puts a sort or limit below the steps that only add columns, which then run after DuckDB.
PlanPtr Sunk(const PlanPtr& input, Plan& step) {
  const auto is_made_here = [&](const SortKey& key) {
    return std::ranges::any_of(key.value->columns, [&](const Term* column) {
      return FindDefinition(input->columns, column->column) != nullptr;
    });
  };
  if (input->step == Plan::kRename) {
    for (SortKey& key : step.order) key.value = Substitute(key.value, input->columns);
  } else if (input->step != Plan::kCompute || !input->is_streamed ||
             std::ranges::any_of(step.order, is_made_here)) {
    return WithInput(step, input);
  }
  return WithInput(*input, Sunk(input->input(), step));
}

[[gnu::noinline]] Keyed SettleUnion(Plan& step, bool wants_keys) {
  SortKeys keys;
  for (size_t i = 0; i < step.inputs.size(); ++i) {
    const Keyed input = Settle(step.inputs[i], wants_keys);
    step.inputs[i] = input.plan;
    if (!wants_keys) continue;
    const Definition branch{NewColumnId(), ValueTerm(Kind::kLong, static_cast<int64_t>(i))};
    const ColumnId number = NewColumnId();
    step.inputs[i] = ComputePlan(Numbered(input, number), {branch});
    for (const TermPtr& key : {branch.column(), IndexColumn(number)}) {
      step.input_columns[i].push_back(key);
      if (i == 0)
        keys.push_back({step.columns.emplace_back(Definition{NewColumnId(), key}).column()});
    }
  }
  return {MakePlan(std::move(step)), keys};
}

/// For a step whose one input is settled, with its keys if they are needed.
[[gnu::noinline]] Keyed SettleAbove(Plan& step, Keyed input, bool wants_keys) {
  SortKeys keys;
  switch (step.step) {
    case Plan::kSort:
      keys = step.order;
      AppendKeys(input.keys, keys);
      return {input.plan, wants_keys ? keys : SortKeys()};
    case Plan::kNumber: return {Numbered(input, step.index), {{IndexColumn(step.index)}}};
    case Plan::kLimit: step.order = input.keys; return {Sunk(input.plan, step), input.keys};
    case Plan::kAggregate:
      step.order = std::exchange(input.keys, KeysOfColumns(step.keys));
      if (wants_keys && !step.grouping_sets.empty()) {
        for (const TermPtr& key : step.keys) {
          const TermPtr left_out = MakeTerm({.op = Term::kAggregate,
                                             .type = Scalar(Kind::kLong),
                                             .args = {key},
                                             .sql = "GROUPING({0})"});
          input.keys.push_back(
              {step.columns.emplace_back(Definition{NewColumnId(), left_out}).column()});
        }
      }
      break;
    case Plan::kWindow:
      step.order = input.keys;
      // Spark leaves the rows as the last window sorted them.
      keys = step.columns.back().term->window_order;
      break;
    case Plan::kUnnest:
      if (wants_keys) input.keys.push_back({IndexColumn(step.index = NewColumnId())});
      break;
    case Plan::kRename:
      if (!wants_keys) break;
      for (SortKey& key : input.keys) {
        std::vector<Definition> renamed;
        for (const Term* column : key.value->columns) {
          const Definition& added = step.columns.emplace_back(
              Definition{NewColumnId(), ColumnTerm(column->column, column->type)});
          renamed.push_back({column->column, added.column()});
        }
        key.value = Substitute(key.value, renamed);
      }
      break;
    default: break;
  }
  AppendKeys(input.keys, keys);
  return {WithInput(step, input.plan), wants_keys ? keys : SortKeys()};
}

[[gnu::noinline]] Keyed SettleSeveral(Plan& step, bool wants_keys) {
  if (step.operation == "union all") return SettleUnion(step, wants_keys);
  SortKeys keys;
  for (size_t i = 0; i < step.inputs.size(); ++i) {
    const bool gives_keys =
        wants_keys && step.step == Plan::kJoin && (i == 0 || !IsAmong(step.operation, "semi anti"));
    Keyed input = Settle(step.inputs[i], gives_keys);
    step.inputs[i] = input.plan;
    // Rows that only the other side has come last.
    if (i == 0 && IsAmong(step.operation, "right full") && !input.keys.empty())
      input.keys[0].nulls_first = false;
    AppendKeys(input.keys, keys);
  }
  for (size_t i = 0; wants_keys && i < step.columns.size(); ++i)
    keys.push_back({Comparable(step.columns[i].column())});
  return {MakePlan(std::move(step)), keys};
}

[[gnu::noinline]] Keyed SettleStreamed(const PlanPtr& plan, bool wants_keys) {
  if (!wants_keys) return {plan, {}};
  const ColumnId id = NewColumnId();
  return {MakePlan({.step = Plan::kNumber, .inputs = {plan}, .index = id}), {{IndexColumn(id)}}};
}

Keyed Settle(const PlanPtr& plan, bool wants_keys) {
  if (plan->all_streamed) return SettleStreamed(plan, wants_keys);
  // On the heap, as this recurses once for each step.
  const auto step = std::make_unique<Plan>(*plan);
  if (step->inputs.size() > 1) return SettleSeveral(*step, wants_keys);
  const bool uses_keys =
      step->step == Plan::kLimit || step->step == Plan::kNumber || UsesOrder(*step);
  return SettleAbove(
      *step, Settle(step->input(), uses_keys || (wants_keys && step->step != Plan::kAggregate)),
      wants_keys);
}

}  // namespace

PlanPtr SettleOrder(const PlanPtr& plan, bool in_order) {
  if (plan->all_streamed) return plan;
  Keyed settled = Settle(plan, in_order);
  if (settled.keys.empty()) return settled.plan;
  Plan sort{.step = Plan::kSort, .order = std::move(settled.keys)};
  return Sunk(settled.plan, sort);
}

bool IsSorted(const Plan& plan) {
  if (plan.step == Plan::kSort) return true;
  if (plan.step == Plan::kCombine)
    return plan.operation == "union all" &&
           std::ranges::any_of(plan.inputs, [](const PlanPtr& input) { return IsSorted(*input); });
  return plan.inputs.size() == 1 && plan.step != Plan::kAggregate && plan.step != Plan::kWindow &&
         IsSorted(*plan.input());
}

}  // namespace mastic
