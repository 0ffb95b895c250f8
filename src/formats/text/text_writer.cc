#include "formats/text/text_writer.h"

namespace mastic {

TextEncoder::TextEncoder(Compression compression, std::string_view header, std::string_view footer)
    : compression_(compression) {
  for (const auto& [text, stored] : {std::pair(header, &header_), {footer, &footer_}}) {
    if (compression.none() || text.empty()) {
      stored->Append(text);
    } else {
      AppendCompressed(compression, text, *stored);
    }
  }
}

std::unique_ptr<Block> TextEncoder::Encode(std::vector<Piece> pieces) const {
  Buffer text = JoinTexts(std::move(pieces));
  auto block = std::make_unique<BytesBlock>();
  if (compression_.none()) {
    block->bytes = std::move(text);
  } else {
    AppendCompressed(compression_, text.view(), block->bytes);
  }
  return block;
}

std::unique_ptr<FileWriter> TextEncoder::Open(StagedFile& file) const {
  return MakeBytesWriter(file, header_.view(), footer_.view());
}

Compression TextCompression(const Options& options) {
  return CompressionNamed(options.Text("compression", options.Text("compressionType")));
}

WriteTraits TextTraits(std::string classification, const Compression& compression,
                       bool needs_schema) {
  const std::string extension = classification == "text" ? "txt" : classification;
  return {.classification = std::move(classification),
          .suffix = std::string(compression.extension),
          .spark_suffix = "." + extension + std::string(compression.extension),
          .needs_schema = needs_schema,
          .block_bytes = size_t{compression.none() ? 32U : 1024U} << 10};
}

}  // namespace mastic
