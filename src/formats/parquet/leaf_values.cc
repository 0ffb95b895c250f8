#include "formats/parquet/leaf_values.h"

#include <algorithm>
#include <cmath>

#include "base/interner.h"

namespace mastic {
namespace {

/// A string that lies in a Buffer.
struct Text {
  const char* data;
  uint32_t size;

  std::string_view view() const { return {data, size}; }
  bool operator<(const Text& other) const {
    const auto left = Start();
    const auto right = other.Start();
    return left != right ? left < right : view() < other.view();
  }
  /// The first 16 bytes, in their order. Eight are too few to tell times apart.
  __uint128_t Start() const {
    return __uint128_t{__builtin_bswap64(PaddedWord(view(), 0))} << 64 |
           __builtin_bswap64(PaddedWord(view(), 8));
  }
};

template <typename T>
std::string_view StoredBytes(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}
std::string_view StoredBytes(const Text& text) { return text.view(); }

template <typename T>
void AppendValues(std::span<const T> values, Buffer& out) {
  out.Append({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
}
void AppendValues(std::span<const bool> values, Buffer& out) {
  const auto count = std::ssize(values);
  out.Append(
      Bitmap::FromFlags(reinterpret_cast<const char*>(values.data()), count).Store(count).view());
}
void AppendValues(std::span<const Int128> values, Buffer& out) {
  for (const Int128 value : values) {
    out.Push(__builtin_bswap64(static_cast<uint64_t>(value >> 64)));
    out.Push(__builtin_bswap64(static_cast<uint64_t>(value)));
  }
}
void AppendValues(std::span<const Text> values, Buffer& out) {
  size_t bytes = 0;
  for (const Text& text : values) bytes += sizeof(text.size) + text.size;
  char* at = out.Extend(bytes);
  for (const Text& text : values) {
    std::memcpy(at, &text.size, sizeof(text.size));
    at = CopyPadded(text.view(), at + sizeof(text.size));
  }
}

template <typename T>
class TypedValues : public LeafValues {
 public:
  /// `get(row)` is the value of a row, null or not.
  template <typename Get>
  TypedValues(const Column& column, Get get)
      : text_bytes_(IsBytes(column.kind) ? column.values.size() : 0) {
    T* out = own_.Extend<T>(column.length);
    size_t count = 0;
    if (column.valid.all_set()) {
      for (; count < static_cast<size_t>(column.length); ++count) out[count] = get(count);
    } else {
      column.valid.ForEachSet(column.length, [&](int64_t row) { out[count++] = get(row); });
    }
    values_ = candidates_ = {out, count};
  }
  /// Borrows values that need no change.
  explicit TypedValues(std::span<const T> values) : values_(values), candidates_(values) {}

  size_t count() const override { return values_.size(); }
  size_t plain_bytes() const override {
    return text_bytes_ + count() * (std::is_same_v<T, Text> ? 4 : sizeof(T));
  }

  std::optional<Dictionary> MakeDictionary() override {
    // Past half of the values, or a page of them, a dictionary saves less than it costs.
    constexpr size_t kMostEntryBytes = size_t{1} << 20;
    const size_t count = values_.size();
    if (std::is_same_v<T, bool> || count < 8) return std::nullopt;
    const size_t most = std::min(count / 2, kMostEntryBytes / (plain_bytes() / count));
    Dictionary dictionary;
    auto* indexes = dictionary.indexes.Extend<uint32_t>(count);
    // Values drawn from `most` would repeat about 16 times in a sample of this size.
    const size_t sample =
        std::min(count, static_cast<size_t>(std::sqrt(32.0 * static_cast<double>(most))) + 16);
    Interner interner(sample);
    for (size_t i = 0; i < count; ++i) {
      const size_t known = interner.size();
      indexes[i] = interner.Intern(StoredBytes(values_[i]));
      if (indexes[i] == known) distinct_.Push(values_[i]);
      if (known > most || (i + 1 == sample && known + 4 > sample)) return std::nullopt;
    }
    candidates_ = distinct_.Span<T>();
    AppendValues(candidates_, dictionary.entries);
    dictionary.size = static_cast<uint32_t>(interner.size());
    return dictionary;
  }

  void AppendPlain(size_t begin, size_t end, Buffer& out) const override {
    AppendValues(values_.subspan(begin, end - begin), out);
  }

  std::optional<std::pair<std::string, std::string>> Bounds() const override {
    if (candidates_.empty()) return std::nullopt;
    T least = candidates_[0];
    T greatest = least;
    bool ordered = true;
    for (const T& value : candidates_) {
      if (value < least) least = value;
      if (greatest < value) greatest = value;
      if constexpr (std::is_floating_point_v<T>) ordered &= !std::isnan(value);
    }
    if constexpr (std::is_floating_point_v<T>) {
      // Parquet asks for the widest zeros.
      if (least == 0) least = -T{0};
      if (greatest == 0) greatest = T{0};
    }
    if (!ordered) return std::nullopt;
    return std::pair(Statistic(least), Statistic(greatest));
  }

 private:
  static std::string Statistic(const T& value) {
    std::string bytes(StoredBytes(value));
    if constexpr (std::is_same_v<T, Int128>) std::ranges::reverse(bytes);
    return bytes;
  }

  size_t text_bytes_ = 0;
  Buffer own_;
  std::span<const T> values_;
  /// Where the bounds are to be found: all values, or the distinct ones once those are known.
  std::span<const T> candidates_;
  Buffer distinct_;
};

template <typename Physical, typename Stored = Physical>
std::unique_ptr<LeafValues> Numbers(const Column& column) {
  if (std::is_same_v<Physical, Stored> && column.valid.all_set())
    return std::make_unique<TypedValues<Physical>>(
        column.values.Span<Physical>().first(column.length));
  const auto* values = column.values.As<Stored>();
  return std::make_unique<TypedValues<Physical>>(
      column, [values](size_t row) { return static_cast<Physical>(values[row]); });
}

}  // namespace

std::unique_ptr<LeafValues> LeafValues::Of(const Column& column) {
  switch (column.kind) {
    case Kind::kBoolean: return Numbers<bool>(column);
    case Kind::kByte: return Numbers<int32_t, int8_t>(column);
    case Kind::kShort: return Numbers<int32_t, int16_t>(column);
    case Kind::kLong:
    case Kind::kTimestamp:
    case Kind::kTimestampNtz: return Numbers<int64_t>(column);
    case Kind::kFloat: return Numbers<float>(column);
    case Kind::kDouble: return Numbers<double>(column);
    case Kind::kDecimal:
      if (column.precision > 18) return Numbers<Int128>(column);
      return column.precision > 9 ? Numbers<int64_t, Int128>(column)
                                  : Numbers<int32_t, Int128>(column);
    case Kind::kString:
    case Kind::kBinary: {
      const char* bytes = column.values.padded_data();
      const auto* offsets = column.offsets.As<int32_t>();
      return std::make_unique<TypedValues<Text>>(column, [bytes, offsets](size_t row) {
        return Text{bytes + offsets[row], static_cast<uint32_t>(offsets[row + 1] - offsets[row])};
      });
    }
    default: return Numbers<int32_t>(column);
  }
}

}  // namespace mastic
