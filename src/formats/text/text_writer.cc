#include "formats/text/text_writer.h"

#include "base/error.h"

namespace mastic {
namespace {

struct TextBlock : Block {
  Buffer bytes;
};

class TextFileWriter : public FileWriter {
 public:
  TextFileWriter(StagedFile& file, std::string_view header) : file_(file), header_(header) {}

  void Append(Block& block) override {
    if (!header_.empty()) file_.Append(std::exchange(header_, ""));
    file_.Append(static_cast<TextBlock&>(block).bytes.view());
  }
  void Finish() override {
    if (!header_.empty()) file_.Append(header_);
  }

 private:
  StagedFile& file_;
  std::string_view header_;
};

}  // namespace

TextEncoder::TextEncoder(Compression compression, std::string_view header)
    : compression_(compression) {
  if (compression.none() || header.empty()) {
    header_.Append(header);
  } else {
    AppendCompressedStream(compression, header, header_);
  }
}

std::unique_ptr<Block> TextEncoder::Encode(std::vector<Piece> pieces) const {
  Buffer text = std::move(pieces.front().text);
  size_t more_bytes = 0;
  for (const Piece& piece : pieces) more_bytes += piece.text.size();
  if (more_bytes > 0) text.Reserve(more_bytes);
  for (const Piece& piece : pieces) text.Append(piece.text.view());
  auto block = std::make_unique<TextBlock>();
  if (compression_.none()) {
    block->bytes = std::move(text);
  } else {
    AppendCompressedStream(compression_, text.view(), block->bytes);
  }
  return block;
}

std::unique_ptr<FileWriter> TextEncoder::Open(StagedFile& file) const {
  return std::make_unique<TextFileWriter>(file, header_.view());
}

Compression TextCompression(const Options& options) {
  const Compression compression =
      CompressionNamed(options.Text("compression", options.Text("compressionType")));
  if (!compression.none() && compression.extension.empty()) {
    throw Unsupported("Text files cannot be written with {} compression", compression.name)
        .Hint("Use gzip, bzip2 or zstd.");
  }
  return compression;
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
