#pragma once

#include "engine/derived/derived_source.h"

namespace mastic {

/// The frame with the one schema that covers all its rows. Finding that may take a pass.
FramePtr WithOneSchema(const FramePtr& frame);

/// Flat tables by name: `root`, and one for each array, whose place a key takes in its parent.
/// Keys count from 1. Those of bookmarked rows are hashes of each row's place and values instead,
/// so that they differ from run to run and agree between a run and its retry. So are those of
/// large files on a cluster, whose executors cannot count on from one another.
std::vector<std::pair<std::string, FramePtr>> Relationalize(const FramePtr& frame,
                                                            const std::string& root);

// Its steps, for executors.
TransformPtr MakeHashRecords();
TransformPtr MakeTableStep(const std::vector<std::string>& route, bool hashes_keys);

}  // namespace mastic
