#pragma once

#include <cstdint>
#include <orc/Common.hh>
#include <orc/Type.hh>
#include <string_view>
#include <vector>

#include "base/buffer.h"

// What liborc does not offer of a file's tail, which is in protocol buffers.

namespace mastic {

inline constexpr std::string_view kOrcMagic = "ORC";

struct OrcStripe {
  uint64_t index_bytes;
  uint64_t data_bytes;
  uint64_t footer_bytes;
  uint64_t rows;

  uint64_t bytes() const { return index_bytes + data_bytes + footer_bytes; }
};

struct OrcLayout {
  orc::CompressionKind compression;
  uint64_t compression_block_bytes;
  uint64_t row_index_stride;
};

/// What ends a file in which these stripes follow the magic. It has no statistics.
Buffer OrcTail(const orc::Type& type, const OrcLayout& layout,
               const std::vector<OrcStripe>& stripes);

/// Whether the file whose serialized tail this is counts old dates in the Julian calendar.
bool HasJulianDates(std::string_view tail);

}  // namespace mastic
