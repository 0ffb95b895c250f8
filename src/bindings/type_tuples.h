#pragma once

#include <nanobind/nanobind.h>

#include "frame/field.h"

namespace mastic {

// Types cross as tuples of name, kind, precision, scale, nullable and children, which
// pyspark.sql.types turns into its classes and back.

Field FieldOf(nanobind::handle tuple, int depth = 0);
nanobind::tuple TupleOf(const Field& field);

}  // namespace mastic
