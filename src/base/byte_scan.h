#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace mastic {

/// Sixteen bytes compared at once. Every 64-bit processor has vectors of this size, and fields
/// are mostly too short to gain from wider ones.
using ByteVector = unsigned char __attribute__((vector_size(16)));
using ByteMask = signed char __attribute__((vector_size(16)));

inline ByteVector LoadVector(const char* bytes) {
  ByteVector vector;
  std::memcpy(&vector, bytes, sizeof(vector));
  return vector;
}

/// The index of the first set byte, or 16 or more if there is none.
inline int FirstSet(ByteMask mask) {
#ifdef __SSE2__
  return std::countr_zero(static_cast<uint32_t>(_mm_movemask_epi8(std::bit_cast<__m128i>(mask))));
#else
  const auto bits = std::bit_cast<unsigned __int128>(mask);
  const auto low = static_cast<uint64_t>(bits);
  return (low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(uint64_t(bits >> 64))) / 8;
#endif
}

/// A bit for each set byte.
inline uint32_t SetBits(ByteMask mask) {
#ifdef __SSE2__
  return _mm_movemask_epi8(std::bit_cast<__m128i>(mask));
#else
  uint32_t bits = 0;
  for (int i = 0; i < 16; ++i) bits |= (mask[i] & 1U) << i;
  return bits;
#endif
}

/// The first byte from `text` on that `matches`. One must exist, with 15 readable bytes after it.
template <typename Matches>
const char* ScanTo(const char* text, Matches matches) {
  for (;; text += 16) {
    const int index = FirstSet(matches(LoadVector(text)));
    if (index < 16) return text + index;
  }
}

/// Whether any of `size` bytes `matches`. Reads up to 15 bytes past them.
template <typename Matches>
bool AnyByte(const char* text, size_t size, Matches matches) {
  for (size_t at = 0; at < size; at += 16) {
    const auto index = static_cast<size_t>(FirstSet(matches(LoadVector(text + at))));
    if (index < 16) return at + index < size;
  }
  return false;
}

/// The bytes that cannot stand for themselves in a JSON string.
inline constexpr auto kJsonSpecial = [](ByteVector bytes) {
  return (bytes == '"') | (bytes == '\\') | (bytes < 0x20);
};

}  // namespace mastic
