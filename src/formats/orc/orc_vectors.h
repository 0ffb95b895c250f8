#pragma once

#include <memory>
#include <orc/Type.hh>
#include <orc/Vector.hh>

#include "base/tally.h"
#include "frame/column.h"

// Between our columns and liborc's vectors, whose numbers must be tight.

namespace mastic {

/// Copies the first `rows` values. A union becomes a choice. With `is_julian`, days before
/// October 1582 are counted as Hive and Spark count them in ORC.
Column FromOrc(const std::string& name, const orc::Type& type, const orc::ColumnVectorBatch& vector,
               int64_t rows, bool is_julian, Tally& tally);

std::unique_ptr<orc::Type> OrcType(const Field& type);
/// The vector's strings stay in the column, which must outlive it.
void ToOrc(const Column& column, orc::ColumnVectorBatch& vector);

}  // namespace mastic
