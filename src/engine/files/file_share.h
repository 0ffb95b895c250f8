#pragma once

#include "engine/files/file_set.h"
#include "engine/source.h"

namespace mastic {

/// The part of a scan of files that one executor reads.
struct FileShare {
  struct File {
    /// Its place in the driver's FileSet.
    size_t object = 0;
    ObjectInfo info;
    std::shared_ptr<const Recipe> format;
    std::vector<std::pair<std::string, std::string>> partition;
    RangeSet wanted;
    /// The indexes of its splits that belong to this share.
    Range splits;
    bool needs_digest = false;

    void serialize(auto& archive) {
      archive(object, info, format, partition, wanted, splits, needs_digest);
    }
  };

  std::vector<File> files;
  /// As in FileSetOptions.
  Recipe conform;
  std::string uri_column;
  std::string time_column;

  void serialize(auto& archive) { archive(files, conform, uri_column, time_column); }
};

/// What an executor tells the driver, by the places of the objects there.
using FileDigests = std::map<size_t, ContentDigest>;

std::shared_ptr<Source> OpenFileShare(Session& session, const Recipe& recipe);

}  // namespace mastic
