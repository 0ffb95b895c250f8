#pragma once

#include "base/options.h"
#include "engine/session.h"
#include "expr/syntax.h"

namespace mastic {

/// The files that spark.read finds, with the partitions that their folders stand for.
struct FileListing {
  struct Folder {
    /// One for each key, as it stands in the folder's name.
    Names values;
    std::vector<ObjectInfo> files;
  };

  Names keys;
  std::vector<Folder> folders;
};

/// Follows wildcards, and the options basePath, pathGlobFilter, recursiveFileLookup, modifiedAfter
/// and modifiedBefore. Throws kAnalysis for a path that does not exist.
FileListing ListFiles(Session& session, const Names& paths, const Options& options);

/// The narrowest of Spark's types for all values of a key.
Field InferKeyType(const FileListing& listing, size_t key);

}  // namespace mastic
