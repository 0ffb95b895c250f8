#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/tally.h"
#include "frame/column.h"

namespace mastic {

/// What rows were read from: a file or a table.
class RowOrigin {
 public:
  virtual ~RowOrigin() = default;
  virtual const std::string& uri() const = 0;
  /// Names a row for people: "s3://b/a.json, line 7". May read the file again.
  virtual std::string Locate(int64_t position) const = 0;
};

/// Rows that carry their own schema and know where they came from.
struct Batch {
  /// A struct column without nulls.
  Column records = MakeColumn(MakeSchema());
  /// Outlives the batch.
  const RowOrigin* origin = nullptr;
  /// Each row's place in the origin, rising: a byte offset in text, else a row number.
  std::vector<int64_t> positions;
  /// Whether the types were found from the values, as in JSON, rather than declared.
  bool types_follow_values = false;

  int64_t rows() const { return records.length; }
  std::string Locate(int64_t row) const { return origin->Locate(positions[row]); }

  /// Drops the rows for which `keep(row)` is false.
  template <typename Keep>
  void Filter(Keep keep) {
    std::vector<int32_t> kept;
    for (int32_t row = 0; row < rows(); ++row) {
      if (!keep(row)) continue;
      positions[kept.size()] = positions[row];
      kept.push_back(row);
    }
    positions.resize(kept.size());
    if (std::ssize(kept) < rows()) records = TakeRows(records, kept);
  }
};

/// A record that cannot be parsed or converted.
struct BadRecord {
  const RowOrigin* origin = nullptr;
  int64_t position = 0;
  std::string cause;
  /// The record as it stands in its file, or else as JSON.
  std::string text;
};

/// Where the steps of one task report what they meet. One thread at a time.
struct TaskLog {
  Tally tally;
  /// If unset, a bad record fails the task.
  std::function<void(const BadRecord&)> keep_bad_record;

  /// Keeps a record that was read in part, as Spark's readers do.
  std::function<void(const BadRecord&)> keep_salvaged_record;
  /// Where readers count what they read, if anywhere.
  std::atomic<int64_t>* bytes_scanned = nullptr;
  size_t task = 0;
  /// By step, how many rows of this task it has numbered.
  std::map<int64_t, int64_t> rows_numbered;

  void CountScanned(int64_t bytes) const {
    if (bytes_scanned != nullptr) *bytes_scanned += bytes;
  }
  /// Keeps `record`, or throws the error that names it.
  void Reject(const BadRecord& record) const;
};

}  // namespace mastic
