#include <algorithm>

#include "base/error.h"
#include "base/packing.h"
#include "base/text.h"
#include "base/utf8.h"
#include "formats/csv/csv_cells.h"
#include "formats/json/json_parser.h"
#include "frame/glue_schema.h"
#include "transforms/conversion.h"
#include "transforms/fields.h"
#include "transforms/transform.h"

namespace mastic {
namespace {

/// Texts one after another, as a parser needs them.
struct Texts {
  Buffer bytes;
  /// Where each starts, and where the last one ends.
  std::vector<size_t> starts = {0};
  std::vector<int32_t> rows;

  void Add(int32_t row, std::string_view text, std::string_view ending) {
    bytes.Append(text);
    bytes.Append(ending);
    starts.push_back(bytes.size());
    rows.push_back(row);
  }
  TextSpan Span(size_t first, size_t end) const {
    return {bytes.data() + starts[first], bytes.data() + starts[end], bytes.data() + starts.back(),
            true};
  }
};

/// The records that were parsed, in parts, and the row that each came from.
struct Parsed {
  std::vector<Column> parts;
  std::vector<int32_t> rows;
  BadRows bad_rows;
};

struct CsvText {
  CsvDialect dialect;
  bool with_header = false;
  bool skips_first = false;
};

/// No JSON goes on with "]{", so a text that is not closed cannot take in the next.
constexpr std::string_view kJsonEnding = "\n]";

void ParseJson(const Texts& texts, Parsed& parsed) {
  const Projection everything;
  size_t end = texts.rows.size();
  for (size_t first = 0; first < texts.rows.size();) {
    if (parsed.bad_rows.contains(texts.rows[first])) {
      ++first;
      end = texts.rows.size();
      continue;
    }
    const auto parser = MakeJsonParser({.in_array = true, .multi_line = true}, everything);
    std::vector<const char*> starts;
    const auto text_at = [&](const char* at) -> size_t {
      return std::ranges::upper_bound(texts.starts, at - texts.bytes.data()) -
             texts.starts.begin() - 1;
    };
    try {
      const char* next = parser->Parse(texts.Span(first, end), starts);
      if (next < texts.Span(first, end).stop && next != texts.Span(text_at(next), end).begin)
        starts.push_back(next);
      for (size_t i = 1; i < starts.size(); ++i) {
        if (text_at(starts[i]) != text_at(starts[i - 1])) continue;
        starts.resize(i);
        throw Malformed{nullptr, "Something follows the JSON object"};
      }
    } catch (const Malformed& fault) {
      // The parser is spent, so the texts before this one are parsed again.
      end = text_at(starts.back());
      parsed.bad_rows[texts.rows[end]] = fault.cause;
      continue;
    }
    parsed.parts.push_back(parser->Finish(std::ssize(starts)));
    for (size_t i = 0; i < starts.size(); ++i) parsed.rows.push_back(texts.rows[first++]);
  }
}

/// Takes the lines before the record from `text`, and returns the names that they give.
std::vector<std::string> TakeHeader(const CsvText& form, CsvCells& cells, TextSpan& text) {
  std::vector<std::string> names;
  for (int line = 0; line < int{form.with_header} + int{form.skips_first}; ++line) {
    const char* end = cells.ReadRecord(text.begin, text, [&](std::string_view cell) {
      if (line == 0 && form.with_header) names.emplace_back(Trim(cell));
    });
    text.begin = CsvCells::SkipEmptyLines(end, text);
    if (text.begin >= text.stop) throw Malformed{end, "The text has no line after its header"};
  }
  return names;
}

void ParseCsv(const Texts& texts, const CsvText& form, const Field& schema, Parsed& parsed) {
  CsvCells cells(form.dialect, /*multi_line=*/false);
  Column& records = parsed.parts.emplace_back(MakeColumn(MakeSchema()));
  for (size_t i = 0; i < texts.rows.size(); ++i) {
    size_t place = 0;
    const size_t columns = records.children.size();
    TextSpan text = texts.Span(i, i + 1);
    try {
      const std::vector<std::string> header = TakeHeader(form, cells, text);
      const char* end = cells.ReadRecord(text.begin, text, [&](std::string_view cell) {
        Column* column = place < records.children.size() ? &records.children[place] : nullptr;
        if (column == nullptr || form.with_header) {
          const std::string name = place < header.size()            ? header[place]
                                   : place < schema.children.size() ? schema.children[place].name
                                                                    : fmt::format("col{}", place);
          column = FindChild(records, name);
          if (column == nullptr) {
            column = &records.children.emplace_back(
                MakeColumn(MakeField(name, Kind::kString), records.length));
            column->present.ClearRange(0, records.length);
          }
        }
        if (column->length > records.length || place++ == kMaxFields)
          throw Malformed{nullptr, "The text names a cell twice, or has too many"};
        column->PushBytes(cell);
      });
      if (CsvCells::SkipEmptyLines(end, text) < text.stop)
        throw Malformed{end, "The text has more than one line"};
      if (!schema.children.empty() && place > schema.children.size())
        throw Malformed{end, "The text has more cells than withSchema has fields"};
    } catch (const Malformed& fault) {
      parsed.bad_rows[texts.rows[i]] = fault.cause;
      records.children.resize(columns);
      records.Truncate(records.length);
      continue;
    }
    for (Column& column : records.children) {
      if (column.length > records.length) continue;
      column.PushNulls(1);
      column.present.Clear(records.length);
    }
    ++records.length;
    parsed.rows.push_back(texts.rows[i]);
  }
}

class Unbox : public Transform {
 public:
  Unbox(const std::string& path, const std::string& format, const Options& options)
      : label_(path), path_(ParseNestedPath(path)) {
    if (EqualsIgnoringCase(format, "csv")) {
      csv_ = {CsvDialect::From(options), options.Flag("withHeader"), options.Flag("skipFirst")};
    } else if (!EqualsIgnoringCase(format, "json")) {
      throw Unsupported("Unbox does not support the format {}", Excerpt(format))
          .Hint("The formats are json and csv.");
    }
    if (options.Has("withSchema")) schema_ = ParseGlueSchema(options.Text("withSchema"));
  }

