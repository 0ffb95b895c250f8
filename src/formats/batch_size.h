#pragma once

#include <algorithm>
#include <cstddef>

namespace mastic {

/// The bytes for a batch or block of rows. Each column has a fixed cost, so wide rows need more
/// than is `usual`.
inline size_t BytesForWidth(size_t usual, size_t columns) {
  constexpr size_t kUsualColumns = 64;
  return usual * std::min<size_t>(columns / kUsualColumns + 1, 8);
}

}  // namespace mastic
