#pragma once

#include <string_view>

#include "base/buffer.h"
#include "base/byte_scan.h"
#include "base/text.h"
#include "frame/plain_numbers.h"

namespace mastic {

// The scalar tokens of JSON, read from a TextWindow. Faults throw Malformed.

[[noreturn]] void FailAt(const char* at, std::string_view expected);

/// Appends the rest of a string, from `at` to its closing quote, and returns what follows that.
const char* UnescapeString(const char* at, Buffer& out);

/// Reads the string that starts after the quote at `at`, and moves `at` past it.
/// The text lies in the window or, if it has escapes, in `scratch`.
inline std::string_view ReadString(const char*& at, Buffer& scratch) {
  const char* begin = at + 1;
  const char* special = ScanTo(begin, kJsonSpecial);
  if (*special == '"') [[likely]] {
    at = special + 1;
    return {begin, special};
  }
  scratch.Clear();
  at = UnescapeString(begin, scratch);
  return scratch.view();
}

}  // namespace mastic
