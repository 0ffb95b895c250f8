#include "sql/planner/first_rows.h"

#include "sql/planner/leaders.h"
#include "sql/planner/lowering.h"
#include "sql/table.h"

namespace mastic {
namespace {

bool KeepsOnlyFirst(const Term& test, ColumnId number) {
  if (test.op != Term::kCall || !IsAmong(test.name, "= < <=")) return false;
  const Term& left = test.args[0]->name == "widen" ? *test.args[0]->args[0] : *test.args[0];
  const Term& right = *test.args[1];
  return left.op == Term::kColumn && left.column == number && right.op == Term::kConstant &&
         IsInteger(right.type.kind) && !IsNullConstant(right) &&
         right.value->Integer(0) == (test.name == "<" ? 2 : 1);
}

/// The window's partition keys, then all that order its rows.
std::vector<SortKey> KeysOf(const Plan& window) {
  const Term& number = *window.columns[0].term;
  std::vector<SortKey> keys;
  for (size_t i = 0; i < std::max(number.partition_keys, number.window_order.size()); ++i)
    keys.push_back(i < number.partition_keys ? SortKey{number.args[i]} : number.window_order[i]);
  keys.insert(keys.end(), window.order.begin(), window.order.end());
  return keys;
}

/// The rows of a frame whose fields are `columns`, under the IDs that those have.
PlanPtr Carried(const FramePtr& frame, const ColumnSet& columns) {
  Plan read{.step = Plan::kRead,
            .table = LazyTable("first rows", CarriedSchema(columns), [frame] { return frame; })};
  for (const TermPtr& column : CarriedColumns(columns))
    read.columns.push_back({column->column, column});
  read.columns.push_back({NewColumnId(), nullptr});
  return MakePlan(std::move(read));
}

}  // namespace

PlanPtr FirstRowsPlan(const Planning& planning, const Plan& plan, const ColumnSet& needed) {
  if (plan.step != Plan::kFilter || !plan.is_streamed) return nullptr;
  const Plan& window = *plan.input();
  if (window.step != Plan::kWindow || window.columns.size() != 1 ||
      window.columns[0].term->name != "row_number")
    return nullptr;
  const Definition& number = window.columns[0];
  const auto test = std::ranges::find_if(
      plan.tests, [&](const TermPtr& each) { return KeepsOnlyFirst(*each, number.id); });
  if (test == plan.tests.end()) return nullptr;

  ColumnSet carried = NeededOfInputs(plan, needed);
  carried.erase(number.id);
  std::vector<SortKey> keys = KeysOf(window);
  std::vector<Definition> computed;
  for (SortKey& key : keys) {
    if (key.value->op != Term::kColumn)
      key.value = computed.emplace_back(Definition{NewColumnId(), key.value}).column();
    AddColumns(key.value, carried);
  }
  std::vector<KeyColumn> places;
  places.reserve(keys.size());
  for (const SortKey& key : keys)
    places.push_back(
        {static_cast<size_t>(std::distance(carried.begin(), carried.find(key.value->column))),
         key.descending, key.nulls_first});

  const PlanPtr input = ComputePlan(window.input(), std::move(computed));
  const FramePtr by_window =
      planning.engine->Run(Lower(planning, FilterPlan(WithInput(window, input), {*test}), carried));
  const FramePtr leaders =
      LeadersFrame(PlanFrame(planning, input, CarriedColumns(carried), CarriedSchema(carried)),
                   std::move(places), number.term->partition_keys, by_window);
  const TermPtr one = number.term->type.kind == Kind::kInt ? ValueTerm(Kind::kInt, 1)
                                                           : ValueTerm(Kind::kLong, int64_t{1});
  Terms others = plan.tests;
  std::erase(others, *test);
  return FilterPlan(ComputePlan(Carried(leaders, carried), {{number.id, one}}), std::move(others));
}

}  // namespace mastic
