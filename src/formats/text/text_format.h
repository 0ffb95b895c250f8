#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "formats/reader.h"

namespace mastic {

/// The most bytes that one record may have.
inline constexpr size_t kMaxRecordBytes = size_t{128} << 20;

inline constexpr std::string_view kNotUtf8 = "The text is not valid UTF-8. Save the file as UTF-8";

/// Thrown by parsers. Near the end of a window it may only mean that more text is needed.
struct Malformed {
  const char* at;
  std::string cause;
};

/// Text in a TextWindow.
struct TextSpan {
  const char* begin;
  /// Records that start here or later are left for the next call.
  const char* stop;
  const char* end;
  bool at_end_of_file;
};

/// A malformed record that a parser made what it could of.
struct Salvaged {
  std::string_view text;
  std::string cause;
};

/// Turns the records of one split into columns.
class RecordParser {
 public:
  virtual ~RecordParser() = default;
  /// Parses at least one record if any starts before `text.stop`, and returns where to go on.
  /// Adds each record's start to `starts` before reading it. After a throw, the parser is spent.
  virtual const char* Parse(const TextSpan& text, std::vector<const char*>& starts) = 0;
  /// The records of the last Parse().
  virtual Column Finish(int64_t rows) = 0;

  /// Whether the parser sees to text that is not UTF-8.
  bool decodes = false;
  /// Those of the last Parse().
  std::vector<Salvaged> salvaged;
};

/// What the start of a file says about the rest.
class TextLayout {
 public:
  virtual ~TextLayout() = default;
  virtual std::unique_ptr<RecordParser> MakeParser(const Projection& projection) const = 0;
  /// Throws if a file that ends with `last_bytes` was cut short.
  virtual void CheckEnding(std::string_view /*last_bytes*/) const {}
  /// Whether `last` can be the last byte of a whole record, given that `next` follows it.
  virtual bool EndsRecord(char last, char next) const = 0;

  /// How many bytes of headers come before the records.
  size_t header_bytes = 0;
  Field declared_schema = MakeSchema();
};

/// What JSON and CSV have in common: splits, decompression, bad records and digests.
class TextFormat : public ReadFormat {
 public:
  std::unique_ptr<ObjectReader> Open(Store& store, ObjectInfo object) const override;

  /// Whether a file can be read from the middle.
  virtual bool splittable() const = 0;
  /// Whether a line that begins with this byte always begins a record, in a splittable file.
  virtual bool StartsRecord(char first) const = 0;
  /// Whether to try again at a line that begins with this byte, after a bad record.
  virtual bool ResumesAt(char first) const = 0;
  /// The bytes that may stand after the last record.
  virtual std::string_view trailer_bytes() const = 0;
  /// Reads the start of a file, after any byte-order mark. May throw Malformed.
  virtual std::unique_ptr<TextLayout> ReadLayout(const TextSpan& head) const = 0;
};

}  // namespace mastic
