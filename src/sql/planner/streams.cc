#include "base/text.h"
#include "engine/derived/frames.h"
#include "sql/duckdb/query_engine.h"
#include "sql/planner/first_rows.h"
#include "sql/planner/lowering.h"
#include "sql/planner/pipeline.h"
#include "sql/planner/planner.h"
#include "sql/table.h"

namespace mastic {
namespace {

std::vector<ColumnId> IdsOf(const ColumnSet& columns) {
  std::vector<ColumnId> ids;
  for (const auto& [id, type] : columns) ids.push_back(id);
  return ids;
}

Pipeline OnCarried(FramePtr frame, const ColumnSet& columns) {
  Pipeline pipeline{.frame = std::move(frame), .projection = {}};
  const Field schema = CarriedSchema(columns);
  for (const TermPtr& column : CarriedColumns(columns))
    pipeline.inputs.push_back({schema.children[pipeline.inputs.size()], column});
  return pipeline;
}

Pipeline OnTable(const Plan& read, const ColumnSet& needed, const Terms& tests) {
  std::vector<ColumnId> ids;
  ids.reserve(read.columns.size());
  for (const Definition& column : read.columns) ids.push_back(column.id);
  Table& table = *read.table;
  Pipeline pipeline{.frame = table.Open(tests, ids),
                    .file_name = needed.contains(ids.back()) ? ids.back() : 0};
  for (size_t i = 0; i + 1 < ids.size(); ++i) {
    if (!needed.contains(ids[i])) continue;
    const Field& stored = table.schema().children[i];
    table.CheckReadable(stored);
    pipeline.inputs.push_back({stored, read.columns[i].term});
    const auto [entry, is_new] = pipeline.projection.fields.try_emplace(Lower(stored.name));
    entry->second = {};
    if (!is_new || i >= table.stored_columns()) continue;
    entry->second.ranges = RangesOf(tests, *read.columns[i].term);
    if (stored.kind == Kind::kLong || stored.kind == Kind::kDouble)
      entry->second.numbers_as = stored.kind;
  }
  return pipeline;
}

Pipeline OnUnion(const Planning& planning, const Plan& plan, const ColumnSet& needed) {
  std::vector<FramePtr> frames;
  for (size_t i = 0; i < plan.inputs.size(); ++i) {
    Terms columns;
    for (const auto& [id, type] : needed)
      columns.push_back(
          plan.input_columns[i][FindDefinition(plan.columns, id) - plan.columns.data()]);
    frames.push_back(PlanFrame(planning, plan.inputs[i], columns, CarriedSchema(needed)));
  }
  return OnCarried(UnionFrame(std::move(frames)), needed);
}

/// Whether DuckDB should run it: a filter directly on DuckDB's rows may spare it work.
bool NeedsEngine(const Plan& plan) {
  const Plan* below = &plan;
  while (plan.step == Plan::kFilter &&
         (below->step == Plan::kFilter || below->step == Plan::kRename) && below->is_streamed)
    below = below->input().get();
  return !below->is_streamed;
}

/// The step with just the needed columns, and a filter's tests as one.
PlanPtr Trimmed(const Plan& plan, const ColumnSet& needed) {
  const auto step = std::make_shared<Plan>(Plan{.step = plan.step,
                                                .columns = plan.columns,
                                                .operation = plan.operation,
                                                .index = plan.index});
  if (plan.step != Plan::kUnnest)
    std::erase_if(step->columns,
                  [&](const Definition& column) { return !needed.contains(column.id); });
  std::unordered_map<uint64_t, TermPtr> seen;
  for (Definition& column : step->columns) column.term = ShareParts(column.term, seen);
  TermPtr all;
  for (const TermPtr& test : plan.tests) all = AndTerm(all, test);
  if (all) step->tests = {ShareParts(all, seen)};
  return step;
}

}  // namespace

Field CarriedSchema(const ColumnSet& columns) {
  Field schema = MakeSchema();
  for (const auto& [id, type] : columns)
    schema.children.push_back(Named(fmt::format("c{}", id), type));
  return schema;
}

Terms CarriedColumns(const ColumnSet& columns) {
  Terms terms;
  for (const auto& [id, type] : columns) terms.push_back(ColumnTerm(id, type));
  return terms;
}

FramePtr PlanFrame(const Planning& planning, const PlanPtr& plan, const Terms& columns,
                   const Field& schema) {
  ColumnSet needed;
  for (const TermPtr& column : columns) AddColumns(column, needed);
  std::vector<Pipeline::Step> steps;
  PlanPtr bottom = plan;
  Terms tests_on_bottom;
  for (;; bottom = bottom->input()) {
    if (PlanPtr first_rows = FirstRowsPlan(planning, *bottom, needed))
      bottom = std::move(first_rows);
    if (NeedsEngine(*bottom) || bottom->inputs.size() != 1 || bottom->step == Plan::kLimit) break;
    const bool gathers = bottom->step == Plan::kFilter || bottom->step == Plan::kUnnest;
    steps.push_back({Trimmed(*bottom, needed), gathers ? IdsOf(needed) : std::vector<ColumnId>()});
    needed = NeededOfInputs(*bottom, std::move(needed));
    tests_on_bottom = bottom->tests;
  }
  std::erase_if(tests_on_bottom, [](const TermPtr& test) { return test->is_volatile; });
  Pipeline pipeline;
  if (NeedsEngine(*bottom)) {
    pipeline = OnCarried(planning.engine->Run(Lower(planning, bottom, needed)), needed);
  } else if (bottom->step == Plan::kRead) {
    pipeline = OnTable(*bottom, needed, tests_on_bottom);
  } else if (bottom->step == Plan::kLimit) {
    const FramePtr all =
        PlanFrame(planning, bottom->input(), CarriedColumns(needed), CarriedSchema(needed));
    pipeline = OnCarried(LimitFrame(all, bottom->offset, bottom->limit), needed);
  } else {
    pipeline = OnUnion(planning, *bottom, needed);
  }
  pipeline.steps.assign(std::make_move_iterator(steps.rbegin()),
                        std::make_move_iterator(steps.rend()));
  return Finish(std::move(pipeline), columns, schema);
}

}  // namespace mastic
