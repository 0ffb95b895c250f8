#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "base/utf8.h"
#include "formats/csv/csv.h"
#include "formats/csv/csv_cells.h"
#include "frame/column_builder.h"
#include "frame/merge.h"
#include "frame/plain_numbers.h"
#include "frame/scalar_cast.h"

namespace mastic {
namespace {

struct CsvSettings {
  CsvDialect dialect;
  bool multi_line = false;
  bool with_header = false;
  /// The lines before the records; with a header, that is the last of them.
  int64_t header_lines = 0;
  bool skip_first = false;
  /// The cell that stands for null, if any.
  std::string null_text;
  Field catalog_columns;
};

/// Gathers one column: cells of its declared type, and as strings those that are not.
class CellColumn {
 public:
  CellColumn(const Field& field, bool kept)
      : field_(field),
        kept_(kept),
        texts_({"", Kind::kString}),
        typed_(ValueWidth(field.kind) > 0) {
    if (typed_) values_ = MakeColumn(field);
  }

  [[gnu::always_inline]] void Add(int64_t row, std::string_view cell) {
    if (kept_ && (!typed_ || !AddTyped(row, cell))) texts_.SetBytes(row, cell);
  }

  void FinishInto(Column& records) {
    if (!kept_) return;
    std::vector<Column> alternatives;
    if (typed_) {
      values_.PushNulls(records.length - values_.length);
      alternatives.push_back(std::exchange(values_, MakeColumn(field_)));
    }
    if (!typed_ || texts_.used()) alternatives.push_back(texts_.Finish(records.length));
    records.children.push_back(
        JoinAlternatives(field_.name, std::move(alternatives), records.length));
  }

 private:
  bool AddTyped(int64_t row, std::string_view cell) {
    if (cell.empty()) return true;
    if (values_.length < row) values_.PushNulls(row - values_.length);
    if (WithPlainType(field_.kind, [&](auto value) {
          return ReadPlain(cell, value) && (values_.Push(value), true);
        }))
      return true;
    // A cast would cut 1.5 to 1 and a time off a date; a reader must not.
    const bool lossy =
        (IsInteger(field_.kind) && cell.find_first_of(".eE") != std::string_view::npos) ||
        (field_.kind == Kind::kDate && cell.find(':') != std::string_view::npos);
    return !lossy && PushFromText(cell, values_) == CastOutcome::kConverted;
  }

  const Field& field_;
  bool kept_;
  ColumnBuilder texts_;
  bool typed_;
  Column values_;
};

class CsvParser : public RecordParser {
 public:
  CsvParser(const CsvSettings& settings, const Field& schema, const Projection& projection)
      : cells_(settings.dialect, settings.multi_line),
        separator_(settings.dialect.separator),
        null_text_(settings.null_text) {
    columns_.reserve(schema.children.size());
    for (const Field& field : schema.children)
      columns_.emplace_back(field, projection.Find(field.name) != nullptr);
  }

  const char* Parse(const TextSpan& text, std::vector<const char*>& starts) override {
    const std::span<CellColumn> columns = columns_;
    const std::string_view null_text = null_text_;
    const char* at = text.begin;
    while (true) {
      at = CsvCells::SkipEmptyLines(at, text);
      if (at >= text.stop) return at;
      if (*at == ' ' && columns_.size() > 1) [[unlikely]] {
        const char* end = ScanTo(at, [](ByteVector bytes) { return bytes != ' '; });
        if (CsvCells::IsLineEnd(*end) && (end < text.end || text.at_end_of_file) &&
            separator_ != ' ') {
          at = end;
          continue;
        }
      }
      const auto row = std::ssize(starts);
      starts.push_back(at);
      size_t count = 0;
      at = cells_.ReadRecord(at, text, [&](std::string_view cell) __attribute__((always_inline)) {
        if (count < columns.size() && (null_text.empty() || cell != null_text))
          columns[count].Add(row, cell);
        ++count;
      });
      if (count != columns_.size()) {
        throw Malformed{
            nullptr,
            fmt::format("Wrong number of CSV fields: the first line has {}, this one {}. Check "
                        "the separator, and that no title stands above the header; quote any value "
                        "that holds the separator",
                        columns_.size(), count)};
      }
    }
  }

