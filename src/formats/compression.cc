#include "formats/compression.h"

#include <arrow/util/compression.h>

#include <array>

#include "base/text.h"
#include "base/varint.h"
#include "formats/arrow_io.h"
#include "formats/row_file.h"

namespace mastic {
namespace {

constexpr std::array<Compression, 7> kCompressions = {{
    {"uncompressed", arrow::Compression::UNCOMPRESSED, "", ""},
    {"gzip", arrow::Compression::GZIP, ".gz", "\x1f\x8b"},
    {"bzip2", arrow::Compression::BZ2, ".bz2", "BZh"},
    {"zstd", arrow::Compression::ZSTD, ".zst", "\x28\xb5\x2f\xfd"},
    {"snappy", arrow::Compression::SNAPPY, ".snappy", "", Compression::kHadoop},
    {"lz4", arrow::Compression::LZ4, ".lz4", "", Compression::kHadoop},
    {"deflate", arrow::Compression::GZIP, ".deflate", "", Compression::kZlib},
}};

const uint8_t* Bytes(std::string_view bytes) {
  return reinterpret_cast<const uint8_t*>(bytes.data());
}

uint8_t* Room(Buffer& out, int64_t bytes) { return reinterpret_cast<uint8_t*>(out.Reserve(bytes)); }

bool HasStreams(const Compression& compression) {
  return compression.codec != arrow::Compression::SNAPPY &&
         compression.codec != arrow::Compression::LZ4;
}

void AppendChunk(arrow::util::Codec& codec, std::string_view bytes, Buffer& out) {
  const int64_t room = codec.MaxCompressedLen(std::ssize(bytes), Bytes(bytes));
  out.Extend(ValueOrThrow(codec.Compress(std::ssize(bytes), Bytes(bytes), room, Room(out, room))));
}

void AppendHadoopBlocks(arrow::util::Codec& codec, std::string_view bytes, Buffer& out) {
  // Hadoop's readers have a buffer of 256 KiB, which must also hold a block that has grown.
  constexpr size_t kBlockBytes = 128 << 10;
  for (size_t at = 0; at < bytes.size(); at += kBlockBytes) {
    const std::string_view block = bytes.substr(at, kBlockBytes);
    out.Push(__builtin_bswap32(block.size()));
    out.Push(uint32_t{0});
    const size_t start = out.size();
    AppendChunk(codec, block, out);
    const uint32_t size = __builtin_bswap32(out.size() - start);
    std::memcpy(out.data() + start - sizeof(size), &size, sizeof(size));
  }
}

}  // namespace

Compression CompressionNamed(std::string_view name) {
  const std::string lower = Lower(name);
  if (lower.empty() || lower == "none") return kCompressions[0];
  for (const Compression& compression : kCompressions) {
    if (lower == compression.name || "." + lower == compression.extension) return compression;
  }
  if (lower == "bzip") return CompressionNamed("bzip2");
  throw Unsupported("The compression {} is not supported", Excerpt(name))
      .Hint("Use gzip, zstd, snappy, lz4, bzip2, deflate or none.");
}

Compression CompressionOfText(std::string_view uri, std::string_view head) {
  // bzip2's signature is plain text, so the mark of its first block or of its end must follow.
  if (head.starts_with("BZh") &&
      (head.size() < 10 || (head.substr(4, 6) != "1AY&SY" && head[4] != '\x17'))) {
    return kCompressions[0];
  }
  if (head.starts_with("\x04\x22\x4d\x18")) return {"lz4", arrow::Compression::LZ4_FRAME};
  for (const Compression& compression : kCompressions) {
    if (!compression.magic.empty() && head.starts_with(compression.magic)) return compression;
  }
  for (const Compression& compression : kCompressions) {
    if (compression.framing != Compression::kOwn && uri.ends_with(compression.extension) &&
        !head.empty())
      return compression;
  }
  return kCompressions[0];
}

std::unique_ptr<arrow::util::Codec> MakeCodec(const Compression& compression) {
  if (compression.codec != arrow::Compression::GZIP)
    return ValueOrThrow(arrow::util::Codec::Create(compression.codec));
  arrow::util::GZipCodecOptions options;
  // Arrow's default is level 9, which takes several times as long as gzip's own default.
  options.compression_level = 6;
  if (compression.framing == Compression::kZlib)
    options.gzip_format = arrow::util::GZipFormat::ZLIB;
  if (compression.framing == Compression::kBare)
    options.gzip_format = arrow::util::GZipFormat::DEFLATE;
  return ValueOrThrow(arrow::util::Codec::Create(compression.codec, options));
}

void AppendCompressed(const Compression& compression, std::string_view bytes, Buffer& out) {
  const auto codec = MakeCodec(compression);
  if (compression.framing == Compression::kHadoop) return AppendHadoopBlocks(*codec, bytes, out);
  if (!HasStreams(compression)) return AppendChunk(*codec, bytes, out);
  const auto compressor = ValueOrThrow(codec->MakeCompressor());
  constexpr int64_t kStep = 1 << 18;
  while (!bytes.empty()) {
    const auto step = ValueOrThrow(
        compressor->Compress(std::ssize(bytes), Bytes(bytes), kStep, Room(out, kStep)));
    bytes.remove_prefix(step.bytes_read);
    out.Extend(step.bytes_written);
  }
  for (bool more = true; more;) {
    const auto step = ValueOrThrow(compressor->End(kStep, Room(out, kStep)));
    out.Extend(step.bytes_written);
    more = step.should_retry;
  }
}

void AppendDecompressed(const Compression& compression, std::string_view bytes, Buffer& out,
                        size_t most_bytes) {
  const auto check = [&](auto result) {
    if (!result.ok()) throw DamagedFile(compression.name, result.status().message());
    return result.MoveValueUnsafe();
  };
  const auto limited = [&](uint64_t size) {
    if (size > std::min(most_bytes, kMaxBlockBytes))
      throw BadInput("A block is damaged, or larger than the limit of {} MiB",
                     kMaxBlockBytes >> 20);
    return static_cast<int64_t>(size);
  };
  const auto codec = MakeCodec(compression);
  if (!HasStreams(compression)) {
    std::string_view head = bytes;
    const int64_t size =
        limited(compression.codec == arrow::Compression::SNAPPY ? TakeVarint(head).value_or(0)
                                                                : most_bytes);
    out.Extend(check(codec->Decompress(std::ssize(bytes), Bytes(bytes), size, Room(out, size))));
    return;
  }
  const auto decompressor = ValueOrThrow(codec->MakeDecompressor());
  constexpr int64_t kStep = 1 << 18;
  for (int64_t size = 0; !decompressor->IsFinished();) {
    const auto step =
        check(decompressor->Decompress(std::ssize(bytes), Bytes(bytes), kStep, Room(out, kStep)));
    if (step.bytes_read == 0 && step.bytes_written == 0 && !decompressor->IsFinished())
      throw DamagedFile(compression.name, "a block has no end");
    bytes.remove_prefix(step.bytes_read);
    out.Extend(step.bytes_written);
    size = limited(size + step.bytes_written);
  }
}

}  // namespace mastic
