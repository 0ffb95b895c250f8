#pragma once

#include <functional>
#include <memory>
#include <string>

#include "engine/frame.h"
#include "engine/sink.h"

namespace mastic {

/// Writes all of the frame or none of it, and returns once the rows are durable and visible.
/// With bookmarks on, it gives the sink only the rows that failed runs have not given it.
/// `name` is the write's transformation_ctx, or "".
/// Returns how many rows it wrote. In a preview it does nothing.
int64_t Write(const Frame& frame, const std::function<std::unique_ptr<Sink>()>& make_sink,
              const std::string& name);

}  // namespace mastic
