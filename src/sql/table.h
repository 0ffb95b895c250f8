#pragma once

#include "engine/derived/derived_source.h"
#include "eval/term.h"

namespace mastic {

/// Rows that a query can read. Safe from several threads.
class Table {
 public:
  virtual ~Table() = default;

  /// For people.
  virtual std::string name() const = 0;
  /// What the frame's batches are cast to, by the names of their fields.
  virtual const Field& schema() const = 0;
  /// The rows, or at least those that pass `tests`, in which the columns have `ids`.
  virtual FramePtr Open(const Terms& tests, const std::vector<ColumnId>& ids) = 0;
  /// How many of the first columns come from files as they are, so that statistics tell of them.
  virtual size_t stored_columns() const { return 0; }
  /// Throws if the column cannot be read.
  virtual void CheckReadable(const Field& /*column*/) const {}
};

/// The frame that `make` gives when the table is first read.
std::shared_ptr<Table> LazyTable(std::string name, Field schema, std::function<FramePtr()> make);

}  // namespace mastic
