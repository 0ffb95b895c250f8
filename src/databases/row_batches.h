#pragma once

#include <functional>
#include <map>
#include <string>

#include "databases/table_snapshot.h"

namespace mastic {

/// Gathers the rows that a server sends into batches.
class RowBatches {
 public:
  RowBatches(Field schema, const RowQuery& query, TaskLog& log,
             const std::function<void(Batch)>& emit)
      : schema_(std::move(schema)),
        records_(MakeColumn(schema_)),
        origin_(query.origin),
        next_position_(query.first_position),
        log_(log),
        emit_(emit) {}

  /// Each gets one value for each row.
  std::vector<Column>& columns() { return records_.children; }
  Tally& tally() { return log_.tally; }
  /// Gives `column`, which is or lies in `name`, a null in place of `value`, and makes the row bad.
  void Refuse(std::string_view name, std::string_view value, Column& column);
  void EndRow(size_t bytes);
  /// Emits the rows that are left.
  void Flush();

 private:
  Field schema_;
  Column records_;
  const RowOrigin& origin_;
  int64_t next_position_;
  TaskLog& log_;
  const std::function<void(Batch)>& emit_;
  size_t bytes_ = 0;
  std::map<int64_t, std::string> bad_rows_;
};

}  // namespace mastic
