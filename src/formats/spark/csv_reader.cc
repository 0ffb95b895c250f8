// spark.read.csv.

#include "base/error.h"
#include "base/utf8.h"
#include "formats/spark/spark_csv.h"
#include "frame/merge.h"
#include "frame/type_names.h"

namespace mastic {
namespace {

using Settings = std::shared_ptr<const SparkCsvSettings>;

std::string Decoded(std::string_view text, const SparkCsvSettings& settings) {
  return IsAscii(text) ? std::string(text)
                       : DecodeText(text, settings.charset.empty() ? "UTF-8" : settings.charset);
}

class SparkCsvParser : public SparkParser {
 public:
  SparkCsvParser(const SparkCsvSettings& settings, const Field& schema,
                 const Projection& projection)
      : SparkParser(schema, projection, settings.rule), settings_(settings), cells_(settings) {
    decodes = true;
    for (const Field& column : schema.children) {
      if (column.name == settings.rule.column) continue;
      const Column* kept = FindChild(records_, column.name);
      places_.push_back(kept == nullptr ? -1 : static_cast<int>(kept - records_.children.data()));
    }
  }

  const char* Parse(const TextSpan& text, std::vector<const char*>& starts) override {
    // The window may end inside a character, but no record that is kept does.
    const std::string_view window(text.begin, text.end);
    const bool is_utf8 =
        settings_.charset.empty() &&
        IsUtf8(text.at_end_of_file ? window : window.substr(0, window.rfind('\n') + 1));
    for (const char* at = text.begin;;) {
      at = cells_.NextRecord(at, text);
      if (at >= text.stop) return at;
      starts.push_back(at);
      size_t count = 0;
      std::string fault;
      const char* end = cells_.ReadRecord(at, text, [&](std::string_view cell) {
        const int place = count < places_.size() ? places_[count] : -1;
        ++count;
        if (place < 0) return;
        Column& column = records_.children[place];
        if (is_utf8 ? settings_.Push(cell, column)
                    : settings_.Push(Decoded(cell, settings_), column)) [[likely]]
          return;
        column.PushNulls(1);
        if (fault.empty())
          fault = fmt::format("{} does not fit {}, which is {}", Excerpt(cell), column.name,
                              HiveTypeName(TypeOf(column)));
      });
      RequireEnd(end, text);
      ++records_.length;
      if (count != places_.size()) [[unlikely]] {
        for (Column& column : records_.children) column.PushNulls(records_.length - column.length);
        fault =
            fmt::format("Wrong number of CSV fields: expected {}, found {}", places_.size(), count);
      }
      if (fault.empty() && (!is_utf8 || cells_.met_stray_quote)) [[unlikely]]
        NoteMisreading({at, end});
      cells_.met_stray_quote = false;
      EndRecord({at, end}, std::move(fault), starts);
      at = end;
    }
  }

 private:
  /// Spark takes these for good records, though their text is changed.
  void NoteMisreading(std::string_view record) {
    if (cells_.met_stray_quote) {
      salvaged.push_back({record,
                          "A quote is not escaped, so the cell keeps its quotes. If quotes are "
                          "doubled, set the option escape to a quote"});
    } else if (settings_.charset.empty() && !IsUtf8(record)) {
      salvaged.push_back(
          {record,
           "The text is not valid UTF-8, so characters were replaced. Set the option encoding"});
    }
  }

  const SparkCsvSettings& settings_;
  SparkCsvCells cells_;
  /// For each cell, its place among the needed columns, or -1.
  std::vector<int> places_;
};

class CsvTypeParser : public RecordParser {
 public:
  CsvTypeParser(const SparkCsvSettings& settings, Field schema, FoundTypes& found)
      : settings_(settings), cells_(settings), schema_(std::move(schema)), found_(found) {
    decodes = true;
  }

  const char* Parse(const TextSpan& text, std::vector<const char*>& starts) override {
    for (const char* at = text.begin;;) {
      at = cells_.NextRecord(at, text);
      if (at >= text.stop) return at;
      starts.push_back(at);
      size_t count = 0;
      at = cells_.ReadRecord(at, text, [&](std::string_view cell) {
        if (count < schema_.children.size()) settings_.Widen(cell, schema_.children[count++]);
      });
      RequireEnd(at, text);
    }
  }

