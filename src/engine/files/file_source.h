#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/files/file_set.h"
#include "engine/source.h"

namespace mastic {

struct FileSourceSettings {
  std::string name;
  std::vector<Location> locations;
  /// The catalog's columns and partition keys, if any.
  Field declared_schema = MakeSchema();
  /// Whether the format gives every batch that schema.
  bool schema_is_fixed = false;
  /// How much unread input one run takes, oldest first.
  std::optional<int64_t> most_files;
  std::optional<int64_t> most_bytes;
  FileSetOptions files;
};

/// Lists the files at once; the source's content is what they hold then.
std::shared_ptr<Source> MakeFileSource(Session& session, const std::string& context,
                                       FileSourceSettings settings);

}  // namespace mastic
