#pragma once

#include "engine/derived/derived_source.h"
#include "sql/context.h"

// The methods of DynamicFrames that combine two frames. Choices stay choices.

namespace mastic {

/// The inner join on equal keys. A right-hand field whose name is taken gets a dot before it.
FramePtr JoinFrames(SqlContext& context, const FramePtr& left, const Names& left_keys,
                    const FramePtr& right, const Names& right_keys);

/// The rows of both, with fields matched by name.
FramePtr UniteFrames(const FramePtr& first, const FramePtr& second);

/// The rows of `source` whose key is not in `staging`, and then all of `staging`.
FramePtr MergeFrames(SqlContext& context, const FramePtr& source, const FramePtr& staging,
                     const Names& keys);

}  // namespace mastic
