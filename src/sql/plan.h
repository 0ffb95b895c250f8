#pragma once

#include <map>
#include <memory>
#include <vector>

#include "eval/term.h"

namespace mastic {

class Table;
struct Plan;
using PlanPtr = std::shared_ptr<const Plan>;

/// A column that a step makes.
struct Definition {
  ColumnId id;
  TermPtr term;

  TermPtr column() const { return ColumnTerm(id, term->type); }
};

/// One step of a resolved query. Most steps pass on all columns of their input and may add some;
/// which are needed is worked out only when the query runs. Plans may share inputs.
struct Plan {
  enum Step {
    /// `table`. `columns` are its columns in order, and then the name of each row's file.
    kRead,
    /// Adds `columns`, which do not use each other.
    kCompute,
    /// Keeps the rows that pass all `tests`.
    kFilter,
    /// Gives just `columns`, each of which is a column of the input under a new ID.
    kRename,
    /// A row for each element of the array in `columns[0]`, which becomes that column. If
    /// `operation` is "outer", an empty array gives a null. `index`, if set, numbers them.
    kUnnest,
    /// Adds the column `index`, which rises with the order of the rows.
    kNumber,
    /// `operation` is "union all", "intersect" or "except", the last two perhaps with " all".
    /// Gives just `columns`, which stand for the `input_columns` of each input.
    kCombine,
    /// `limit` rows after `offset`.
    kLimit,
    /// `operation` is inner, left, right, full, semi or anti, on `tests`. The right input may use
    /// the `lateral_columns` of the left.
    kJoin,
    /// Gives just the `keys`, which are columns, and the aggregates in `columns`.
    kAggregate,
    /// Adds the window functions in `columns`.
    kWindow,
    /// Orders by `order`, and by the input's order where that ties.
    kSort,
  };

  Step step = kRead;
  std::vector<PlanPtr> inputs;
  std::vector<Definition> columns;
  Terms tests;
  std::string operation;
  std::shared_ptr<Table> table;
  std::vector<Terms> input_columns;
  Terms lateral_columns;
  Terms keys;
  /// Indexes into `keys`; none for a plain GROUP BY.
  std::vector<std::vector<size_t>> grouping_sets;
  /// For kAggregate and kWindow, it is set by the planner to the input's order.
  std::vector<SortKey> order;
  ColumnId index = 0;
  int64_t offset = 0;
  int64_t limit = 0;

  // MakePlan() works out the rest.

  /// Whether the step can be run batch by batch, without DuckDB.
  bool is_streamed = false;
  /// Whether all steps below it can too.
  bool all_streamed = false;
  int depth = 1;

  const PlanPtr& input() const { return inputs.front(); }
};

struct Subquery {
  PlanPtr plan;
  /// Null for EXISTS.
  TermPtr column;
};

/// Throws if the plan has too many steps.
PlanPtr MakePlan(Plan plan);
/// The same step on another input.
PlanPtr WithInput(const Plan& plan, PlanPtr input);
/// These two give `input` itself if there is nothing to do.
PlanPtr ComputePlan(PlanPtr input, std::vector<Definition> columns);
PlanPtr FilterPlan(PlanPtr input, Terms tests);

TermPtr IndexColumn(ColumnId id);

/// Columns with their types.
using ColumnSet = std::map<ColumnId, Field>;

/// Adds the columns of its own query that the term uses.
void AddColumns(const TermPtr& term, ColumnSet& columns);
/// Adds those that a step uses of its inputs, given those that are needed of it. Columns that the
/// step makes are taken out.
ColumnSet NeededOfInputs(const Plan& plan, ColumnSet needed);
/// Whether the plan gives that column.
bool Gives(const Plan& plan, ColumnId id);

/// With each column that is among `columns` replaced by its term.
TermPtr Substitute(const TermPtr& term, const std::vector<Definition>& columns);
const Definition* FindDefinition(const std::vector<Definition>& columns, ColumnId id);

/// The steps as an indented list, for people.
std::string Explain(const Plan& plan);

}  // namespace mastic
