#include "formats/spark/spark_csv.h"

#include "base/error.h"
#include "base/utf8.h"
#include "frame/scalar_cast.h"

namespace mastic {
namespace {

bool IsLineEnd(char c) { return c == '\n' || c == '\r'; }
bool IsBlank(char c) { return static_cast<unsigned char>(c) <= ' ' && !IsLineEnd(c); }

char CharacterOption(const Options& options, std::string_view name, std::string_view otherwise) {
  const std::string text = options.Text(name, otherwise);
  if (text.size() > 1)
    throw BadInput("The option {} must be one ASCII character, not {}", name, Excerpt(text));
  return text.empty() || text[0] == '\0' ? '\n' : text[0];
}

std::string SeparatorOption(const Options& options) {
  std::string text = options.Text("sep", options.Text("delimiter", ","));
  for (const auto& [spelling, meaning] :
       {std::pair("\\t", "\t"), {"\\u0001", "\x01"}, {"\\\\", "\\"}})
    text = ReplaceAll(text, spelling, meaning);
  if (text.empty() || text.size() > 16 || text.find_first_of("\r\n") != std::string::npos)
    throw BadInput("{} cannot be the separator", Excerpt(text));
  return text;
}

std::string CharsetOption(const Options& options) {
  std::string name = options.Text("encoding", options.Text("charset", "UTF-8"));
  if (IsAmong(Lower(name), "utf-8 utf8")) return "";
  if (EncodeText("a,\n", name) != "a,\n")
    throw Unsupported("The encoding {} is not supported", name).Hint("Save the file as UTF-8.");
  return name;
}

template <typename T>
bool PushFloating(const SparkCsvSettings& settings, std::string_view cell, Column& to) {
  std::optional<T> value = ParseJavaFloating<T>(cell);
  if (!value && cell == settings.nan_text) value = std::numeric_limits<T>::quiet_NaN();
  if (!value && cell == settings.infinity_text) value = std::numeric_limits<T>::infinity();
  if (!value && cell == settings.minus_infinity_text) value = -std::numeric_limits<T>::infinity();
  if (value) to.Push(*value);
  return value.has_value();
}

bool IsBooleanText(std::string_view cell) {
  return EqualsIgnoringCase(cell, "true") || EqualsIgnoringCase(cell, "false");
}

void AppendQuoted(const SparkCsvSettings& settings, std::string_view cell, Buffer& out) {
  out.Push(settings.quote);
  for (const char c : cell) {
    if (settings.escape != '\n' && (c == settings.quote || c == settings.escape))
      out.Push(settings.escape);
    out.Push(c);
  }
  out.Push(settings.quote);
}

}  // namespace

SparkCsvSettings::SparkCsvSettings(const Options& options, bool writing)
    : separator(SeparatorOption(options)),
      quote(CharacterOption(options, "quote", "\"")),
      escape(CharacterOption(options, "escape", "\\")),
      comment(CharacterOption(options, "comment", "")),
      header(options.Flag("header")),
      multi_line(options.Flag("multiLine")),
      trims_start(options.Flag("ignoreLeadingWhiteSpace", writing)),
      trims_end(options.Flag("ignoreTrailingWhiteSpace", writing)),
      prefers_date(options.Flag("preferDate", true)),
      null_text(options.Text("nullValue")),
      empty_text(options.Text("emptyValue", writing ? "\"\"" : "")),
      nan_text(options.Text("nanValue", "NaN")),
      infinity_text(options.Text("positiveInf", "Inf")),
      minus_infinity_text(options.Text("negativeInf", "-Inf")),
      charset(CharsetOption(options)),
      times(options),
      rule(options) {
  options.Refuse({"charToEscapeQuoteEscaping", "locale"}, "Remove it from the script.");
  if (!options.Flag("escapeQuotes", true) || !options.Flag("enforceSchema", true) ||
      !EqualsIgnoringCase(options.Text("unescapedQuoteHandling", "STOP_AT_DELIMITER"),
                          "STOP_AT_DELIMITER"))
    throw Unsupported(
        "The options escapeQuotes, enforceSchema and unescapedQuoteHandling are supported only "
        "with their defaults");
}

bool SparkCsvSettings::Push(std::string_view cell, Column& to) const {
  if (cell.empty() || cell == null_text) {
    to.PushNulls(1);
    return true;
  }
  switch (to.kind) {
    case Kind::kString:
    case Kind::kBinary: to.PushBytes(cell); return true;
    case Kind::kDouble: return PushFloating<double>(*this, cell, to);
    case Kind::kFloat: return PushFloating<float>(*this, cell, to);
    case Kind::kBoolean: return IsBooleanText(cell) && PushIfInRange(cell.size() == 4 ? 1 : 0, to);
    case Kind::kDecimal:
      return PushFromText(ReplaceAll(cell, ",", ""), to) == CastOutcome::kConverted;
    case Kind::kDate:
    case Kind::kTimestamp:
    case Kind::kTimestampNtz: return times.Push(cell, to);
    default: {
      const auto value = ParseJavaInteger(cell);
      return value && IsInteger(to.kind) && PushIfInRange(*value, to);
    }
  }
}

void SparkCsvSettings::Widen(std::string_view cell, Field& type) const {
  if (type.kind == Kind::kString || cell.empty() || cell == null_text) return;
  Field found = MakeField("", Kind::kString);
  if (const auto whole = type.kind == Kind::kDouble ? std::nullopt : ParseJavaInteger(cell)) {
    found.kind = *whole == static_cast<int32_t>(*whole) && type.kind != Kind::kLong ? Kind::kInt
                                                                                    : Kind::kLong;
  } else if (ParseJavaFloating<double>(cell) || cell == nan_text || cell == infinity_text ||
             cell == minus_infinity_text) {
    const bool is_whole = type.kind != Kind::kDouble &&
                          cell.find_first_not_of("+-0123456789") == std::string_view::npos;
    found = is_whole ? TypeOfHugeInteger(cell) : MakeField("", Kind::kDouble);
  } else if (prefers_date && times.Resembles(cell, Kind::kDate)) {
    found.kind = Kind::kDate;
  } else if (times.Resembles(cell, Kind::kTimestamp)) {
    found.kind = Kind::kTimestamp;
  } else if (IsBooleanText(cell)) {
    found.kind = Kind::kBoolean;
  }
  if (found.kind != type.kind || found.kind == Kind::kDecimal)
    type = WiderInferredType(std::move(type), found);
}

const char* SparkCsvCells::NextRecord(const char* at, const TextSpan& text) const {
  while (at < text.end) {
    const char* end = at;
    while (IsBlank(*end) && *end != settings_.separator[0]) ++end;
    if (*at == settings_.comment) end = ScanTo(at, [](ByteVector bytes) { return bytes == '\n'; });
    if (!IsLineEnd(*end) || (end >= text.end && !text.at_end_of_file)) break;
    at = end + 1;
  }
  return std::min(at, text.end);
}

bool SparkCsvCells::EndsCell(const char* at) const {
  return IsLineEnd(*at) || std::string_view(at, settings_.separator.size()) == settings_.separator;
}

const char* SparkCsvCells::EndOfPlainCell(const char* at) const {
  for (at = ScanToSeparator(at); !EndsCell(at);) at = ScanToSeparator(at + 1);
  return at;
}

std::string_view SparkCsvCells::ReadCell(const char*& at, const TextSpan& text) {
  while (settings_.trims_start && IsBlank(*at) && !EndsCell(at)) ++at;
  if (*at == settings_.quote && *at != '\n') return ReadQuoted(at, text);
  std::string_view cell(at, EndOfPlainCell(at));
  at += cell.size();
  while (settings_.trims_end && !cell.empty() && IsBlank(cell.back())) cell.remove_suffix(1);
  return cell;
}

std::string_view SparkCsvCells::ReadQuoted(const char*& at, const TextSpan& text) {
  const char quote = settings_.quote;
  const char escape = settings_.escape;
  scratch_.clear();
  for (++at;;) {
    const char* special = ScanTo(at, [&](ByteVector bytes) {
      return (bytes == static_cast<unsigned char>(quote)) |
             (bytes == static_cast<unsigned char>(escape)) | (bytes == '\n') | (bytes == '\r');
    });
    scratch_.append(at, special);
    at = special;
    if (IsLineEnd(*at)) {
      if (!settings_.multi_line || at >= text.end) return scratch_;
      scratch_ += *at++;
    } else if (*at == escape && (at[1] == quote || at[1] == escape)) {
      scratch_ += at[1];
      at += 2;
    } else if (*at != quote) {
      scratch_ += *at++;
    } else {
      break;
    }
  }
  const char* end = at + 1;
  while (IsBlank(*end) && !EndsCell(end)) ++end;
  if (EndsCell(end)) {
    at = end;
    return scratch_.empty() ? settings_.empty_text : scratch_;
  }
  met_stray_quote = true;
  end = EndOfPlainCell(end);
  scratch_.insert(scratch_.begin(), quote);
  scratch_.append(std::exchange(at, end), end);
  return scratch_;
}

void AppendSparkCsv(const SparkCsvSettings& settings, bool quotes_all, const Column& records,
                    const std::vector<JsonPrinter>& printers, int64_t row, Buffer& out) {
  for (size_t i = 0; i < printers.size(); ++i) {
    if (i > 0) out.Append(settings.separator);
    const size_t start = out.size();
    const bool is_null = records.children[i].IsNull(row);
    is_null ? out.Append(settings.null_text) : printers[i].AppendText(row, out);
    if (!quotes_all && (is_null || ValueWidth(records.children[i].kind) > 0) &&
        settings.separator == "," && records.children[i].kind < Kind::kDate)
      continue;
    std::string_view cell = out.view().substr(start);
    const size_t whole_size = cell.size();
    while (settings.trims_start && !cell.empty() && static_cast<unsigned char>(cell.front()) <= ' ')
      cell.remove_prefix(1);
    while (settings.trims_end && !cell.empty() && static_cast<unsigned char>(cell.back()) <= ' ')
      cell.remove_suffix(1);
    const bool has_special = AnyByte(cell.data(), cell.size(), [&](ByteVector bytes) {
      return (bytes == static_cast<unsigned char>(settings.separator[0])) |
             (bytes == static_cast<unsigned char>(settings.quote)) | (bytes == '\n') |
             (bytes == '\r');
    });
    const bool needs_quotes =
        settings.quote != '\n' &&
        (quotes_all || has_special || (i == 0 && cell.starts_with(settings.comment)));
    if (!needs_quotes && cell.size() == whole_size && (is_null || !cell.empty())) continue;
    const std::string text(cell);
    out.Resize(start);
    if (needs_quotes) {
      AppendQuoted(settings, text, out);
    } else {
      out.Append(text.empty() ? settings.empty_text : text);
    }
  }
}

}  // namespace mastic