  Projection Needs(const Projection& later) const override { return WholeFields(later, {path_}); }
  bool follows_values() const override { return true; }

  void Apply(Batch& batch, TaskLog& log) const override {
    RemarkOnCase(batch.records, {path_}, log.tally);
    const Column input = log.keep_bad_record ? batch.records : Column();
    BadRows bad_rows;
    ForEachField(batch.records, path_, [&](Column& parent, size_t place) {
      RequireOnePerRecord(batch.records, parent, "Unbox", label_);
      Column& field = parent.children[place];
      std::vector<Column> values;
      Bitmap present = field.present;
      const std::string name = field.name;
      if (field.kind == Kind::kChoice) {
        values = std::move(field.children);
      } else {
        values.push_back(std::move(field));
      }
      for (Column& value : values) {
        if (IsBytes(value.kind)) value = Parse(value, log.tally, bad_rows);
      }
      field = Overlay(std::move(values));
      field.name = name;
      field.present = std::move(present);
    });
    RejectRows(bad_rows, input, batch, log);
  }

 private:
  Column Parse(const Column& column, Tally& tally, BadRows& bad_rows) const {
    Texts texts;
    Parsed parsed;
    column.valid.ForEachSet(column.length, [&](int64_t row) {
      const std::string_view text = csv_ ? column.Bytes(row) : Trim(column.Bytes(row));
      if (text.empty() || (!csv_ && text == "null")) return;
      if (!IsUtf8(text) || (!csv_ && (text.front() != '{' || text.back() != '}'))) {
        parsed.bad_rows[row] =
            IsUtf8(text) ? "The text is not a JSON object" : "The text is not UTF-8";
      } else {
        texts.Add(static_cast<int32_t>(row), text, csv_ ? "\n" : kJsonEnding);
      }
    });
    texts.bytes.Append(std::string_view("\n\0", 2));
    csv_ ? ParseCsv(texts, *csv_, schema_.value_or(MakeSchema()), parsed)
         : ParseJson(texts, parsed);
    for (const auto& [row, cause] : parsed.bad_rows)
      bad_rows[row] = fmt::format("Unbox, field {}: {}", label_, cause);
    if (parsed.rows.empty()) parsed.parts = {MakeColumn(MakeField("", Kind::kNull))};
    MergeTypes(parsed.parts, "");
    std::vector<int32_t> picks(column.length, -1);
    for (int32_t i = 0; i < std::ssize(parsed.rows); ++i) picks[parsed.rows[i]] = i;
    Column records = Concatenate(std::move(parsed.parts));
    if (records.length < column.length) records = TakeOrNull(records, std::move(picks));
    if (!schema_) return records;
    CastLosses losses;
    records = Cast(std::move(records), *schema_, losses);
    ReportLosses(losses, "Unbox", label_, *schema_, tally, bad_rows);
    return records;
  }

  std::string label_;
  FieldPath path_;
  /// Unset for JSON.
  std::optional<CsvText> csv_;
  std::optional<Field> schema_;
};

}  // namespace

TransformPtr MakeUnbox(const std::string& path, const std::string& format, const Options& options) {
  return WithRecipe(std::make_shared<Unbox>(path, format, options), "Unbox", path, format, options);
}

}  // namespace mastic
