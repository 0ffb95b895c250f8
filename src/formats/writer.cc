#include "formats/writer.h"

namespace mastic {
namespace {

class BytesWriter : public FileWriter {
 public:
  BytesWriter(StagedFile& file, std::string_view header, std::string_view footer)
      : file_(file), header_(header), footer_(footer) {}

  void Append(Block& block) override {
    Start();
    file_.Append(static_cast<BytesBlock&>(block).bytes.view());
  }
  void Finish() override {
    Start();
    if (!footer_.empty()) file_.Append(footer_);
  }

 private:
  void Start() {
    if (!header_.empty()) file_.Append(std::exchange(header_, ""));
  }

  StagedFile& file_;
  std::string_view header_;
  std::string_view footer_;
};

}  // namespace

std::unique_ptr<FileWriter> MakeBytesWriter(StagedFile& file, std::string_view header,
                                            std::string_view footer) {
  return std::make_unique<BytesWriter>(file, header, footer);
}

Buffer JoinTexts(std::vector<Piece> pieces) {
  Buffer text = std::move(pieces.front().text);
  size_t more_bytes = 0;
  for (const Piece& piece : pieces) more_bytes += piece.text.size();
  if (more_bytes > 0) text.Reserve(more_bytes);
  for (const Piece& piece : pieces) text.Append(piece.text.view());
  return text;
}

}  // namespace mastic
