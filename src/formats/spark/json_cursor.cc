#include "formats/spark/json_cursor.h"

#include <fmt/format.h>

#include "base/text.h"
#include "formats/spark/spark_values.h"
#include "formats/text/text_format.h"
#include "frame/json_printer.h"
#include "frame/value_printer.h"

namespace mastic {
namespace {

const char* SkipDigits(const char* at) {
  uint64_t unused = 0;
  const char* end = ReadDigits(at, unused);
  if (end == at) FailAt(at, "a digit");
  return end;
}

void AppendQuoted(std::string_view text, std::string& out) {
  Column column = MakeColumn(MakeField("", Kind::kString));
  column.PushBytes(text);
  Buffer quoted;
  JsonPrinter(column).AppendJson(0, quoted);
  out += quoted.view();
}

}  // namespace

void JsonCursor::StartOnCopy(std::string_view text) {
  copy_.Clear();
  copy_.Append(text);
  copy_.Append({"\n\0", 2});
  Start(copy_.data());
}

void JsonCursor::FailDeep() {
  throw Malformed{nullptr,
                  fmt::format("The record nests deeper than the limit of {} levels", kMaxNesting)};
}

void JsonCursor::SkipBlanks() {
  const auto at_end = [&] { return *at_ == '\0' || (*at_ == '\n' && !spans_lines_); };
  while (!at_end()) {
    if (*at_ == ' ' || *at_ == '\n' || *at_ == '\r' || *at_ == '\t') {
      ++at_;
    } else if (allows_comments_ && at_[0] == '/' && at_[1] == '/') {
      while (*at_ != '\n') ++at_;
    } else if (allows_comments_ && at_[0] == '/' && at_[1] == '*') {
      for (at_ += 2; !at_end() && (at_[0] != '*' || at_[1] != '/');) ++at_;
      if (!at_end()) at_ += 2;
    } else {
      return;
    }
  }
}

std::string_view JsonCursor::SingleQuoted() {
  // Respelt with double quotes, it is an ordinary string.
  Buffer respelt;
  for (++at_; *at_ != '\''; ++at_) {
    if (static_cast<unsigned char>(*at_) < ' ') FailAt(at_, "a closing quote");
    const bool is_escaped = *at_ == '\\';
    at_ += is_escaped;
    if (is_escaped ? *at_ != '\'' : *at_ == '"') respelt.Push('\\');
    if (*at_ == '\n') FailAt(at_, "a closing quote");
    respelt.Push(*at_);
  }
  respelt.Append({"\"\n\0", 3});
  scratch_.Clear();
  try {
    UnescapeString(respelt.data(), scratch_);
  } catch (Malformed& fault) {
    fault.at = at_;
    throw;
  }
  ++at_;
  return scratch_.view();
}

JsonCursor::Word JsonCursor::Unquoted() {
  const char* begin = at_;
  const char* digits = at_ + (*at_ == '-' ? 1 : 0);
  if (IsDigit(*digits)) [[likely]] {
    at_ = SkipDigits(digits);
    if (*digits == '0' && at_ - digits > 1) FailAt(begin, "a number without leading zeros");
    const char* whole_end = at_;
    if (*at_ == '.') at_ = SkipDigits(at_ + 1);
    if ((*at_ | 0x20) == 'e') at_ = SkipDigits(at_ + (at_[1] == '-' || at_[1] == '+' ? 2 : 1));
    return {at_ == whole_end ? Word::kInteger : Word::kFraction, {begin, at_}};
  }
  if (TakeKey("true") || TakeKey("false")) return {Word::kBoolean, {begin, at_}};
  if (TakeKey("null")) return {Word::kNull, {begin, at_}};
  if (TakeKey("NaN") || TakeKey("Infinity") || TakeKey("-Infinity") || TakeKey("+Infinity"))
    return {Word::kFraction, {begin, at_}};
  FailAt(at_, "a value");
}

std::string_view JsonCursor::Key() {
  const char* begin = at_;
  while (allows_bare_keys_ &&
         (IsLetter(*at_) || IsDigit(*at_) || *at_ == '_' || *at_ == '$' || (*at_ & 0x80) != 0))
    ++at_;
  if (at_ == begin && !IsQuote(*at_)) FailAt(at_, "a key in quotes");
  const std::string_view key = at_ == begin ? String() : std::string_view(begin, at_);
  if (Peek() != ':') FailAt(at_, "a colon");
  ++at_;
  return key;
}

void JsonCursor::AppendCompact(bool reprints, std::string& out) {
  const char first = Peek();
  if (IsQuote(first)) return AppendQuoted(String(), out);
  if (first != '{' && first != '[') {
    const Word word = Unquoted();
    std::array<char, kMaxPrintedBytes> digits{};
    out += word.type == Word::kFraction && reprints
               ? std::string_view(digits.data(),
                                  PrintDouble(*ParseJavaFloating<double>(word.text), digits.data()))
               : word.text;
    return;
  }
  out += first;
  ForEachItem([&] {
    if (out.back() != first) out += ',';
    if (first == '{') {
      AppendQuoted(Key(), out);
      out += ':';
    }
    AppendCompact(reprints, out);
  });
  out += first == '{' ? '}' : ']';
}

std::string_view JsonCursor::Skip() {
  const char first = Peek();
  const char* begin = at_;
  if (IsQuote(first)) {
    String();
  } else if (first == '{' || first == '[') {
    ForEachItem([&] {
      if (first == '{') Key();
      Skip();
    });
  } else {
    Unquoted();
  }
  return {begin, at_};
}

}  // namespace mastic
