#include "formats/avro/avro_container.h"

#include <zlib.h>

#include "base/text.h"
#include "formats/row_file.h"

namespace mastic {
namespace {

/// As it follows a block that snappy has compressed.
uint32_t Checksum(std::string_view bytes) {
  return __builtin_bswap32(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace

AvroCodec::AvroCodec(std::string_view name) {
  for (const auto& [own, ours] : {std::pair("null", "uncompressed"),
                                  {"snappy", "snappy"},
                                  {"deflate", "gzip"},
                                  {"zstandard", "zstd"},
                                  {"bzip2", "bzip2"}}) {
    if (!EqualsIgnoringCase(name, own) && !EqualsIgnoringCase(name, ours) && name != "none")
      continue;
    name_ = own;
    compression_ = CompressionNamed(ours);
    compression_.framing = Compression::kBare;
    return;
  }
  throw Unsupported("The compression {} is not supported for Avro", Excerpt(name))
      .Hint("Use snappy, deflate, zstd, bzip2 or none.");
}

void AvroCodec::Compress(std::string_view block, Buffer& out) const {
  if (compression_.none()) return out.Append(block);
  AppendCompressed(compression_, block, out);
  if (name_ == "snappy") out.Push(Checksum(block));
}

void AvroCodec::Decompress(std::string_view block, Buffer& out) const {
  out.Clear();
  if (compression_.none()) return out.Append(block);
  const size_t trailer = name_ == "snappy" ? std::min(sizeof(uint32_t), block.size()) : 0;
  AppendDecompressed(compression_, block.substr(0, block.size() - trailer), out);
  if (trailer > 0 && Checksum(out.view()) != Load<uint32_t>(&block[block.size() - trailer]))
    throw DamagedFile("Avro", "a block does not match its checksum");
}

}  // namespace mastic
