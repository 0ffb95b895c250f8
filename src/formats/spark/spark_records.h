#pragma once

#include <functional>
#include <mutex>

#include "formats/spark/spark_formats.h"
#include "formats/spark/spark_values.h"
#include "formats/text/text_format.h"

// What Spark's readers of CSV, JSON and text have in common.

namespace mastic {

/// Fills columns of a schema record by record, and treats malformed ones as the options say.
class SparkParser : public RecordParser {
 public:
  SparkParser(const Field& schema, const Projection& projection, MalformedRule rule);
  Column Finish(int64_t rows) override;

 protected:
  /// Follows the rows that were just appended to `records_` for `text`, each with its start.
  /// `fault` is empty if they are well-formed.
  void EndRecord(std::string_view text, std::string fault, std::vector<const char*>& starts);

  /// The needed columns, apart from the one for malformed records.
  Column records_;

 private:
  MalformedRule rule_;
  int64_t good_rows_ = 0;
  std::optional<Column> malformed_texts_;
};

/// A format whose records start at lines, given what reads the start of a file.
std::shared_ptr<ReadFormat> MakeLineFormat(
    bool splittable, std::function<std::unique_ptr<TextLayout>(const TextSpan& head)> read_layout);

/// A layout, given what makes its parsers.
std::unique_ptr<TextLayout> MakeLayout(
    std::function<std::unique_ptr<RecordParser>(const Projection&)> make_parser);

/// Throws Malformed if `at` is past the window, so that the record is read again with more text.
inline void RequireEnd(const char* at, const TextSpan& text) {
  if (at >= text.end && !text.at_end_of_file) throw Malformed{text.end, "The record has no end"};
}

/// The types that threads have found so far.
class FoundTypes {
 public:
  void Add(const Field& schema) {
    const std::scoped_lock lock(mutex_);
    schema_ = WiderInferredType(std::move(schema_), schema);
  }
  const Field& schema() const { return schema_; }

 private:
  std::mutex mutex_;
  Field schema_ = MakeSchema();
};

std::shared_ptr<ReadFormat> MakeSparkCsvFormat(const Options& options, const Field& schema);
std::unique_ptr<SchemaFinder> MakeCsvSchemaFinder(const Options& options);
std::shared_ptr<ReadFormat> MakeSparkJsonFormat(const Options& options, const Field& schema);
std::unique_ptr<SchemaFinder> MakeJsonSchemaFinder(const Options& options);

}  // namespace mastic
