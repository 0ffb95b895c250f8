#pragma once

#include <arrow/util/type_fwd.h>

#include <memory>
#include <string_view>

#include "base/buffer.h"

namespace mastic {

/// The most bytes that one block of a file may have, before or after decompression.
inline constexpr size_t kMaxBlockBytes = size_t{512} << 20;

struct Compression {
  enum Framing {
    /// The codec's own format for files.
    kOwn,
    /// Hadoop's: blocks that have their lengths before them.
    kHadoop,
    kZlib,
    /// No header and no checksum.
    kBare,
  };

  std::string_view name;
  arrow::Compression::type codec = arrow::Compression::UNCOMPRESSED;
  /// These three are for text files.
  std::string_view extension;
  std::string_view magic;
  Framing framing = kOwn;

  bool none() const { return codec == arrow::Compression::UNCOMPRESSED; }
};

Compression CompressionNamed(std::string_view name);
/// The compression of a text file that begins with `head`. Only those that leave no mark in the
/// file go by its name.
Compression CompressionOfText(std::string_view uri, std::string_view head);

/// Null for no compression.
std::unique_ptr<arrow::util::Codec> MakeCodec(const Compression& compression);

/// Appends `bytes` as a whole compressed stream. In a text file, such streams follow one another.
void AppendCompressed(const Compression& compression, std::string_view bytes, Buffer& out);
/// Appends the content of one stream, or of one chunk of a block of Hadoop's. lz4 does not know its
/// own size, which `most_bytes` must then be close to.
void AppendDecompressed(const Compression& compression, std::string_view bytes, Buffer& out,
                        size_t most_bytes = kMaxBlockBytes);

}  // namespace mastic
