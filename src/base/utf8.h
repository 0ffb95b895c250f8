#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

namespace mastic {

bool IsUtf8(std::string_view text);

/// Converts from or to a character set such as "ISO-8859-1"; what does not convert is replaced.
/// Throws kUnsupported for a name that is not known.
std::string DecodeText(std::string_view bytes, const std::string& charset);
std::string EncodeText(std::string_view text, const std::string& charset);

/// By Unicode's full rules, in no particular language.
std::string UnicodeUpper(std::string_view text);
std::string UnicodeLower(std::string_view text);

void AppendCodePoint(char32_t code, std::string& out);

// The functions below need valid text.

inline bool StartsCharacter(char byte) { return (byte & 0xC0) != 0x80; }

inline bool IsAscii(std::string_view text) {
  unsigned char bits = 0;
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return bits < 0x80;
}

inline int64_t CountCharacters(std::string_view text) {
  return std::ranges::count_if(text, StartsCharacter);
}

/// How many bytes the first `count` characters take, or all if there are fewer.
inline size_t BytesOfCharacters(std::string_view text, int64_t count) {
  size_t at = 0;
  for (; at < text.size(); ++at) {
    if (StartsCharacter(text[at]) && count-- <= 0) break;
  }
  return at;
}

std::u32string CodePoints(std::string_view text);
std::string FromCodePoints(std::u32string_view codes);

/// How many cells of a terminal it takes.
size_t DisplayWidth(std::string_view text);

}  // namespace mastic
