#include "base/utf8.h"

#include <simdjson.h>
#include <unicode/locid.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <array>

#include "base/error.h"
#include "base/text.h"

namespace mastic {
namespace {

icu::LocalUConverterPointer OpenConverter(const std::string& charset) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(charset.c_str(), &status));
  if (U_FAILURE(status) != 0 || charset.empty())
    throw Unsupported("The character set {} is not known", Excerpt(charset));
  return converter;
}

std::string ToUtf8(const icu::UnicodeString& text) {
  std::string out;
  return text.toUTF8String(out);
}

}  // namespace

bool IsUtf8(std::string_view text) { return simdjson::validate_utf8(text); }

std::string DecodeText(std::string_view bytes, const std::string& charset) {
  UErrorCode status = U_ZERO_ERROR;
  return ToUtf8(icu::UnicodeString(bytes.data(), static_cast<int32_t>(bytes.size()),
                                   OpenConverter(charset).getAlias(), status));
}

std::string EncodeText(std::string_view text, const std::string& charset) {
  // Java writes UTF-16 with a mark and the high byte first, and "?" for what a set lacks.
  if (EqualsIgnoringCase(charset, "UTF-16"))
    return text.empty() ? "" : "\xFE\xFF" + EncodeText(text, "UTF-16BE");
  if (EqualsIgnoringCase(charset, "UTF-32")) return EncodeText(text, "UTF-32BE");
  UErrorCode status = U_ZERO_ERROR;
  const auto converter = OpenConverter(charset);
  ucnv_setSubstString(converter.getAlias(), u"?", 1, &status);
  std::string bytes(text.size() * 4 + 8, '\0');
  bytes.resize(icu::UnicodeString::fromUTF8(text).extract(
      bytes.data(), static_cast<int32_t>(bytes.size()), converter.getAlias(), status));
  return bytes;
}

std::string UnicodeUpper(std::string_view text) {
  if (IsAscii(text)) return Upper(text);
  return ToUtf8(icu::UnicodeString::fromUTF8(text).toUpper(icu::Locale::getRoot()));
}

std::string UnicodeLower(std::string_view text) {
  if (IsAscii(text)) return Lower(text);
  return ToUtf8(icu::UnicodeString::fromUTF8(text).toLower(icu::Locale::getRoot()));
}

void AppendCodePoint(char32_t code, std::string& out) {
  if (code > 0x10FFFF || U_IS_SURROGATE(code)) code = 0xFFFD;
  std::array<uint8_t, 4> bytes{};
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, code);
  out.append(bytes.begin(), bytes.begin() + size);
}

std::u32string CodePoints(std::string_view text) {
  std::u32string codes;
  for (size_t at = 0; at < text.size();) {
    UChar32 code = 0;
    U8_NEXT_UNSAFE(text, at, code);
    codes += static_cast<char32_t>(code);
  }
  return codes;
}

std::string FromCodePoints(std::u32string_view codes) {
  std::string text;
  for (const char32_t code : codes) AppendCodePoint(code, text);
  return text;
}

size_t DisplayWidth(std::string_view text) {
  if (IsAscii(text)) return text.size();
  size_t width = 0;
  for (const char32_t code : CodePoints(text)) {
    const int kind = u_getIntPropertyValue(static_cast<UChar32>(code), UCHAR_EAST_ASIAN_WIDTH);
    width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
  }
  return width;
}

}  // namespace mastic
