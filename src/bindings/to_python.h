#pragma once

#include <nanobind/nanobind.h>

#include <functional>

#include "frame/column.h"

namespace mastic {

// Values as PySpark gives them. All of this needs the GIL.

/// Makes Python's objects of a column's values. The column must outlive it.
class ObjectMaker {
 public:
  /// What structs become: Rows, or DynamicRecords without their absent fields.
  enum Structs { kRows, kRecords };

  explicit ObjectMaker(const Column& column, Structs structs = kRows);

  /// Timestamps are in the process's own zone.
  nanobind::object operator()(int64_t row) const;
  /// Leaves the other fields out of the records.
  void KeepFields(const std::function<bool(const std::string&)>& keep);

 private:
  nanobind::object MakeRow(int64_t row) const;
  nanobind::object MakeRecord(int64_t row) const;

  const Column* column_;
  Structs structs_;
  std::vector<ObjectMaker> children_;
  /// Decimal, Row or DynamicRecord.
  nanobind::object class_;
  nanobind::object name_;
  nanobind::list field_names_;
};

/// For numpy: a tuple of the values' bytes and of a byte for each row that is not null, or None if
/// none is null. A column that numpy has no type for gives a list of objects.
nanobind::object ColumnForNumpy(const Column& column);

}  // namespace mastic