  Column Finish(int64_t rows) override {
    Column records = MakeColumn(MakeSchema());
    records.length = rows;
    for (CellColumn& column : columns_) column.FinishInto(records);
    return records;
  }

 private:
  CsvCells cells_;
  char separator_;
  std::string null_text_;
  std::vector<CellColumn> columns_;
};

class CsvLayout : public TextLayout {
 public:
  CsvLayout(const CsvSettings& settings, const TextSpan& head) : settings_(settings) {
    CsvCells cells(settings.dialect, settings.multi_line);
    const char* at = CsvCells::SkipEmptyLines(head.begin, head);
    at = SkipSeparatorLine(at, head);
    std::vector<std::string> names;
    for (int64_t i = 0; i < settings.header_lines && (at < head.end || !head.at_end_of_file); ++i) {
      at = ReadLine(cells, at, head, names);
    }
    if (settings.with_header) RefuseTitle(names);
    std::vector<std::string> skipped;
    if (settings.skip_first) at = ReadLine(cells, at, head, settings.with_header ? skipped : names);
    header_bytes = at - head.begin;
    if (!settings.with_header) {
      const size_t count = CountCells(at, head);
      // A skipped line is probably a header, whose names may tell the order of the table's columns.
      if (names.size() != count || !NameCatalogColumns(names)) names.clear();
      names.resize(count);
    }
    NameColumns(names);
  }

  std::unique_ptr<RecordParser> MakeParser(const Projection& projection) const override {
    return std::make_unique<CsvParser>(settings_, declared_schema, projection);
  }
  bool EndsRecord(char /*last*/, char next) const override { return CsvCells::IsLineEnd(next); }

 private:
  /// Excel reads, and some exports write, a first line such as "sep=;".
  const char* SkipSeparatorLine(const char* at, const TextSpan& head) const {
    const std::string_view text(at, head.end);
    if (text.size() < 6 || !text.starts_with("sep=") || !CsvCells::IsLineEnd(text[5])) return at;
    if (text[4] != settings_.dialect.separator)
      throw Malformed{
          nullptr,
          fmt::format(
              "The file says that its separator is {:?}. Set the format option separator to that",
              text[4])};
    return CsvCells::SkipEmptyLines(at + 5, head);
  }

  static const char* ReadLine(CsvCells& cells, const char* at, const TextSpan& head,
                              std::vector<std::string>& line) {
    line.clear();
    if (at == head.end && head.at_end_of_file) return at;
    at = cells.ReadRecord(at, head, [&](std::string_view cell) {
      if (line.size() == kMaxFields)
        throw Malformed{nullptr,
                        fmt::format("The line has more than the limit of {} fields", kMaxFields)};
      line.emplace_back(cell);
    });
    return CsvCells::SkipEmptyLines(at, head);
  }

  /// A first line with a broken quote is reported as a record, so it is counted without quoting.
  size_t CountCells(const char* at, const TextSpan& head) const {
    std::vector<std::string> line;
    try {
      CsvCells cells(settings_.dialect, settings_.multi_line);
      ReadLine(cells, at, head, line);
    } catch (const Malformed& fault) {
      if (fault.at == nullptr || (fault.at >= head.end - 1 && !head.at_end_of_file)) throw;
      CsvCells cells({settings_.dialect.separator, std::nullopt, std::nullopt}, false);
      ReadLine(cells, at, head, line);
    }
    return line.size();
  }

  bool NameCatalogColumns(const std::vector<std::string>& names) const {
    std::set<int> places = {-1};
    return std::ranges::all_of(names, [&](const std::string& name) {
      return places.insert(FindIgnoringCase(settings_.catalog_columns, Trim(name))).second;
    });
  }

