#pragma once

#include <string_view>

#include "base/buffer.h"
#include "base/byte_scan.h"
#include "formats/csv/csv.h"
#include "formats/text/text_format.h"

namespace mastic {

/// Splits CSV records in a TextWindow into cells. Faults throw Malformed.
class CsvCells {
 public:
  CsvCells(const CsvDialect& dialect, bool multi_line)
      : separator_(dialect.separator),
        quote_(dialect.quote.value_or('\n')),
        escape_(dialect.escape.value_or('\n')),
        multi_line_(multi_line) {}

  static bool IsLineEnd(char c) { return c == '\n' || c == '\r'; }

  /// The start of the next line that is not empty, or the end of the text.
  static const char* SkipEmptyLines(const char* at, const TextSpan& text) {
    while (at < text.end && IsLineEnd(*at)) ++at;
    return at;
  }

  /// Calls `on_cell` with each cell of the record at `at`, and returns the end of its line.
  /// A cell lies in a Buffer, until the next one.
  template <typename OnCell>
  [[gnu::always_inline]] const char* ReadRecord(const char* at, const TextSpan& text,
                                                OnCell on_cell) {
    const char separator = separator_;
    const char quote = quote_;
    const char escape = escape_;
    // The ends of several cells are found at once, so that no cell waits for the scan of the last.
    const auto find_ends = [=](const char* from) {
      const auto ends = [=](ByteVector bytes) {
        return SetBits((bytes == Byte(separator)) | (bytes == '\n') | (bytes == '\r') |
                       (bytes == Byte(escape)));
      };
      return ends(LoadVector(from)) | ends(LoadVector(from + 16)) << 16;
    };
    const char* block = at;
    for (uint32_t ends = find_ends(block);; ++at) {
      const char* begin = at;
      while (ends == 0) ends = find_ends(block += 32);
      at = block + std::countr_zero(ends);
      ends &= ends - 1;
      std::string_view cell(begin, at);
      if ((*begin == quote && quote != '\n') || (*at == escape && escape != '\n')) [[unlikely]] {
        at = Unquote(begin, text);
        cell = scratch_.view();
        ends = find_ends(block = at + 1);
      }
      on_cell(cell);
      if (*at != separator) break;
    }
    if (at >= text.end && !text.at_end_of_file) throw Malformed{at, "The record has no end"};
    return at;
  }

 private:
  static unsigned char Byte(char c) { return static_cast<unsigned char>(c); }

  /// Puts a cell with quotes or escapes in `scratch_`, and returns its end.
  const char* Unquote(const char* at, const TextSpan& text);

  char separator_;
  /// These two are a line feed when turned off.
  char quote_;
  char escape_;
  bool multi_line_;
  Buffer scratch_;
};

}  // namespace mastic
