#include "formats/parquet/column_chunk.h"

#include <arrow/util/compression.h>

#include <algorithm>
#include <bit>

#include "base/varint.h"
#include "formats/arrow_io.h"
#include "formats/parquet/hybrid_encoding.h"
#include "formats/parquet/leaf_values.h"

namespace mastic {
namespace {

constexpr size_t kPageBytes = size_t{256} << 10;

EncodedPage Compress(const Buffer& plain, int64_t count, arrow::util::Codec* codec) {
  if (codec == nullptr) return {plain, plain.size(), static_cast<int32_t>(count)};
  // Compressing into reused room lets the page be kept at its final size.
  thread_local Buffer room;
  const int64_t most = codec->MaxCompressedLen(std::ssize(plain), plain.As<uint8_t>());
  room.Clear();
  room.Reserve(most);
  room.Extend(ValueOrThrow(
      codec->Compress(std::ssize(plain), plain.As<uint8_t>(), most, room.As<uint8_t>())));
  return {room, plain.size(), static_cast<int32_t>(count)};
}

/// Snappy is slowest on bytes that it can hardly shorten, such as hashes in hexadecimal.
bool SnappyWouldNotPay(const Buffer& plain, arrow::util::Codec& codec) {
  constexpr size_t kSampleBytes = 16 << 10;
  if (codec.compression_type() != arrow::Compression::SNAPPY || plain.size() < 4 * kSampleBytes)
    return false;
  Buffer sample;
  sample.Append(plain.view().substr(plain.size() / 2, kSampleBytes));
  return Compress(sample, 0, &codec).bytes.size() > kSampleBytes / 10 * 9;
}

/// Snappy's stream for bytes as they are: their length, and one literal.
EncodedPage AsSnappyLiteral(const Buffer& plain, int64_t count) {
  constexpr uint8_t kLiteralWithLongLength = 63 << 2;
  EncodedPage page{{}, plain.size(), static_cast<int32_t>(count)};
  page.bytes.Reserve(plain.size() + 2 * kMaxVarintBytes);
  AppendVarint(plain.size(), page.bytes);
  page.bytes.Push(kLiteralWithLongLength);
  page.bytes.Push(static_cast<uint32_t>(plain.size() - 1));
  page.bytes.Append(plain.view());
  return page;
}

/// Appends levels `begin` to `end`, after their size. No `levels` means that all are `most`.
void AppendLevels(const Buffer& levels, int most, int64_t begin, int64_t end, Buffer& page) {
  if (most == 0) return;
  const int bit_width = std::bit_width(static_cast<unsigned>(most));
  page.Push<uint32_t>(0);
  const size_t start = page.size();
  if (levels.empty()) {
    AppendRepeatedRun(most, end - begin, bit_width, page);
  } else {
    AppendHybrid(levels.Span<uint8_t>().subspan(begin, end - begin), bit_width, page);
  }
  const auto size = static_cast<uint32_t>(page.size() - start);
  std::memcpy(page.data() + start - sizeof(size), &size, sizeof(size));
}

size_t CountValues(const Leaf& leaf, int64_t begin, int64_t end) {
  if (leaf.definitions.empty()) return end - begin;
  const auto* levels = leaf.definitions.As<uint8_t>();
  return std::count(levels + begin, levels + end, static_cast<uint8_t>(leaf.max_definition));
}

}  // namespace

ColumnChunk EncodeChunk(const Leaf& leaf, arrow::util::Codec* codec) {
  const std::unique_ptr<LeafValues> values = LeafValues::Of(*leaf.values);
  const std::optional<Dictionary> dictionary = values->MakeDictionary();
  ColumnChunk chunk{.null_count = leaf.level_count - static_cast<int64_t>(values->count()),
                    .bounds = values->Bounds()};
  if (dictionary) chunk.dictionary = Compress(dictionary->entries, dictionary->size, nullptr);
  const int index_bits = dictionary ? std::max<int>(1, std::bit_width(dictionary->size - 1)) : 0;
  const size_t bytes = dictionary ? values->count() * index_bits / 8 : values->plain_bytes();
  const int64_t page_levels = leaf.level_count / static_cast<int64_t>(bytes / kPageBytes + 1) + 1;

  Buffer page;
  size_t first_value = 0;
  bool stores = false;
  for (int64_t begin = 0, end = 0; begin < leaf.level_count; begin = end) {
    end = std::min(leaf.level_count, begin + page_levels);
    // A page ends with a whole row.
    while (leaf.max_repetition > 0 && end < leaf.level_count && leaf.repetitions.data()[end] != 0)
      ++end;
    page.Clear();
    AppendLevels(leaf.repetitions, leaf.max_repetition, begin, end, page);
    AppendLevels(leaf.definitions, leaf.max_definition, begin, end, page);
    const size_t count =
        end == leaf.level_count ? values->count() - first_value : CountValues(leaf, begin, end);
    if (dictionary) {
      page.Push(static_cast<uint8_t>(index_bits));
      AppendHybrid(dictionary->indexes.Span<uint32_t>().subspan(first_value, count), index_bits,
                   page);
    } else {
      values->AppendPlain(first_value, first_value + count, page);
    }
    first_value += count;
    constexpr size_t kPagesPerSample = 4;
    if (codec != nullptr && chunk.pages.size() % kPagesPerSample == 0)
      stores = SnappyWouldNotPay(page, *codec);
    chunk.pages.push_back(stores ? AsSnappyLiteral(page, end - begin)
                                 : Compress(page, end - begin, codec));
  }
  return chunk;
}

}  // namespace mastic
