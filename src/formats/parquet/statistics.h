#pragma once

#include "frame/projection.h"

namespace parquet {
class RowGroupMetaData;
}

namespace mastic {

/// False if the row group's statistics show that no row lies in the projection's ranges.
bool MayHoldNeededRows(const parquet::RowGroupMetaData& group, const Projection& projection);

}  // namespace mastic
