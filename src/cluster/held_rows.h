#pragma once

#include "engine/derived/derived_source.h"

namespace mastic {

/// Computes the frame on the driver, and gives its rows as one that executors can be sent.
FramePtr HoldRows(const FramePtr& frame, LeafScans& leaves);

std::shared_ptr<Source> OpenHeldShare(Session& session, const Recipe& recipe);

}  // namespace mastic
