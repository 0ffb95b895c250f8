#include "frame/json_printer.h"

#include <fmt/format.h>

#include <cmath>

#include "base/byte_scan.h"
#include "frame/value_printer.h"

namespace mastic {
namespace {

/// The room that Print may count on: any fixed-width value, with the punctuation around it.
constexpr size_t kRoom = kMaxPrintedBytes + 8;

char* PrintEscape(char c, char* out) {
  *out++ = '\\';
  switch (c) {
    case '"':
    case '\\': *out = c; break;
    case '\b': *out = 'b'; break;
    case '\f': *out = 'f'; break;
    case '\n': *out = 'n'; break;
    case '\r': *out = 'r'; break;
    case '\t': *out = 't'; break;
    default: return fmt::format_to(out, "u{:04X}", static_cast<int>(c));
  }
  return out + 1;
}

/// `text` lies in a Buffer, and `out` has room for six bytes for each of its own.
char* PrintEscaped(std::string_view text, char* out) {
  *out++ = '"';
  while (!text.empty()) {
    const ByteVector bytes = LoadVector(text.data());
    const size_t span = std::min<size_t>(text.size(), 16);
    const size_t plain = std::min<size_t>(FirstSet(kJsonSpecial(bytes)), span);
    std::memcpy(out, &bytes, sizeof(bytes));
    out += plain;
    if (plain < span) out = PrintEscape(text[plain], out);
    text.remove_prefix(plain < span ? plain + 1 : plain);
  }
  *out = '"';
  return out + 1;
}

}  // namespace

struct JsonPrinter::Output {
  Buffer& buffer;
  const char* limit = buffer.data() + buffer.capacity();

  /// Returns `at`, moved if the buffer had to grow to hold `bytes` and kRoom more.
  char* Room(char* at, size_t bytes) {
    if (static_cast<size_t>(limit - at) > bytes + kRoom) [[likely]]
      return at;
    buffer.SetEnd(at);
    at = buffer.Reserve(bytes + kRoom);
    limit = buffer.data() + buffer.capacity();
    return at;
  }
};

JsonPrinter::JsonPrinter(const Column& column, Style style, const JsonRules* rules)
    : column_(&column),
      rules_(rules),
      shown_(rules != nullptr && rules->omit_nulls ? &column.valid : &column.present),
      kind_(column.kind),
      spaced_(style == Style::kSpaced) {
  Buffer name;
  name.Append(column.name);
  key_.Append(spaced_ ? ", " : ",");
  key_.SetEnd(PrintEscaped(name.view(), key_.Reserve(name.size() * 6 + 2)));
  key_.Append(spaced_ ? ": " : ":");
  if (kind_ == Kind::kString) {
    needs_escaping_ =
        column.values.empty() || AnyByte(column.values.data(), column.values.size(), kJsonSpecial);
  }
  children_.reserve(column.children.size());
  for (const Column& child : column.children) children_.emplace_back(child, style, rules);
}

[[gnu::always_inline]] inline char* JsonPrinter::Print(int64_t row, char* at, Output& out) const {
  const Column& column = *column_;
  if (column.IsNull(row)) {
    std::memcpy(at, "null", 5);
    return at + 4;
  }
  switch (kind_) {
    case Kind::kString: {
      const std::string_view text = column.Bytes(row);
      if (needs_escaping_) return PrintEscaped(text, out.Room(at, text.size() * 6));
      at = out.Room(at, text.size());
      *at = '"';
      at = CopyPadded(text, at + 1);
      *at = '"';
      return at + 1;
    }
    case Kind::kInt: return PrintInteger(column.Value<int32_t>(row), at);
    case Kind::kLong: return PrintInteger(column.Value<int64_t>(row), at);
    case Kind::kBoolean: {
      const size_t truth = column.Value<uint8_t>(row);
      std::memcpy(at, &"falsetrue,"[truth * 5], 5);
      return at + 5 - truth;
    }
    case Kind::kDouble: {
      const auto value = column.Value<double>(row);
      return std::isfinite(value) ? PrintDouble(value, at) : PrintRare(row, at, out);
    }
    case Kind::kStruct: return PrintStruct(row, at, out);
    case Kind::kArray:
    case Kind::kMap: return PrintList(row, at, out);
    default: return PrintRare(row, at, out);
  }
}

char* JsonPrinter::PrintRare(int64_t row, char* at, Output& out) const {
  const Column& column = *column_;
  if (kind_ == Kind::kChoice) return Chosen(row).Print(row, at, out);
  if (kind_ == Kind::kBinary || HasTimeRule()) {
    Buffer text;
    AppendText(row, text);
    return PrintEscaped(text.view(), out.Room(at, text.size() * 6));
  }
  // JSON has no numbers for NaN and the infinities.
  if (IsNumber(kind_) && (!IsFloating(kind_) || std::isfinite(column.Floating(row)))) {
    return PrintFixed(column, row, at);
  }
  *at = '"';
  at = PrintFixed(column, row, at + 1);
  *at = '"';
  return at + 1;
}

char* JsonPrinter::PrintStruct(int64_t row, char* at, Output& out) const {
  *at++ = '{';
  size_t comma_bytes = spaced_ ? 2 : 1;
  for (const JsonPrinter& child : children_) {
    if (!child.shown_->Get(row)) continue;
    at = out.Room(at, child.key_.size());
    at = CopyPadded({child.key_.data() + comma_bytes, child.key_.size() - comma_bytes}, at);
    at = child.Print(row, at, out);
    comma_bytes = 0;
  }
  at = out.Room(at, 0);
  *at = '}';
  return at + 1;
}

char* JsonPrinter::PrintList(int64_t row, char* at, Output& out) const {
  const auto put = [&](char mark) {
    *at++ = mark;
    if (spaced_) *at++ = ' ';
  };
  const bool map = kind_ == Kind::kMap;
  const int32_t begin = column_->Offset(row);
  const int32_t end = column_->Offset(row + 1);
  *at++ = map ? '{' : '[';
  for (int32_t element = begin; element < end; ++element) {
    at = out.Room(at, 0);
    if (element > begin) put(',');
    if (map) {
      Buffer key;
      children_.front().AppendText(element, key);
      at = out.Room(PrintEscaped(key.view(), out.Room(at, key.size() * 6)), 0);
      put(':');
    }
    at = children_.back().Print(element, at, out);
  }
  at = out.Room(at, 0);
  *at = map ? '}' : ']';
  return at + 1;
}

const JsonPrinter& JsonPrinter::Chosen(int64_t row) const {
  return children_[&column_->Chosen(row) - column_->children.data()];
}

void JsonPrinter::AppendJson(int64_t row, Buffer& out) const {
  char* at = out.Reserve(kRoom);
  Output output{out};
  out.SetEnd(Print(row, at, output));
}

void JsonPrinter::AppendText(int64_t row, Buffer& out) const {
  if (kind_ == Kind::kString) {
    out.Append(column_->Bytes(row));
  } else if (kind_ == Kind::kBinary) {
    AppendBase64(column_->Bytes(row), out);
  } else if (HasTimeRule()) {
    out.Append(rules_->time_text(*column_, row));
  } else if (kind_ == Kind::kChoice) {
    Chosen(row).AppendText(row, out);
  } else if (IsNested(kind_)) {
    AppendJson(row, out);
  } else {
    out.SetEnd(PrintFixed(*column_, row, out.Reserve(kMaxPrintedBytes)));
  }
}

std::string JsonPrinter::Text(int64_t row) const {
  Buffer text;
  AppendText(row, text);
  return std::string(text.view());
}

}  // namespace mastic
