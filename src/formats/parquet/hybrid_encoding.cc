#include "formats/parquet/hybrid_encoding.h"

#include <algorithm>
#include <array>

#include "base/varint.h"

namespace mastic {
namespace {

/// Packs eight values into `bit_width` bytes, and may write past them.
void PackGroup(const uint8_t* values, int bit_width, char* out) {
  // Each step joins the neighbouring lanes.
  auto lanes = Load<uint64_t>(reinterpret_cast<const char*>(values));
  lanes = (lanes & 0x00FF00FF00FF00FF) | (lanes & 0xFF00FF00FF00FF00) >> (8 - bit_width);
  lanes = (lanes & 0x0000FFFF0000FFFF) | (lanes & 0xFFFF0000FFFF0000) >> (16 - 2 * bit_width);
  lanes = (lanes & 0x00000000FFFFFFFF) | (lanes & 0xFFFFFFFF00000000) >> (32 - 4 * bit_width);
  std::memcpy(out, &lanes, sizeof(lanes));
}

void PackGroup(const uint32_t* values, int bit_width, char* out) {
  uint64_t pending = 0;
  int bits = 0;
  for (int i = 0; i < 8; ++i) {
    pending |= uint64_t{values[i]} << bits;
    bits += bit_width;
    std::memcpy(out, &pending, sizeof(pending));
    out += bits / 8;
    pending >>= bits & ~7;
    bits &= 7;
  }
}

template <typename T>
void AppendPackedRun(std::span<const T> values, int bit_width, Buffer& out) {
  if (values.empty()) return;
  const size_t groups = (values.size() + 7) / 8;
  AppendVarint(groups * 2 + 1, out);
  char* packed = out.Extend(groups * bit_width);
  for (; values.size() >= 8; values = values.subspan(8), packed += bit_width)
    PackGroup(values.data(), bit_width, packed);
  if (values.empty()) return;
  std::array<T, 8> last{};
  std::ranges::copy(values, last.begin());
  PackGroup(last.data(), bit_width, packed);
}

/// Looks for repeats only at every 32nd value: shorter runs would save little.
template <typename T>
void AppendRuns(std::span<const T> values, int bit_width, Buffer& out) {
  constexpr size_t kStep = 32;
  size_t packed_from = 0;
  for (size_t at = 0; at + kStep <= values.size();) {
    const T value = values[at];
    T differences = 0;
    for (size_t i = 0; i < kStep; ++i) differences |= values[at + i] ^ value;
    if (differences != 0) {
      at += kStep;
      continue;
    }
    AppendPackedRun(values.subspan(packed_from, at - packed_from), bit_width, out);
    const size_t start = at;
    for (at += kStep; at < values.size() && values[at] == value;) ++at;
    AppendRepeatedRun(value, at - start, bit_width, out);
    packed_from = at;
  }
  AppendPackedRun(values.subspan(packed_from), bit_width, out);
}

}  // namespace

void AppendRepeatedRun(uint32_t value, size_t count, int bit_width, Buffer& out) {
  AppendVarint(count * 2, out);
  out.Append({reinterpret_cast<const char*>(&value), static_cast<size_t>(bit_width + 7) / 8});
}

void AppendHybrid(std::span<const uint8_t> values, int bit_width, Buffer& out) {
  AppendRuns(values, bit_width, out);
}
void AppendHybrid(std::span<const uint32_t> values, int bit_width, Buffer& out) {
  AppendRuns(values, bit_width, out);
}

}  // namespace mastic
