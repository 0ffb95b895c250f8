#pragma once

#include "engine/files/file_sink.h"

// What an overwrite takes away. It is settled before anything is published, and is in the journal.

namespace mastic {

using PartitionValues = std::vector<std::vector<std::string>>;

/// Refuses a folder whose emptying cannot be meant.
void CheckOverwritable(const Workspace& workspace, const std::string& root);

/// The files that are there now and must go, given the partitions that get new files.
std::vector<std::string> OverwrittenFiles(Store& store, const std::string& root,
                                          const FileSinkSettings& settings,
                                          const PartitionValues& written);

/// The registered partitions that an overwrite of all leaves without files. `written` is sorted.
PartitionValues EmptiedPartitions(Catalog& catalog, const FileSinkSettings& settings,
                                  const PartitionValues& written);

}  // namespace mastic
