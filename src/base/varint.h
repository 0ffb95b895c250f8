#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/buffer.h"

// Integers of seven bits to a byte, as Parquet, Avro and protocol buffers hold them.

namespace mastic {

inline constexpr size_t kMaxVarintBytes = 10;

inline char* PutVarint(uint64_t value, char* out) {
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<char>(value | 0x80);
  *out++ = static_cast<char>(value);
  return out;
}

inline void AppendVarint(uint64_t value, Buffer& out) {
  out.SetEnd(PutVarint(value, out.Reserve(kMaxVarintBytes)));
}

/// Takes one from the start of `bytes`; nothing if it has no end.
inline std::optional<uint64_t> TakeVarint(std::string_view& bytes) {
  uint64_t value = 0;
  for (size_t i = 0; i < bytes.size() && i < kMaxVarintBytes; ++i) {
    const auto byte = static_cast<uint8_t>(bytes[i]);
    value |= uint64_t{byte & 0x7FU} << (7 * i);
    if (byte >= 0x80) continue;
    bytes.remove_prefix(i + 1);
    return value;
  }
  return std::nullopt;
}

}  // namespace mastic
