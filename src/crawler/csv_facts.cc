// Finds a CSV file's separator, quoting, header and types.

#include <algorithm>
#include <charconv>

#include "base/utf8.h"
#include "crawler/file_facts.h"
#include "formats/csv/csv_cells.h"
#include "formats/text/record_stream.h"

namespace mastic {
namespace {

using Row = std::vector<std::string>;

/// The most lines that a title and a header may have together.
constexpr size_t kTopLines = 6;

/// A cell is a number only if nothing is lost by that: not a leading zero, a plus or a digit.
uint8_t MarkOf(std::string_view cell) {
  if (cell.empty()) return kEmptyCell;
  const size_t sign = cell[0] == '-' ? 1 : 0;
  if (cell.size() == sign || !(IsDigit(cell[sign]) || cell[sign] == '.' || cell[0] == '+')) {
    if (cell == "\\N") return kNullCell;
    return EqualsIgnoringCase(cell, "true") || EqualsIgnoringCase(cell, "false") ? kBooleanCell
                                                                                 : kTextCell;
  }
  const std::string_view number = cell.substr(sign);
  const char* end = cell.data() + cell.size();
  if (number.size() > 1 && number[0] == '0' && IsDigit(number[1])) return kCodeCell;
  const size_t digits = std::ranges::count_if(number, IsDigit);
  if (int64_t value = 0; digits == number.size()) {
    if (digits <= 15) return kIntegerCell;
    return std::from_chars(cell.data(), end, value).ec == std::errc() ? kWideCell : kCodeCell;
  }
  double value = 0;
  const auto [stop, failure] = std::from_chars(cell.data(), end, value);
  if (stop != end || failure != std::errc())
    return digits * 2 >= number.size() ? kCodeCell : kTextCell;
  const std::string_view mantissa = number.substr(0, number.find_first_of("eE"));
  const size_t first = std::min(mantissa.find_first_not_of("0."), mantissa.size());
  return std::ranges::count_if(mantissa.substr(first), IsDigit) <= 17 ? kRealCell : kCodeCell;
}

bool LooksLikeName(const std::string& cell) {
  return MarkOf(Trim(cell)) == kTextCell && cell.size() < 150;
}

bool MayBeHeader(const Row& row) {
  const auto empty =
      std::ranges::count_if(row, [](const auto& cell) { return Trim(cell).empty(); });
  return empty * 2 <= std::ssize(row) &&
         std::ranges::count_if(row, LooksLikeName) + empty == std::ssize(row);
}

/// The separator that cuts most of the first lines into the same number of cells.
std::optional<char> SeparatorOf(const TextWindow& window) {
  std::optional<char> best;
  size_t most_lines = 0;
  const TextSpan text = {window.begin(), window.end(), window.end(), true};
  // Of two that fit alike, the one that is rarer inside values wins.
  for (const char separator : {'\x01', '\t', '|', ';', ','}) {
    if (window.view().find(separator) == std::string_view::npos) continue;
    for (const std::optional<char> quote : {std::optional('"'), std::optional<char>()}) {
      CsvCells cells({separator, quote, std::nullopt}, /*multi_line=*/true);
      std::map<size_t, size_t> lines_by_cells = {{1, 0}};
      bool quotes_fit = true;
      try {
        const char* at = CsvCells::SkipEmptyLines(text.begin, text);
        for (int line = 0; line < 20 && at < text.end; ++line) {
          size_t count = 0;
          at = CsvCells::SkipEmptyLines(cells.ReadRecord(at, text, [&](auto) { ++count; }), text);
          ++lines_by_cells[count];
        }
      } catch (const Malformed& fault) {
        quotes_fit = NeedsMoreText(fault, window) && lines_by_cells.size() > 1;
      }
      for (const auto& [count, lines] : lines_by_cells) {
        if (count < 2 || lines < lines_by_cells[1] || lines <= most_lines) continue;
        most_lines = lines;
        best = separator;
      }
      if (quotes_fit) break;
    }
  }
  return best;
}

/// One reading of a whole file in one dialect. Faults throw kBadInput.
class CsvReading {
 public:
  CsvReading(const CsvDialect& dialect, TextWindow& window) : cells_(dialect, true) {
    while (true) {
      const char* rest = ReadRecords(window);
      const std::string_view read(window.begin(), rest);
      if (!IsUtf8(read)) throw BadInput("{}", kNotUtf8);
      has_backslash |= read.find('\\') != std::string_view::npos;
      if (window.at_end_of_file()) break;
      window.Advance(rest);
      if (window.view().size() > kMaxRecordBytes)
        throw BadInput("Record {} is longer than the limit of 128 MB", records + 1);
      window.Fill(std::max<size_t>(256 << 10, window.view().size() * 2));
    }
  }

