#include "formats/spark/spark_records.h"

#include "base/byte_scan.h"
#include "base/error.h"
#include "base/packing.h"
#include "base/utf8.h"
#include "formats/avro/avro.h"

namespace mastic {
namespace {

class LineFormat : public TextFormat {
 public:
  using ReadLayoutOf = std::function<std::unique_ptr<TextLayout>(const TextSpan&)>;

  LineFormat(bool splittable, ReadLayoutOf read_layout)
      : splittable_(splittable), read_layout_(std::move(read_layout)) {}

  bool splittable() const override { return splittable_; }
  bool StartsRecord(char /*first*/) const override { return true; }
  bool ResumesAt(char /*first*/) const override { return true; }
  size_t ContentSize(std::string_view ending) const override { return SizeWithout(ending, "\r\n"); }
  std::unique_ptr<TextLayout> ReadLayout(const TextSpan& head) const override {
    return read_layout_(head);
  }

 private:
  bool splittable_;
  ReadLayoutOf read_layout_;
};

class Layout : public TextLayout {
 public:
  using MakeParserFor = std::function<std::unique_ptr<RecordParser>(const Projection&)>;

  explicit Layout(MakeParserFor make_parser) : make_parser_(std::move(make_parser)) {}

  std::unique_ptr<RecordParser> MakeParser(const Projection& projection) const override {
    return make_parser_(projection);
  }
  bool EndsRecord(char /*last*/, char next) const override { return next == '\n' || next == '\r'; }

 private:
  MakeParserFor make_parser_;
};

/// The format "text": a row for each line, or for the whole file.
class LineParser : public RecordParser {
 public:
  LineParser(Field schema, bool whole_text) : schema_(std::move(schema)), whole_text_(whole_text) {}

  const char* Parse(const TextSpan& text, std::vector<const char*>& starts) override {
    records_ = MakeColumn(schema_);
    const char* at = text.begin;
    while (at < text.stop) {
      starts.push_back(at);
      const char* end = whole_text_ ? text.end : ScanTo(at, [](ByteVector bytes) {
        return (bytes == '\n') | (bytes == '\r');
      });
      RequireEnd(end + (*end == '\r' ? 1 : 0), text);
      records_.children[0].PushBytes({at, end});
      at = end + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
    }
    return at;
  }

  Column Finish(int64_t rows) override {
    records_.length = rows;
    return std::move(records_);
  }

 private:
  Field schema_;
  bool whole_text_;
  Column records_;
};

}  // namespace

SparkParser::SparkParser(const Field& schema, const Projection& projection, MalformedRule rule)
    : rule_(std::move(rule)) {
  const Field* for_texts = FindChild(schema, rule_.column);
  if (for_texts != nullptr && for_texts->kind != Kind::kString)
    throw BadQuery("The column {} must be a string, as it holds malformed records", rule_.column);
  if (for_texts != nullptr && projection.Find(rule_.column) != nullptr)
    malformed_texts_ = MakeColumn(*for_texts);
  // Whether a record is malformed must not depend on which columns a query uses.
  const bool reads_all = malformed_texts_ || rule_.mode != MalformedRule::kPermissive;
  Field needed = schema;
  std::erase_if(needed.children, [&](const Field& column) {
    return column.name == rule_.column || (!reads_all && projection.Find(column.name) == nullptr);
  });
  records_ = MakeColumn(needed);
}

void SparkParser::EndRecord(std::string_view text, std::string fault,
                            std::vector<const char*>& starts) {
  if (!fault.empty()) [[unlikely]] {
    if (rule_.mode != MalformedRule::kPermissive) {
      records_.Truncate(good_rows_);
      starts.resize(good_rows_);
    }
    if (rule_.mode == MalformedRule::kFail) {
      starts.push_back(text.data());
      throw Malformed{nullptr, std::move(fault)};
    }
    salvaged.push_back({text, std::move(fault)});
    if (malformed_texts_) {
      malformed_texts_->PushNulls(good_rows_ - malformed_texts_->length);
      while (malformed_texts_->length < records_.length)
        malformed_texts_->PushBytes(DecodeText(text, "UTF-8"));
    }
  }
  good_rows_ = records_.length;
}

Column SparkParser::Finish(int64_t rows) {
  Column next = MakeColumn(TypeOf(records_));
  for (size_t i = 0; i < next.children.size(); ++i) {
    next.children[i].values.Reserve(records_.children[i].values.size() * 9 / 8);
    next.children[i].offsets.Reserve(records_.children[i].offsets.size() * 9 / 8);
  }
  Column records = std::exchange(records_, std::move(next));
  good_rows_ = 0;
  if (malformed_texts_) {
    malformed_texts_->PushNulls(rows - malformed_texts_->length);
    records.children.push_back(
        std::exchange(*malformed_texts_, MakeColumn(TypeOf(*malformed_texts_))));
  }
  return records;
}

std::shared_ptr<ReadFormat> MakeLineFormat(bool splittable, LineFormat::ReadLayoutOf read_layout) {
  return std::make_shared<LineFormat>(splittable, std::move(read_layout));
}

std::unique_ptr<TextLayout> MakeLayout(Layout::MakeParserFor make_parser) {
  return std::make_unique<Layout>(std::move(make_parser));
}

namespace {

std::shared_ptr<ReadFormat> SparkFormatNamed(const std::string& format, const Options& options,
                                             const Field& schema) {
  options.Accept({"compression", "samplingRatio", "inferSchema", "mergeSchema", "maxColumns",
                  "maxCharsPerColumn", "timeZone", "timeParserPolicy"});
  if (!IsAmong(options.Text("lineSep", "\n"), "\n \r\n \r"))
    throw Unsupported("The option lineSep is not supported for other than line breaks");
  if (format == "csv") return MakeSparkCsvFormat(options, schema);
  if (format == "json") return MakeSparkJsonFormat(options, schema);
  if (format == "avro") return MakeAvroReadFormat(options, AvroVersion::kLatest);
  if (format != "text") return MakeReadFormat(format, options, MakeSchema());
  if (schema.children.size() != 1 || schema.children[0].kind != Kind::kString)
    throw BadQuery("The format text has one column, which is a string");
  const bool whole_text = options.Flag("wholetext");
  return MakeLineFormat(!whole_text, [schema, whole_text](const TextSpan& /*head*/) {
    return MakeLayout([=](const Projection& /*projection*/) {
      return std::make_unique<LineParser>(schema, whole_text);
    });
  });
}

}  // namespace

std::shared_ptr<ReadFormat> MakeSparkReadFormat(const std::string& format, const Options& options,
                                                const Field& schema) {
  return WithRecipe(SparkFormatNamed(format, options, schema), "spark", format, options, schema);
}

std::unique_ptr<SchemaFinder> MakeSchemaFinder(const std::string& format, const Options& options) {
  return format == "csv" ? MakeCsvSchemaFinder(options) : MakeJsonSchemaFinder(options);
}

}  // namespace mastic
