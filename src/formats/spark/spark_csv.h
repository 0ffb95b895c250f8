#pragma once

#include <string>

#include "base/byte_scan.h"
#include "formats/spark/spark_records.h"

namespace mastic {

/// Spark's options for CSV.
struct SparkCsvSettings {
  /// Some defaults differ between reading and writing.
  SparkCsvSettings(const Options& options, bool writing);

  /// Appends a cell's value to a column of any plain type, unless it does not parse.
  bool Push(std::string_view cell, Column& to) const;
  /// Widens `type`, which starts as null, as inferSchema does.
  void Widen(std::string_view cell, Field& type) const;

  std::string separator;
  /// These three are a line feed when turned off.
  char quote;
  char escape;
  char comment;
  bool header;
  bool multi_line;
  bool trims_start;
  bool trims_end;
  bool prefers_date;
  std::string null_text;
  std::string empty_text;
  std::string nan_text;
  std::string infinity_text;
  std::string minus_infinity_text;
  /// "" for UTF-8.
  std::string charset;
  TimeFormats times;
  MalformedRule rule;
};

/// Splits records into cells as Spark does. It takes any text: a quote that is not escaped makes
/// the cell's text plain, up to the next separator. The text must end with a line feed in a Buffer.
class SparkCsvCells {
 public:
  explicit SparkCsvCells(const SparkCsvSettings& settings) : settings_(settings) {}

  /// Passes over blank lines and comments.
  const char* NextRecord(const char* at, const TextSpan& text) const;

  /// Calls `on_cell` with each cell of the record at `at`, and returns the end of its line.
  template <typename OnCell>
  const char* ReadRecord(const char* at, const TextSpan& text, OnCell on_cell) {
    const bool is_simple =
        !settings_.trims_start && !settings_.trims_end && settings_.separator.size() == 1;
    for (;; at += settings_.separator.size()) {
      const char* begin = at;
      if (is_simple && *at != settings_.quote) [[likely]] {
        at = ScanToSeparator(at);
        on_cell(std::string_view(begin, at));
      } else {
        on_cell(ReadCell(at, text));
      }
      if (*at != settings_.separator[0]) return at;
    }
  }

  /// Whether a cell had such a quote; for the caller to clear.
  bool met_stray_quote = false;

 private:
  const char* ScanToSeparator(const char* at) const {
    return ScanTo(at,
                  [first = static_cast<unsigned char>(settings_.separator[0])](ByteVector bytes) {
                    return (bytes == first) | (bytes == '\n') | (bytes == '\r');
                  });
  }
  bool EndsCell(const char* at) const;
  const char* EndOfPlainCell(const char* at) const;
  std::string_view ReadCell(const char*& at, const TextSpan& text);
  std::string_view ReadQuoted(const char*& at, const TextSpan& text);

  const SparkCsvSettings& settings_;
  std::string scratch_;
};

/// Appends one row of `columns`, without a line feed.
void AppendSparkCsv(const SparkCsvSettings& settings, bool quotes_all, const Column& records,
                    const std::vector<JsonPrinter>& printers, int64_t row, Buffer& out);

}  // namespace mastic