  /// The first records, which `marks` leave out.
  std::vector<Row> top;
  std::vector<uint8_t> marks;
  int64_t records = 0;
  bool has_quotes = false;
  bool has_line_breaks = false;
  bool has_backslash = false;

 private:
  /// Returns where the first record that is not whole starts.
  const char* ReadRecords(const TextWindow& window) {
    const TextSpan text = {window.begin(), window.end(), window.end(), window.at_end_of_file()};
    const char* at = CsvCells::SkipEmptyLines(text.begin, text);
    try {
      while (at < text.end) at = CsvCells::SkipEmptyLines(ReadRecord(at, text), text);
    } catch (const Malformed& fault) {
      if (!NeedsMoreText(fault, window)) throw BadInput("Record {}: {}", records + 1, fault.cause);
    }
    return std::min(at, text.end);
  }

  const char* ReadRecord(const char* start, const TextSpan& text) {
    const bool keeps_text = top.size() < kTopLines;
    Row row;
    row_marks_.clear();
    const char* end = cells_.ReadRecord(start, text, [&](std::string_view cell) {
      if (cell.data() < start || cell.data() > text.end) {
        has_quotes = true;
        has_line_breaks |= cell.find('\n') != std::string_view::npos;
      }
      const size_t column = row_marks_.size();
      if (column == kMostColumns) throw BadInput("A line has more than {} fields", kMostColumns);
      const bool is_settled = column < marks.size() && (marks[column] & kCodeCell) != 0;
      row_marks_.push_back(is_settled ? 0 : MarkOf(cell));
      if (keeps_text) row.emplace_back(cell);
    });
    // The reader passes over lines of blanks too.
    if (row_marks_.size() == 1 && Trim({start, end}).empty()) return end;
    ++records;
    if (keeps_text) {
      top.push_back(std::move(row));
      if (top.size() == kTopLines) marks.resize(row_marks_.size());
      return end;
    }
    if (row_marks_.size() != marks.size())
      throw BadInput("Record {} has {} fields, and those before it have {}", records,
                     row_marks_.size(), marks.size());
    for (size_t i = 0; i < marks.size(); ++i) marks[i] |= row_marks_[i];
    return end;
  }

  static constexpr size_t kMostColumns = 20'000;

