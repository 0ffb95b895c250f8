#pragma once

#include <memory>
#include <vector>

#include "engine/files/file_share.h"
#include "engine/source.h"

namespace mastic {

/// Reads `picks`. If the bookmark advances, `taken` is what it is to remember, which differs only
/// for a write that replaces its target.
std::unique_ptr<Scan> MakeFileScan(const Source& source, FileSet& files, std::vector<Pick> picks,
                                   std::shared_ptr<const Selection> taken, bool shows_frame);

/// On an executor, whose `files` are those of the share.
std::unique_ptr<Scan> MakeFileScan(const Source& source, FileSet& files, const FileShare& share);

}  // namespace mastic
