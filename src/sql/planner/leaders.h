#pragma once

#include "engine/derived/derived_source.h"

namespace mastic {

/// A key, by its place among the batches' columns.
struct KeyColumn {
  size_t place;
  bool descending;
  bool nulls_first;
};

/// In any order, the row that is first by the later `keys` among those that are equal in the first
/// `partition_keys` of them. It hashes where a window would sort, and holds only rows that were
/// first for a time. Should those outgrow the budget, `otherwise` gives the rows instead.
FramePtr LeadersFrame(const FramePtr& input, std::vector<KeyColumn> keys, size_t partition_keys,
                      const FramePtr& otherwise);

}  // namespace mastic
