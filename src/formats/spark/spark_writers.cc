// df.write.csv, df.write.json and df.write.text.

#include "base/error.h"
#include "base/packing.h"
#include "base/utf8.h"
#include "formats/spark/spark_csv.h"
#include "formats/text/text_writer.h"
#include "frame/type_names.h"

namespace mastic {
namespace {

/// How one of the three formats prints a row.
struct LineRules {
  explicit LineRules(std::string name, const Options& options)
      : format(std::move(name)),
        compression(TextCompression(options)),
        line_end(options.Text("lineSep", "\n")),
        times(options),
        json(times.Rules(options.Flag("ignoreNullFields", true))) {
    if (format != "csv") return;
    csv.emplace(options, /*writing=*/true);
    quotes_all = options.Flag("quoteAll");
  }
  LineRules(const LineRules&) = delete;

  std::vector<JsonPrinter> Printers(const Column& records) const {
    if (format == "json") return {JsonPrinter(records, JsonPrinter::Style::kCompact, &json)};
    std::vector<JsonPrinter> printers;
    printers.reserve(records.children.size());
    for (const Column& column : records.children)
      printers.emplace_back(column, JsonPrinter::Style::kCompact, &json);
    return printers;
  }

  void AppendLine(const Column& records, const std::vector<JsonPrinter>& printers, int64_t row,
                  Buffer& out) const {
    const size_t start = out.size();
    if (csv) {
      AppendSparkCsv(*csv, quotes_all, records, printers, row, out);
    } else if (format == "json" || !records.children[0].IsNull(row)) {
      printers[0].AppendText(row, out);
    }
    if (csv && !csv->charset.empty()) {
      const std::string encoded = EncodeText(out.view().substr(start), csv->charset);
      out.Resize(start);
      out.Append(encoded);
    }
    // Readers pass over empty lines, so a lone null is written as a quoted nothing.
    if (csv && out.size() == start) out.Append("\"\"");
    out.Append(line_end);
  }

  std::string format;
  Compression compression;
  std::string line_end;
  TimeFormats times;
  JsonRules json;
  std::optional<SparkCsvSettings> csv;
  bool quotes_all = false;
};

class LineEncoder : public TextEncoder {
 public:
  LineEncoder(const LineRules& rules, std::string_view header)
      : TextEncoder(rules.compression, header), rules_(rules) {}

  void Add(const Batch& batch, RowList piece_of_row,
           std::span<Piece* const> pieces) const override {
    const std::vector<JsonPrinter> printers = rules_.Printers(batch.records);
    for (int64_t row = 0; row < batch.rows(); ++row)
      rules_.AppendLine(batch.records, printers, row, pieces[piece_of_row[row]]->text);
  }

 private:
  const LineRules& rules_;
};

class SparkWriteFormat : public WriteFormat {
 public:
  SparkWriteFormat(const std::string& format, const Options& options) : rules_(format, options) {}

  WriteTraits traits() const override {
    return TextTraits(rules_.format, rules_.compression, true);
  }

  std::unique_ptr<FileEncoder> MakeEncoder(const Field& schema) const override {
    if (rules_.format == "text" &&
        (schema.children.size() != 1 || schema.children[0].kind != Kind::kString))
      throw BadQuery("The format text takes one column, which is a string");
    Column names = MakeColumn(MakeSchema());
    for (const Field& column : rules_.csv ? schema.children : std::vector<Field>()) {
      if (IsNested(column.kind) || column.kind == Kind::kBinary)
        throw BadQuery("CSV cannot hold the column {}, which is {}", column.name,
                       HiveTypeName(column))
            .Hint("Convert it with to_json or base64.");
      names.children.emplace_back(MakeColumn(MakeField("", Kind::kString))).PushBytes(column.name);
    }
    Buffer header;
    if (rules_.csv && rules_.csv->header)
      rules_.AppendLine(names, rules_.Printers(names), 0, header);
    return std::make_unique<LineEncoder>(rules_, header.view());
  }

 private:
  LineRules rules_;
};

}  // namespace

std::unique_ptr<WriteFormat> MakeSparkWriteFormat(const std::string& format,
                                                  const Options& options) {
  options.Accept({"timeZone", "timeParserPolicy", "mergeSchema", "overwriteSchema"});
  if (!IsAmong(format, "csv json text")) return MakeWriteFormat(format, options);
  return WithRecipe(std::make_unique<SparkWriteFormat>(format, options), "spark", format, options);
}

}  // namespace mastic
