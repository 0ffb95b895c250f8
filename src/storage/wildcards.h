#pragma once

#include <string>
#include <vector>

#include "storage/storage.h"

namespace mastic {

inline constexpr std::string_view kPathWildcards = "*?[{";

inline bool HasWildcards(std::string_view path) {
  return path.find_first_of(kPathWildcards) != std::string_view::npos;
}

/// A file, and how much of its URI is the path that led to it.
struct FoundFile {
  ObjectInfo file;
  size_t root_size;
};

/// The files that a path names, and all those below the folders that it names.
std::vector<FoundFile> FindFiles(Storage& storage, const std::string& path);

}  // namespace mastic
