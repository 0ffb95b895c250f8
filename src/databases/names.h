#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mastic {

/// One part of a dotted name.
struct NamePart {
  std::string text;
  bool quoted = false;
};
/// Double quotes and backticks both quote.
std::vector<NamePart> ParseTableName(std::string_view text);

/// The index of `name` in `names`: exact, else in lower case, else the only one that differs by
/// case; or -1.
int MatchName(const std::vector<std::string>& names, const std::string& name);

/// In double quotes, as the SQL standard has it, or else in `quote`.
std::string QuoteName(std::string_view name, char quote = '"');
/// The names quoted, with commas between them.
std::string QuoteNames(const std::vector<std::string>& names, char quote = '"');

}  // namespace mastic
