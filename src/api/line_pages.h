#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace mastic {

struct LinePage {
  std::vector<std::string> lines;
  int64_t next_offset = 0;
  bool has_more = false;
};

/// Up to `most` lines of a local file from a byte's offset on, and about a megabyte at most; a
/// longer line comes in parts. While the file `is_growing`, a last line with no end is held back.
LinePage ReadLines(const std::string& path, int64_t offset, size_t most, bool is_growing);

}  // namespace mastic
