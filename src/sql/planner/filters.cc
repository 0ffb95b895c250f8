#include "base/text.h"
#include "sql/planner/planner.h"

namespace mastic {
namespace {

bool CanMove(const TermPtr& test) { return test->can_be_evaluated() && !test->is_volatile; }

/// Takes the tests out of `tests` all of whose columns pass `has`.
template <typename Has>
Terms TakeWhere(Terms& tests, Has has) {
  Terms taken;
  std::erase_if(tests, [&](const TermPtr& test) {
    if (!CanMove(test) || !std::ranges::all_of(test->columns, has, &Term::column)) return false;
    taken.push_back(test);
    return true;
  });
  return taken;
}

Terms SubstituteAll(Terms tests, const std::vector<Definition>& columns) {
  for (TermPtr& test : tests) test = Substitute(test, columns);
  return tests;
}

class Pusher {
 public:
  explicit Pusher(int64_t now) : now_(now) {}

  /// The plan's rows that pass `tests`.
  PlanPtr Push(const PlanPtr& plan, Terms tests) {
    // On the heap, as this recurses once for each step.
    const auto step = std::make_unique<Plan>(*plan);
    for (Definition& column : step->columns) column.term = AtTime(column.term, now_);
    for (TermPtr& test : step->tests) test = AtTime(test, now_);
    if (step->step == Plan::kFilter) {
      tests.insert(tests.begin(), step->tests.begin(), step->tests.end());
      return Push(step->input(), std::move(tests));
    }
    const std::vector<Terms> below = Divide(*step, tests);
    for (size_t i = 0; i < below.size(); ++i) step->inputs[i] = Push(step->inputs[i], below[i]);
    return Finish(std::move(*step), std::move(tests));
  }

 private:
  /// What needs DuckDB goes last, so that the rest can join the pipeline below.
  [[gnu::noinline]] static PlanPtr Finish(Plan&& step, Terms tests) {
    Terms streamed = TakeWhere(tests, [](ColumnId /*id*/) { return true; });
    return FilterPlan(FilterPlan(MakePlan(std::move(step)), std::move(streamed)), std::move(tests));
  }

  /// Takes from `tests` those that each input can apply.
  [[gnu::noinline]] static std::vector<Terms> Divide(Plan& step, Terms& tests) {
    const auto is_old = [&](ColumnId id) {
      return id != step.index && FindDefinition(step.columns, id) == nullptr;
    };
    const auto any = [](ColumnId /*id*/) { return true; };
    switch (step.step) {
      case Plan::kCompute:
        return {SubstituteAll(TakeWhere(tests,
                                        [&](ColumnId id) {
                                          const Definition* column =
                                              FindDefinition(step.columns, id);
                                          return column == nullptr || column->term->is_harmless;
                                        }),
                              step.columns)};
      case Plan::kRename: return {SubstituteAll(TakeWhere(tests, any), step.columns)};
      case Plan::kSort: return {TakeWhere(tests, any)};
      case Plan::kUnnest: return {TakeWhere(tests, is_old)};
      case Plan::kAggregate:
        return {step.keys.empty() || !step.grouping_sets.empty() ? Terms()
                                                                 : TakeWhere(tests, is_old)};
      case Plan::kJoin: return DivideAtJoin(step, tests);
      case Plan::kCombine: {
        const Terms moved = TakeWhere(tests, any);
        std::vector<Terms> below;
        for (const Terms& of_input : step.input_columns) {
          std::vector<Definition> columns = step.columns;
          for (size_t i = 0; i < columns.size(); ++i) columns[i].term = of_input[i];
          below.push_back(SubstituteAll(moved, columns));
        }
        return below;
      }
      default: return std::vector<Terms>(step.inputs.size());
    }
  }

  static std::vector<Terms> DivideAtJoin(Plan& join, Terms& tests) {
    std::vector<Terms> below(2);
    for (const size_t side : {0, 1}) {
      const auto is_its = [&](ColumnId id) { return Gives(*join.inputs[1], id) == (side == 1); };
      // A side whose rows all stay takes tests from above; one whose rows may go takes the join's.
      const bool keeps_all = IsAmongSides(join.operation, side == 0 ? "left anti" : "right");
      const bool gets_nulls = IsAmongSides(join.operation, side == 0 ? "right" : "left semi anti");
      if (!keeps_all) below[side] = TakeWhere(join.tests, is_its);
      if (!gets_nulls) std::ranges::copy(TakeWhere(tests, is_its), std::back_inserter(below[side]));
    }
    return below;
  }

  static bool IsAmongSides(const std::string& operation, std::string_view operations) {
    return operation == "full" || IsAmong(operation, operations);
  }

  int64_t now_;
};

}  // namespace

PlanPtr PushFilters(const PlanPtr& plan, int64_t now) { return Pusher(now).Push(plan, {}); }

std::pair<PlanPtr, TermPtr> WithFileName(const PlanPtr& plan) {
  if (plan->step == Plan::kRead) return {plan, plan->columns.back().term};
  const bool is_union = plan->step == Plan::kCombine && plan->operation == "union all";
  if (plan->step == Plan::kAggregate || (plan->step == Plan::kCombine && !is_union)) {
    const Definition none{NewColumnId(), ValueTerm(Kind::kString, "")};
    return {ComputePlan(plan, {none}), none.column()};
  }
  const auto step = std::make_unique<Plan>(*plan);
  TermPtr name;
  for (size_t i = 0; i < (is_union ? step->inputs.size() : 1); ++i) {
    std::tie(step->inputs[i], name) = WithFileName(step->inputs[i]);
    if (is_union) step->input_columns[i].push_back(name);
  }
  if (is_union || step->step == Plan::kRename)
    name = step->columns.emplace_back(Definition{NewColumnId(), name}).column();
  return {MakePlan(std::move(*step)), name};
}

}  // namespace mastic