  Column Finish(int64_t rows) override {
    Field sorted = schema_;
    std::ranges::sort(sorted.children, {}, &Field::name);
    found_.Add(sorted);
    Column records = MakeColumn(MakeSchema());
    records.length = rows;
    return records;
  }

 private:
  const SparkCsvSettings& settings_;
  SparkCsvCells cells_;
  Field schema_;
  FoundTypes& found_;
};

/// A column without a name gets _c and its place; one whose name is repeated gets its place added.
Field NameColumns(const std::vector<std::string>& cells, const SparkCsvSettings& settings) {
  std::map<std::string, int> uses;
  for (const std::string& cell : cells) ++uses[Lower(cell)];
  Field schema = MakeSchema();
  for (size_t i = 0; i < cells.size(); ++i) {
    const bool unnamed = !settings.header || cells[i].empty() || cells[i] == settings.null_text;
    const std::string place = unnamed || uses[Lower(cells[i])] > 1 ? std::to_string(i) : "";
    schema.children.push_back(MakeField((unnamed ? "_c" : cells[i]) + place, Kind::kString));
  }
  return schema;
}

std::shared_ptr<ReadFormat> CsvFormat(
    const Settings& settings,
    const std::function<std::unique_ptr<RecordParser>(const Projection&)>& make_parser) {
  return MakeLineFormat(!settings->multi_line, [=](const TextSpan& head) {
    auto layout = MakeLayout(make_parser);
    SparkCsvCells cells(*settings);
    const char* at = cells.NextRecord(head.begin, head);
    if (at == head.end && head.at_end_of_file) return layout;
    std::vector<std::string> names;
    at = cells.ReadRecord(
        at, head, [&](std::string_view cell) { names.push_back(Decoded(cell, *settings)); });
    RequireEnd(at, head);
    if (names.size() > kMaxFields)
      throw Malformed{nullptr,
                      fmt::format("The line has more than the limit of {} fields", kMaxFields)};
    layout->declared_schema = NameColumns(names, *settings);
    if (settings->header) layout->header_bytes = at - head.begin;
    return layout;
  });
}

class CsvSchemaFinder : public SchemaFinder {
 public:
  explicit CsvSchemaFinder(const Options& options)
      : settings_(std::make_shared<SparkCsvSettings>(options, /*writing=*/false)),
        infers_(options.Flag("inferSchema")) {}

  bool NeedsRows(const Field& declared) override {
    untyped_ = declared;
    for (Field& column : untyped_.children) column.kind = Kind::kNull;
    return infers_;
  }

  std::shared_ptr<ReadFormat> format() override {
    return CsvFormat(settings_, [this](const Projection& /*projection*/) {
      return std::make_unique<CsvTypeParser>(*settings_, untyped_, found_);
    });
  }

  Field schema() const override {
    Field schema = untyped_;
    for (Field& column : schema.children) {
      if (const Field* typed = FindChild(found_.schema(), column.name)) column = *typed;
      if (column.kind == Kind::kNull) column.kind = Kind::kString;
    }
    return schema;
  }

 private:
  Settings settings_;
  bool infers_;
  Field untyped_;
  FoundTypes found_;
};

}  // namespace

std::shared_ptr<ReadFormat> MakeSparkCsvFormat(const Options& options, const Field& schema) {
  for (const Field& column : schema.children) {
    if (IsNested(column.kind))
      throw BadQuery("CSV cannot hold the column {}, which is {}", column.name,
                     HiveTypeName(column));
  }
  const auto settings = std::make_shared<const SparkCsvSettings>(options, /*writing=*/false);
  return CsvFormat(settings, [settings, schema](const Projection& projection) {
    return std::make_unique<SparkCsvParser>(*settings, schema, projection);
  });
}

std::unique_ptr<SchemaFinder> MakeCsvSchemaFinder(const Options& options) {
  return std::make_unique<CsvSchemaFinder>(options);
}

}  // namespace mastic
