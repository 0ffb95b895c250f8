#pragma once

#include <nanobind/nanobind.h>

#include "engine/derived/derived_source.h"

namespace mastic {

/// mapPartitionsWithIndex. `function` takes a partition's number and a callable that gives lists of
/// its records and then None, and returns an iterator of envelopes. Call this with the GIL.
FramePtr MapPartitions(const FramePtr& input, nanobind::handle function);

// Its source and its step, for an executor whose partitions are numbered from `first`.
std::shared_ptr<Source> MappedPartitions(const FramePtr& input, nanobind::handle function,
                                         int first);
TransformPtr MakeRejectFaults();

}  // namespace mastic
