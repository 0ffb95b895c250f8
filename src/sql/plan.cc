#include "sql/plan.h"

#include "sql/table.h"

namespace mastic {
namespace {

constexpr int kMaxSteps = 3000;

/// The planner fills in the time.
bool RunsWithoutEngine(const TermPtr& term) {
  return (term->ops & ~(1U << Term::kNow)) >> Term::kOuter == 0;
}

bool IsStreamed(const Plan& plan) {
  switch (plan.step) {
    case Plan::kRead:
    case Plan::kRename: return true;
    case Plan::kCompute:
    case Plan::kUnnest:
      return std::ranges::all_of(plan.columns, RunsWithoutEngine, &Definition::term);
    case Plan::kFilter: return std::ranges::all_of(plan.tests, RunsWithoutEngine);
    case Plan::kCombine:
      if (plan.operation != "union all") return false;
      [[fallthrough]];
    // These depend on the order of the rows, which DuckDB keeps only by their keys.
    case Plan::kNumber:
    case Plan::kLimit:
      return plan.order.empty() && std::ranges::all_of(plan.inputs, &Plan::all_streamed);
    default: return false;
  }
}

void AppendSteps(const Plan& plan, size_t indent, std::string& out) {
  static constexpr std::array kNames = {"Read",   "Compute",     "Filter",  "",
                                        "Unnest", "Number rows", "Combine", "Limit",
                                        "Join",   "Aggregate",   "Window",  "Sort"};
  if (plan.step != Plan::kRename) {
    const std::string detail = plan.table ? plan.table->name() : plan.operation;
    out += fmt::format("{:{}}{}{}{}\n", "", 2 * indent++, kNames.at(plan.step),
                       detail.empty() ? "" : ": ", detail);
  }
  for (const PlanPtr& input : plan.inputs) AppendSteps(*input, indent, out);
}

}  // namespace

PlanPtr MakePlan(Plan plan) {
  plan.is_streamed = IsStreamed(plan);
  plan.all_streamed = plan.is_streamed && std::ranges::all_of(plan.inputs, &Plan::all_streamed);
  plan.depth = 1;
  for (const PlanPtr& input : plan.inputs) plan.depth = std::max(plan.depth, input->depth + 1);
  if (plan.depth > kMaxSteps)
    throw BadQuery("The query has more than the limit of {} steps", kMaxSteps)
        .Hint("Add many columns in one select or withColumns, or cache a step.");
  return std::make_shared<Plan>(std::move(plan));
}

PlanPtr WithInput(const Plan& plan, PlanPtr input) {
  Plan copy = plan;
  copy.inputs = {std::move(input)};
  return MakePlan(std::move(copy));
}

PlanPtr ComputePlan(PlanPtr input, std::vector<Definition> columns) {
  if (columns.empty()) return input;
  return MakePlan(
      {.step = Plan::kCompute, .inputs = {std::move(input)}, .columns = std::move(columns)});
}

PlanPtr FilterPlan(PlanPtr input, Terms tests) {
  if (tests.empty()) return input;
  return MakePlan({.step = Plan::kFilter, .inputs = {std::move(input)}, .tests = std::move(tests)});
}

TermPtr IndexColumn(ColumnId id) {
  return ColumnTerm(id, WithNullable(Scalar(Kind::kLong), false));
}

void AddColumns(const TermPtr& term, ColumnSet& columns) {
  for (const Term* column : term->columns) {
    if (column->op == Term::kColumn) columns.try_emplace(column->column, column->type);
  }
}

ColumnSet NeededOfInputs(const Plan& plan, ColumnSet needed) {
  ColumnSet used;
  for (const Definition& column : plan.columns) {
    if (needed.erase(column.id) == 0 && plan.step != Plan::kUnnest) continue;
    AddColumns(column.term, used);
    if (column.term->sql.find('@') == std::string::npos) continue;
    for (const SortKey& key : plan.order) AddColumns(key.value, used);
  }
  needed.erase(plan.index);
  needed.merge(used);
  for (const Terms* terms : {&plan.tests, &plan.keys, &plan.lateral_columns}) {
    for (const TermPtr& term : *terms) AddColumns(term, needed);
  }
  if (plan.step == Plan::kAggregate || plan.step == Plan::kWindow) return needed;
  for (const SortKey& key : plan.order) AddColumns(key.value, needed);
  return needed;
}

bool Gives(const Plan& plan, ColumnId id) {
  if (plan.index == id || FindDefinition(plan.columns, id) != nullptr) return true;
  if (plan.step == Plan::kAggregate) return std::ranges::count(plan.keys, id, &Term::column) > 0;
  if (plan.step == Plan::kRename || plan.step == Plan::kCombine) return false;
  return std::ranges::any_of(plan.inputs, [&](const PlanPtr& input) { return Gives(*input, id); });
}

const Definition* FindDefinition(const std::vector<Definition>& columns, ColumnId id) {
  const auto found = std::ranges::find(columns, id, &Definition::id);
  return found == columns.end() ? nullptr : &*found;
}

TermPtr Substitute(const TermPtr& term, const std::vector<Definition>& columns) {
  return Rewrite(term, [&](const TermPtr& part) -> TermPtr {
    const Definition* found =
        part->op == Term::kColumn ? FindDefinition(columns, part->column) : nullptr;
    return found != nullptr ? found->term : nullptr;
  });
}

std::string Explain(const Plan& plan) {
  std::string text;
  AppendSteps(plan, 0, text);
  return text;
}

}  // namespace mastic