  CsvCells cells_;
  std::vector<uint8_t> row_marks_;
};

/// The marks of the records from the `first` on; nothing if they differ in length.
std::optional<std::vector<uint8_t>> MarksFrom(const CsvReading& reading, size_t first) {
  std::vector<uint8_t> marks = reading.marks;
  marks.resize(reading.top.back().size());
  for (const Row& row : std::span(reading.top).subspan(first)) {
    if (row.size() != marks.size()) return std::nullopt;
    for (size_t i = 0; i < row.size(); ++i) marks[i] |= MarkOf(row[i]);
  }
  return marks;
}

bool DiffersFromRows(const Row& header, const std::vector<uint8_t>& marks) {
  for (size_t i = 0; i < marks.size(); ++i) {
    if (LooksLikeName(header[i]) && (marks[i] & ~(kTextCell | kEmptyCell | kNullCell)) != 0)
      return true;
  }
  return false;
}

/// A spreadsheet saves a title, or the upper row of a two-row header, as mostly empty cells.
bool IsTitle(const Row& row, size_t columns) {
  const size_t filled =
      std::ranges::count_if(row, [](const auto& cell) { return !Trim(cell).empty(); });
  return row.size() == columns ? filled * 2 < columns : filled <= 1;
}

/// Finds the header, below any title, and the marks of the rows.
ExaminedFile Interpret(const CsvReading& reading, const FormatHints& hints) {
  const std::vector<Row>& top = reading.top;
  ExaminedFile file{{"csv"}, reading.records};
  FileFacts& facts = file.facts;
  const size_t columns = top.back().size();
  size_t line = 0;
  while (line + 1 < top.size() && IsTitle(top[line], columns)) ++line;
  const auto below = MarksFrom(reading, line + 1);
  const bool fits = below && top[line].size() == columns;
  const bool may_be = fits && hints.has_header != false && MayBeHeader(top[line]);
  const bool is_sure =
      (fits && hints.has_header == true) || (may_be && DiffersFromRows(top[line], *below));
  const auto all = MarksFrom(reading, 0);
  if (is_sure || (may_be && (line == 0 || !all))) {
    facts.marks = *below;
    facts.header_in_doubt = !is_sure && all;
    facts.settings["skip.header.line.count"] = std::to_string(line + 1);
    file.rows -= static_cast<int64_t>(line) + 1;
    for (const std::string& name : top[line])
      facts.schema.children.push_back(MakeField(std::string(Trim(name)), Kind::kString));
    return file;
  }
  if (!all) throw BadInput("Its first lines have different numbers of fields");
  facts.marks = *all;
  return file;
}

/// Moves past a byte-order mark and Excel's line such as "sep=;", and gives what that names.
std::optional<char> SkipOpening(TextWindow& window) {
  if (window.view().starts_with("\xEF\xBB\xBF")) window.Advance(window.begin() + 3);
  const std::string_view head = window.view();
  if (head.size() < 6 || !head.starts_with("sep=") || !CsvCells::IsLineEnd(head[5]))
    return std::nullopt;
  window.Advance(window.begin() + 5);
  return head[4];
}

ExaminedFile ReadAs(const CsvDialect& dialect, TextWindow& window, const FormatHints& hints) {
  const CsvReading reading(dialect, window);
  if (reading.top.empty()) return {.rows = 0};
  ExaminedFile file = Interpret(reading, hints);
  auto& settings = file.facts.settings;
  settings["delimiter"] = dialect.separator;
  if (reading.has_quotes || !dialect.quote)
    settings["quoteChar"] = dialect.quote ? std::string(1, *dialect.quote) : "-1";
  if (dialect.escape) settings["escapeChar"] = *dialect.escape;
  if (reading.has_line_breaks) settings["multiLine"] = "true";
  file.facts.has_backslash = reading.has_backslash;
  return file;
}

}  // namespace

ExaminedFile ExamineCsv(Store& store, const ObjectInfo& object, TextWindow& window,
                        const FormatHints& hints) {
  RefuseOtherEncodings(window.view(), object.uri);
  window.Fill(TextWindow::kGlanceBytes);
  Options said;
  if (!hints.separator.empty()) said.Set("separator", hints.separator);
  if (!hints.quote.empty()) said.Set("quoteChar", hints.quote);
  CsvDialect dialect = CsvDialect::From(said);
  std::optional<char> separator = SkipOpening(window);
  if (!separator) separator = hints.separator.empty() ? SeparatorOf(window) : dialect.separator;
  if (!separator && !IsAmong(ExtensionOf(object.uri), "csv tsv") &&
      !ExtensionOf(object.uri).empty())
    throw BadInput("It is in none of the formats that Mastic reads").At(object.uri);
  dialect.separator = separator.value_or(',');
  try {
    return ReadAs(dialect, window, hints);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kBadInput) throw;
    // Spark puts a backslash before a quote, and some exports take quotes as ordinary characters.
    for (const CsvDialect other : {CsvDialect{dialect.separator, dialect.quote, '\\'},
                                   CsvDialect{dialect.separator, std::nullopt, std::nullopt}}) {
      try {
        TextWindow again(store, object, {0, kNoEnd});
        SkipOpening(again);
        return ReadAs(other, again, hints);
      } catch (const Error& later) {
        if (later.kind() != ErrorKind::kBadInput) throw;
      }
    }
    throw error.has_place() ? error : error.At(object.uri);
  }
}

}  // namespace mastic
