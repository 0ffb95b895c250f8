#pragma once

#include <string>

#include "frame/column.h"
#include "sql/duckdb/api.h"

// Our columns as DuckDB's vectors. It only compares, hashes and moves values, so it gets them as
// they are stored: dates, times and decimals as integers, and a map as a list of structs.

namespace mastic {

/// The type in DuckDB's SQL.
std::string EngineType(const Field& type);
duck::OwnedType LogicalType(const Field& type);

/// Fills a vector with `count` rows from `first`. If `lends_text`, it points into the column.
void ToVector(const Column& column, int64_t first, int64_t count, bool lends_text,
              duck::Vector vector);

Column FromVector(duck::Vector vector, const Field& type, int64_t count);

}  // namespace mastic
