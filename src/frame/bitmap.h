#pragma once

#include <bit>
#include <cstdint>

#include "base/buffer.h"

namespace mastic {

/// Arrow's bitmap, stored only as far as needed: every bit past the stored bytes is set.
/// So a column without nulls has no bytes, and appending a value costs nothing here.
class Bitmap {
 public:
  /// Packs flags that are each 0 or 1. Reads up to seven bytes past them.
  static Bitmap FromFlags(const char* flags, int64_t count);

  bool Get(int64_t index) const {
    const auto byte = static_cast<size_t>(index >> 3);
    return byte >= bytes_.size() || ((bytes_.As<uint8_t>()[byte] >> (index & 7)) & 1) != 0;
  }
  void Clear(int64_t index) {
    Store(index + 1);
    bytes_.As<uint8_t>()[index >> 3] &= static_cast<uint8_t>(~(1U << (index & 7)));
  }
  /// Sets every bit from `index` on.
  void SetFrom(int64_t index) {
    const auto byte = static_cast<size_t>(index >> 3);
    if (byte >= bytes_.size()) return;
    bytes_.Resize(byte + 1);
    bytes_.As<uint8_t>()[byte] |= static_cast<uint8_t>(0xFF << (index & 7));
  }
  /// Clears each bit that is clear in `other`.
  void ClearWhereClear(const Bitmap& other) {
    const size_t size = other.bytes_.size();
    auto* bits = Store(static_cast<int64_t>(size) * 8).As<uint8_t>();
    for (size_t i = 0; i < size; ++i) bits[i] &= other.bytes_.As<uint8_t>()[i];
  }
  /// The stored bytes.
  std::string_view bytes() const { return bytes_.view(); }
  void serialize(auto& archive) { archive(bytes_); }
  void ClearRange(int64_t begin, int64_t end);
  /// Copies the first `count` bits of `other` to `at`, from where this bitmap must be all set.
  void Place(int64_t at, const Bitmap& other, int64_t count);

  /// Sets each of the first `count` bits that is set in `other`.
  void SetWhereSet(Bitmap other, int64_t count);

  /// Adds each of the first `count` bits to a byte of `out`, which lies in a Buffer.
  void AddTo(uint8_t* out, int64_t count) const;
  template <typename Visit>
  void ForEachSet(int64_t count, Visit visit) const {
    for (int64_t base = 0; base < count; base += 64) {
      uint64_t word = Word(base);
      if (count - base < 64) word &= (uint64_t{1} << (count - base)) - 1;
      for (; word != 0; word &= word - 1) visit(base + std::countr_zero(word));
    }
  }

  /// True if no bit was ever cleared.
  bool all_set() const { return bytes_.empty(); }
  int64_t CountClear(int64_t count) const;
  /// Stores at least `count` bits, as Arrow needs, and returns them.
  Buffer& Store(int64_t count) {
    const auto bytes = static_cast<size_t>((count + 7) >> 3);
    if (bytes > bytes_.size()) bytes_.Resize(bytes, 0xFF);
    return bytes_;
  }

 private:
  /// The 64 bits from `base`, which is a multiple of 8.
  uint64_t Word(int64_t base) const {
    const int64_t stored = std::ssize(bytes_) * 8 - base;
    if (stored <= 0) return ~uint64_t{0};
    return Load<uint64_t>(bytes_.data() + base / 8) | (stored < 64 ? ~uint64_t{0} << stored : 0);
  }

  Buffer bytes_;
};

}  // namespace mastic