  void NameColumns(const std::vector<std::string>& names) {
    RefuseOtherSeparator(names);
    const std::vector<Field>& catalog = settings_.catalog_columns.children;
    const bool by_name = NameCatalogColumns(names);
    std::set<std::string> seen;
    for (size_t i = 0; i < names.size(); ++i) {
      const std::string name(Trim(names[i]));
      Field field = MakeField(name.empty() ? fmt::format("col{}", i) : name, Kind::kString);
      if (by_name || i < catalog.size()) {
        const Field& column =
            catalog[by_name ? FindIgnoringCase(settings_.catalog_columns, name) : i];
        field = ValueWidth(column.kind) > 0 ? column : MakeField(column.name, Kind::kString);
      }
      if (!IsUtf8(field.name)) throw Malformed{nullptr, std::string(kNotUtf8)};
      if (!seen.insert(field.name).second) {
        throw Malformed{
            nullptr,
            fmt::format("The header names the column {} twice. Rename one, or read the file "
                        "with skipFirst in place of withHeader",
                        Excerpt(field.name))};
      }
      declared_schema.children.push_back(std::move(field));
    }
  }

  /// A spreadsheet saves a title, or the upper row of a two-row header, as mostly empty cells.
  static void RefuseTitle(const std::vector<std::string>& names) {
    const auto unnamed =
        std::ranges::count_if(names, [](const std::string& name) { return Trim(name).empty(); });
    if (unnamed * 2 <= std::ssize(names)) return;
    throw Malformed{nullptr,
                    "Most columns have no name, so this looks like a title. Set the format option "
                    "skip.header.line.count to the number of lines, empty ones apart, up to and "
                    "including the header"};
  }

  /// A header that reads as one column, yet holds a usual separator, would misread every row.
  void RefuseOtherSeparator(const std::vector<std::string>& names) const {
    if (names.size() != 1) return;
    for (const char separator : {',', ';', '\t', '|'}) {
      if (separator == settings_.dialect.separator || names[0].find(separator) == std::string::npos)
        continue;
      throw Malformed{
          nullptr,
          fmt::format("The header {} has one column, but holds {:?}. Set the format option "
                      "separator to that",
                      Excerpt(names[0]), separator)};
    }
  }

  const CsvSettings& settings_;
};

class CsvReadFormat : public TextFormat {
 public:
  explicit CsvReadFormat(CsvSettings settings) : settings_(std::move(settings)) {}

  bool splittable() const override { return !settings_.multi_line; }
  bool StartsRecord(char /*first*/) const override { return true; }
  bool ResumesAt(char /*first*/) const override { return true; }
  size_t ContentSize(std::string_view ending) const override { return SizeWithout(ending, "\r\n"); }
  std::unique_ptr<TextLayout> ReadLayout(const TextSpan& head) const override {
    return std::make_unique<CsvLayout>(settings_, head);
  }

 private:
  CsvSettings settings_;
};

}  // namespace

std::shared_ptr<ReadFormat> MakeCsvReadFormat(const Options& options, const Field& columns) {
  const bool with_header = options.Flag("withHeader");
  const int64_t skipped_lines = options.Integer("skip.header.line.count").value_or(0);
  const int64_t header_lines = std::max<int64_t>(skipped_lines, with_header ? 1 : 0);
  if (options.Integer("skip.footer.line.count").value_or(0) != 0) {
    throw Unsupported("skip.footer.line.count is not supported")
        .Hint("Remove the footers from the files.");
  }
  return std::make_shared<CsvReadFormat>(
      CsvSettings{CsvDialect::From(options), options.Flag("multiLine"), with_header, header_lines,
                  options.Flag("skipFirst") && skipped_lines == 0,
                  options.Text("serialization.null.format"), columns});
}

}  // namespace mastic
