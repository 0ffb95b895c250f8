#pragma once

#include <unordered_map>

#include "eval/term.h"

namespace mastic {

/// Some rows, with the columns that terms are evaluated on. One thread at a time.
class Rows {
 public:
  /// `tally` counts the values that casts turn into null.
  Rows(int64_t count, Tally& tally) : count_(count), tally_(&tally) {}

  int64_t count() const { return count_; }
  void Set(ColumnId id, Vector values) { columns_[id] = std::move(values); }
  void Set(ColumnId id, Column values) { Set(id, {std::make_shared<Column>(std::move(values))}); }
  const Vector& Get(ColumnId id) const { return columns_.at(id); }
  /// Drops all columns but these, which are sorted.
  void Retain(const std::vector<ColumnId>& ids) {
    std::erase_if(columns_,
                  [&](const auto& entry) { return !std::ranges::binary_search(ids, entry.first); });
  }
  /// Removes a column and gives it whole, without copying it if nothing else holds it.
  Column Release(ColumnId id);

  Vector Evaluate(const TermPtr& term);
  /// The rows in which a boolean term is true.
  std::vector<int32_t> Matching(const TermPtr& test);
  /// Goes on with these rows, which may repeat.
  void Keep(RowList rows);

 private:
  Vector Compute(const Term& term);
  /// The given rows, with the columns that `term` needs from outside itself.
  Rows Part(const Term& term, RowList rows, const std::vector<ColumnId>& except = {}) const;
  /// For rising `rows`. Sets `is_whole` if it was cheaper to compute the term for all rows.
  Vector EvaluateOn(const TermPtr& term, RowList rows, bool& is_whole);
  Column Logic(const Term& term);
  Column Choose(const Term& term);
  Column Each(const Term& term);
  Column Fold(const Term& term);
  Column Try(const TermPtr& term);

  int64_t count_;
  Tally* tally_;
  std::unordered_map<ColumnId, Vector> columns_;
  /// The values of terms that are part of several others.
  std::unordered_map<const Term*, Vector> shared_;
};

/// Gives the column the names and refinements of a type of the same shape.
void Relabel(Column& column, const Field& type);

/// For each element of a list column, the row that holds it.
std::vector<int32_t> RowsOfElements(const Column& lists);

}  // namespace mastic
