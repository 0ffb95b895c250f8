#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mastic {

inline bool IsDigit(char c) { return static_cast<unsigned char>(c - '0') < 10; }

inline bool IsLetter(char c) { return static_cast<unsigned char>((c | 0x20) - 'a') < 26; }

/// Case rules here are ASCII's, as in Hive's and PostgreSQL's names.
std::string Lower(std::string_view text);
std::string Upper(std::string_view text);
bool EqualsIgnoringCase(std::string_view left, std::string_view right);
std::string_view Trim(std::string_view text);
std::vector<std::string> SplitText(std::string_view text, char separator);
std::string Join(const std::vector<std::string>& parts, std::string_view separator = ", ");
std::string ReplaceAll(std::string_view text, std::string_view old, std::string_view with);
/// Whether `word` is one of `words`, which are separated by blanks.
bool IsAmong(std::string_view word, std::string_view words);

/// The whole of `text` as a decimal integer.
std::optional<int64_t> ParseInteger(std::string_view text);
/// `text` in quotes for a message: cut if long, with control and invalid bytes escaped.
std::string Excerpt(std::string_view text);
/// "1 row", "1,200 rows".
std::string Counted(int64_t count, std::string_view noun);
/// Two upper-case digits for each byte.
std::string ToHex(std::string_view bytes);
/// An odd number of digits starts with half a byte. Nothing if one is not a digit.
std::optional<std::string> FromHex(std::string_view digits);

std::string RandomHex(size_t digits);
/// The variable's value, or "" if it is unset.
std::string Environment(const char* name);

/// A name as Spark and Glue quote it.
std::string InBackticks(std::string_view name);

}  // namespace mastic
