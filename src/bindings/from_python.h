#pragma once

#include <nanobind/nanobind.h>

#include "base/tally.h"
#include "frame/column.h"

namespace mastic {

// Python's values as PySpark takes them. All of this needs the GIL.

/// The kind that PySpark infers. Any object that it knows nothing else of is a struct.
Kind KindOfObject(nanobind::handle value);

/// Appends a value to a column. If it does not fit the column's type, that raises TypeError or
/// ValueError; or, given `misfits`, it is counted there and becomes null, as a UDF's result does.
void PushObject(nanobind::handle value, Column& to, Tally* misfits = nullptr);

/// Widens `schema` so that it holds the record too. Raises TypeError if no type does.
void InferRecordType(nanobind::handle record, Field& schema);

/// The value of lit(): an int is as narrow as it can be, and a Decimal has its own digits.
Column LiteralValue(nanobind::handle value);

}  // namespace mastic
