#pragma once

#include <string>
#include <vector>

#include "expr/syntax.h"

namespace mastic {

/// The most bytes that one SQL text may have.
inline constexpr size_t kMaxSqlBytes = size_t{16} << 20;

struct Token {
  enum Type { kEnd, kWord, kQuotedName, kString, kBinary, kNumber, kSymbol };

  Type type = kEnd;
  /// Without quotes or escapes.
  std::string text;
  /// A word in lower case, or a symbol; else empty.
  std::string key;
  size_t offset = 0;
};

/// The tokens of the text, ending with kEnd. Spark and Hive's DDL put strings in either kind of
/// quote, with backslash escapes; Athena's queries put names in double quotes.
/// Which rules hold is told by the statement's first words.
std::vector<Token> Tokenize(const std::shared_ptr<const std::string>& text, Dialect dialect);

}  // namespace mastic
