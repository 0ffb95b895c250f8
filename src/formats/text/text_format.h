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
  /// Where the bad record ends, if that is known.
  const char* record_end = nullptr;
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
  /// Called after the last Parse() of a file. Throws if the file is not whole.
  virtual void CheckEnd(Tally& /*tally*/) const {}

  /// Where it stands in a document that holds the records. A new parser is given the last one's.
  std::vector<int64_t> place;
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

/// The size of `text` without the `bytes` that end it.
inline size_t SizeWithout(std::string_view text, std::string_view bytes) {
  return text.find_last_not_of(bytes) + 1;
}

/// What text formats have in common: splits, decompression, bad records and digests.
class TextFormat : public ReadFormat {
 public:
  std::unique_ptr<ObjectReader> Open(Store& store, ObjectInfo object) const override;

  /// Whether a file can be read from the middle.
  virtual bool splittable() const = 0;
  /// Whether a line that begins with this byte always begins a record, in a splittable file.
  virtual bool StartsRecord(char first) const = 0;
  /// Whether to try again at a line that begins with this byte, after a bad record.
  virtual bool ResumesAt(char first) const = 0;
  /// How many of a file's last bytes come before its trailer: what follows the last record, and
  /// gives way when records are added.
  virtual size_t ContentSize(std::string_view ending) const = 0;
  /// Reads the start of a file, after any byte-order mark. May throw Malformed.
  virtual std::unique_ptr<TextLayout> ReadLayout(const TextSpan& head) const = 0;
};

/// Throws if the file that starts with `head` is plainly not text in UTF-8.
void RefuseOtherEncodings(std::string_view head, const std::string& uri);

}  // namespace mastic
