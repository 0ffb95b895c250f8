#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/compression.h"
#include "formats/writer.h"

namespace mastic {

/// What the encoders of text have in common: a header, compression, and appending text.
class TextEncoder : public FileEncoder {
 public:
  TextEncoder(Compression compression, std::string_view header, std::string_view footer = "");

  std::unique_ptr<Block> Encode(std::vector<Piece> pieces) const override;
  std::unique_ptr<FileWriter> Open(StagedFile& file) const override;

 private:
  Compression compression_;
  /// Compressed like the rest.
  Buffer header_;
  Buffer footer_;
};

/// Reads the `compression` option of a text sink.
Compression TextCompression(const Options& options);
WriteTraits TextTraits(std::string classification, const Compression& compression,
                       bool needs_schema);

}  // namespace mastic
