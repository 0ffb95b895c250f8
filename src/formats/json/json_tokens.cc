#include "formats/json/json_tokens.h"

#include <fmt/format.h>

#include <charconv>

#include "base/text.h"
#include "base/utf8.h"
#include "formats/text/text_format.h"

namespace mastic {
namespace {

uint32_t ReadHex(const char* at) {
  uint32_t code = 0;
  if (std::from_chars(at, at + 4, code, 16).ptr != at + 4) FailAt(at, "four hex digits after \\u");
  return code;
}

/// Appends the character whose \u escape starts at `at`, and returns the end of the escape.
const char* AppendEscaped(const char* at, Buffer& out) {
  uint32_t code = ReadHex(at + 2);
  at += 6;
  if (code >= 0xD800 && code < 0xE000) {
    const uint32_t low = code < 0xDC00 && at[0] == '\\' && at[1] == 'u' ? ReadHex(at + 2) : 0;
    if (low < 0xDC00 || low >= 0xE000) FailAt(at, "the other half of a \\u surrogate pair");
    code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
    at += 6;
  }
  std::string encoded;
  AppendCodePoint(code, encoded);
  out.Append(encoded);
  return at;
}

}  // namespace

void FailAt(const char* at, std::string_view expected) {
  size_t length = 0;
  while (length < 12 && at[length] != '\n' && at[length] != '\r' && at[length] != '\0') ++length;
  const std::string found = length == 0 ? "the end of the line" : Excerpt({at, length});
  throw Malformed{at, fmt::format("The JSON is malformed: expected {}, found {}", expected, found)};
}

const char* UnescapeString(const char* at, Buffer& out) {
  while (true) {
    const char* special = ScanTo(at, kJsonSpecial);
    out.SetEnd(CopyPadded({at, special}, out.Reserve(special - at)));
    if (*special == '"') return special + 1;
    if (*special != '\\') FailAt(special, "the closing quote of a string");
    const size_t letter = std::string_view("\"\\/bfnrt").find(special[1]);
    if (letter != std::string_view::npos) {
      out.Push("\"\\/\b\f\n\r\t"[letter]);
      at = special + 2;
    } else if (special[1] == 'u') {
      at = AppendEscaped(special, out);
    } else {
      FailAt(special, "a known escape");
    }
  }
}

}  // namespace mastic
