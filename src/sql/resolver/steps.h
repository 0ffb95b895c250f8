#pragma once

#include <unordered_map>

#include "sql/plan.h"

namespace mastic {

/// Adds to a plan the steps that terms need.
class Steps {
 public:
  explicit Steps(PlanPtr input) : plan_(std::move(input)) {}

  /// The plan so far.
  PlanPtr plan();
  /// Adds a step on the plan so far.
  void Add(Plan step);

  /// A column with the value of a term that has no aggregates.
  TermPtr Column(const TermPtr& term);
  void Filter(const TermPtr& test);
  /// Adds a row for each that a kGenerator term gives, and gives a term for each field of those.
  Terms Generate(const TermPtr& generator, bool outer);

  /// Groups the rows, and makes each of `results` a term on the groups. `describe` names a column
  /// for the error that it is neither a key nor aggregated.
  void Aggregate(const Terms& keys, std::vector<std::vector<size_t>> sets,
                 const std::vector<TermPtr*>& results,
                 const std::function<std::string(ColumnId)>& describe);
  /// Computes the window functions in `results`, and puts columns in their places.
  void Windows(const std::vector<TermPtr*>& results);

 private:
  /// With columns for the rows' numbers and file names.
  TermPtr Plain(const TermPtr& term);
  /// With columns or constants for its arguments.
  TermPtr OnColumns(const TermPtr& function);

  PlanPtr plan_;
  /// Columns that are yet to be added, in one step.
  std::vector<Definition> pending_;
  /// By fingerprint, the terms that have columns.
  std::unordered_map<uint64_t, TermPtr> computed_;
};

/// Throws if the term holds an aggregate, window function or generator, which `clause` cannot.
void RequireRowByRow(const TermPtr& term, std::string_view clause);

}  // namespace mastic
