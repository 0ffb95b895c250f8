#pragma once

#include <nanobind/nanobind.h>

#include "frame/column.h"

namespace mastic {

// Values as PySpark gives them. All of this needs the GIL.

/// Makes Python's objects of a column's values. The column must outlive it.
class ObjectMaker {
 public:
  explicit ObjectMaker(const Column& column);

  /// Structs are Rows, and timestamps are in the process's own zone.
  nanobind::object operator()(int64_t row) const;

 private:
  nanobind::object MakeRow(int64_t row) const;

  const Column& column_;
  std::vector<ObjectMaker> children_;
  /// Decimal or Row.
  nanobind::object class_;
  nanobind::list field_names_;
};

/// For numpy: a tuple of the values' bytes and of a byte for each row that is not null, or None if
/// none is null. A column that numpy has no type for gives a list of objects.
nanobind::object ColumnForNumpy(const Column& column);

}  // namespace mastic
