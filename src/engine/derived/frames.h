#pragma once

#include "engine/derived/derived_source.h"

// Frames that are made of others, or of nothing, without a query engine.

namespace mastic {

/// The rows of frames that all have one fixed schema, one frame after another.
std::shared_ptr<Source> UnionSourceOf(std::vector<FramePtr> inputs);
inline FramePtr UnionFrame(std::vector<FramePtr> inputs) {
  return std::make_shared<Frame>(UnionSourceOf(std::move(inputs)));
}

/// Up to `count` rows after the first `offset`.
FramePtr LimitFrame(const FramePtr& input, int64_t offset, int64_t count);

/// The input's rows, computed once. They are kept in memory within a share of the budget, and in a
/// scratch file past that. A write that needs other rows of a bookmarked source than those that
/// the frame shows has them computed anew.
FramePtr CachedFrame(const FramePtr& input);

/// `rows` rows, of which `make` gives those from `begin` to `end`. Unless `tasks` is 0, they are
/// cut into that many.
FramePtr GeneratedFrame(Session& session, Field schema, int64_t rows,
                        std::function<Column(int64_t begin, int64_t end)> make, int64_t tasks = 0);

/// The rows of a struct column.
FramePtr MemoryFrame(Session& session, Column records);

}  // namespace mastic
