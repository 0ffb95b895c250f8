#include <atomic>

#include "base/byte_scan.h"
#include "base/error.h"
#include "base/text.h"
#include "formats/csv/csv.h"
#include "formats/text/text_writer.h"
#include "frame/json_printer.h"

namespace mastic {
namespace {

/// Quotes the cells that need it, so that every value reads back as it was.
class CellQuoter {
 public:
  explicit CellQuoter(const CsvDialect& dialect) : dialect_(dialect) {}

  bool NeedsQuotes(std::string_view text) const {
    const auto separator = static_cast<unsigned char>(dialect_.separator);
    const auto quote = static_cast<unsigned char>(dialect_.quote.value_or('\n'));
    return AnyByte(text.data(), text.size(), [&](ByteVector bytes) {
      return (bytes == separator) | (bytes == quote) | (bytes == '\n') | (bytes == '\r');
    });
  }

  /// False if no value of the column can need them.
  bool MayNeedQuotes(const Column& column) const {
    if (column.kind == Kind::kString) return NeedsQuotes(column.values.view());
    const auto is_in_values = [](char c) {
      return IsLetter(c) || IsDigit(c) ||
             std::string_view("+-.: ").find(c) != std::string_view::npos;
    };
    return ValueWidth(column.kind) == 0 || is_in_values(dialect_.separator) ||
           is_in_values(dialect_.quote.value_or('\n'));
  }

  /// Quotes what `out` holds from `start` on. Returns false if quoting is off.
  bool Quote(size_t start, Buffer& out) const {
    if (!dialect_.quote) return false;
    const char quote = *dialect_.quote;
    const std::string cell(out.view().substr(start));
    out.Resize(start);
    out.Push(quote);
    for (const char c : cell) {
      if (c == quote) out.Push(c);
      out.Push(c);
    }
    out.Push(quote);
    return true;
  }

 private:
  CsvDialect dialect_;
};

Buffer HeaderLine(const CsvDialect& dialect, const Field& schema) {
  const CellQuoter quoter(dialect);
  Buffer line;
  for (const Field& field : schema.children) {
    const size_t start = line.size();
    line.Append(field.name);
    if (quoter.NeedsQuotes(line.view().substr(start))) quoter.Quote(start, line);
    line.Push(&field == &schema.children.back() ? '\n' : dialect.separator);
  }
  return line;
}

class CsvEncoder : public TextEncoder {
 public:
  CsvEncoder(const CsvDialect& dialect, Compression compression, std::string_view header,
             std::string null_text)
      : TextEncoder(compression, header),
        null_text_(std::move(null_text)),
        dialect_(dialect),
        quoter_(dialect),
        has_header_(!header.empty()) {}

  void Add(const Batch& batch, RowList piece_of_row,
           std::span<Piece* const> pieces) const override {
    const std::vector<Column>& columns = batch.records.children;
    const std::vector<JsonPrinter> printers(columns.begin(), columns.end());
    std::vector<char> is_plain(columns.size());
    for (size_t i = 0; i < columns.size(); ++i)
      is_plain[i] = static_cast<char>(!quoter_.MayNeedQuotes(columns[i]));
    for (int64_t row = 0; row < batch.rows(); ++row) {
      Buffer& out = pieces[piece_of_row[row]]->text;
      const size_t line_start = out.size();
      for (size_t i = 0; i < columns.size(); ++i) {
        if (i > 0) out.Push(dialect_.separator);
        if (columns[i].IsNull(row)) {
          out.Append(null_text_);
          continue;
        }
        const size_t start = out.size();
        printers[i].AppendText(row, out);
        const std::string_view cell = out.view().substr(start);
        if (is_plain[i] != 0 || !quoter_.NeedsQuotes(cell)) continue;
        if (cell.find('\n') != std::string_view::npos) spans_lines_ = true;
        if (!quoter_.Quote(start, out)) {
          throw BadInput(
              "A value of the column {} holds the separator or a line break, and quoting is off",
              columns[i].name)
              .At(batch.Locate(row))
              .Hint("Set quoteChar, or choose another separator.");
        }
      }
      // Readers pass over empty lines.
      if (out.size() == line_start && !quoter_.Quote(line_start, out)) {
        throw BadInput("The row would be an empty line, as quoting is off")
            .At(batch.Locate(row))
            .Hint("Set quoteChar.");
      }
      out.Push('\n');
    }
  }

  std::map<std::string, std::string> ReadOptions() const override {
    std::map<std::string, std::string> options = {
        {"separator", {dialect_.separator}},
        {"quoteChar", dialect_.quote ? std::string{*dialect_.quote} : "-1"}};
    if (has_header_) options["skip.header.line.count"] = "1";
    if (spans_lines_) options["multiLine"] = "true";
    return options;
  }

 private:
  std::string null_text_;
  CsvDialect dialect_;
  CellQuoter quoter_;
  bool has_header_;
  mutable std::atomic<bool> spans_lines_ = false;
};

class CsvWriteFormat : public WriteFormat {
 public:
  explicit CsvWriteFormat(const Options& options)
      : dialect_(CsvDialect::From(options)),
        compression_(TextCompression(options)),
        write_header_(options.Flag("writeHeader", true)),
        null_text_(options.Text("serialization.null.format")) {}

  WriteTraits traits() const override { return TextTraits("csv", compression_, true); }
  std::unique_ptr<FileEncoder> MakeEncoder(const Field& schema) const override {
    return std::make_unique<CsvEncoder>(dialect_, compression_,
                                        write_header_ ? HeaderLine(dialect_, schema).view() : "",
                                        null_text_);
  }

 private:
  CsvDialect dialect_;
  Compression compression_;
  bool write_header_;
  std::string null_text_;
};

}  // namespace

std::unique_ptr<WriteFormat> MakeCsvWriteFormat(const Options& options) {
  options.Accept({"strictCheckForQuoting", "optimizePerformance", "withHeader"});
  return std::make_unique<CsvWriteFormat>(options);
}

}  // namespace mastic
