#include "base/error.h"
#include "base/text.h"
#include "formats/json/json.h"
#include "formats/json/json_parser.h"
#include "formats/text/text_format.h"
#include "formats/text/text_writer.h"
#include "frame/json_printer.h"

namespace mastic {
namespace {

class JsonLayout : public TextLayout {
 public:
  explicit JsonLayout(JsonShape shape) : shape_(shape) {}

  std::unique_ptr<RecordParser> MakeParser(const Projection& projection) const override {
    return MakeJsonParser(shape_, projection);
  }
  void CheckEnding(std::string_view last_bytes) const override {
    const std::string_view last = Trim(last_bytes);
    if (shape_.in_array && !last.empty() && !last.ends_with(']')) {
      throw BadInput("The array of records is never closed, so the file seems to be cut short");
    }
  }
  bool EndsRecord(char last, char next) const override {
    const std::string_view followers = shape_.in_array ? " \t\r\n{,]" : " \t\r\n{";
    return (last == '}' || last == '[') && followers.find(next) != std::string_view::npos;
  }

 private:
  JsonShape shape_;
};

class JsonReadFormat : public TextFormat {
 public:
  explicit JsonReadFormat(bool multi_line) : multi_line_(multi_line) {}

  bool splittable() const override { return !multi_line_; }
  bool StartsRecord(char first) const override { return first == '{'; }
  bool ResumesAt(char first) const override {
    return first == '{' ||
           (!multi_line_ && std::string_view(" \t\r\n}]\"").find(first) == std::string_view::npos);
  }
  size_t ContentSize(std::string_view ending) const override {
    return SizeWithout(ending, " \t\r\n,]");
  }

  std::unique_ptr<TextLayout> ReadLayout(const TextSpan& head) const override {
    const std::string_view text = Trim({head.begin, head.end});
    if (text.empty() && !head.at_end_of_file)
      throw Malformed{head.end, "The file holds only blanks"};
    return std::make_unique<JsonLayout>(JsonShape{text.starts_with('['), multi_line_});
  }

 private:
  bool multi_line_;
};

class JsonEncoder : public TextEncoder {
 public:
  explicit JsonEncoder(Compression compression) : TextEncoder(compression, "") {}

  void Add(const Batch& batch, RowList piece_of_row,
           std::span<Piece* const> pieces) const override {
    const JsonPrinter printer(batch.records);
    for (int64_t row = 0; row < batch.rows(); ++row) {
      Buffer& text = pieces[piece_of_row[row]]->text;
      printer.AppendJson(row, text);
      text.Push('\n');
    }
  }
};

class JsonWriteFormat : public WriteFormat {
 public:
  explicit JsonWriteFormat(Compression compression) : compression_(compression) {}

  WriteTraits traits() const override { return TextTraits("json", compression_, false); }
  std::unique_ptr<FileEncoder> MakeEncoder(const Field& /*schema*/) const override {
    return std::make_unique<JsonEncoder>(compression_);
  }

 private:
  Compression compression_;
};

}  // namespace

std::shared_ptr<ReadFormat> MakeJsonReadFormat(const Options& options) {
  const std::string path = options.Text("jsonPath");
  const bool multi_line = options.Flag("multiLine");
  if (!path.empty() && !IsAmong(path, "$ $[*] $.[*]")) return MakeJsonPathFormat(path);
  return std::make_shared<JsonReadFormat>(multi_line);
}

std::unique_ptr<WriteFormat> MakeJsonWriteFormat(const Options& options) {
  return std::make_unique<JsonWriteFormat>(TextCompression(options));
}

}  // namespace mastic
