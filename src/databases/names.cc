#include "databases/names.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace mastic {

std::vector<NamePart> ParseTableName(std::string_view text) {
  std::vector<NamePart> parts(1);
  char open_quote = 0;
  text = Trim(text);
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool is_doubled = c == open_quote && text.substr(i + 1).starts_with(c);
    if (open_quote == 0 ? c == '"' || c == '`' : c == open_quote && !is_doubled) {
      open_quote = open_quote == 0 ? c : '\0';
      parts.back().quoted = true;
    } else if (c == '.' && open_quote == 0) {
      parts.emplace_back();
    } else {
      parts.back().text += c;
      i += is_doubled ? 1 : 0;
    }
  }
  if (open_quote != 0 || parts.size() > 3 ||
      std::ranges::any_of(parts, &std::string::empty, &NamePart::text)) {
    throw BadInput("{} is not the name of a table", Excerpt(text))
        .Hint("Set the option dbtable to table or schema.table.");
  }
  return parts;
}

int MatchName(const std::vector<std::string>& names, const std::string& name) {
  for (const std::string& spelling : {name, Lower(name)}) {
    if (const auto found = std::ranges::find(names, spelling); found != names.end())
      return static_cast<int>(found - names.begin());
  }
  const auto alike = [&](const std::string& other) { return EqualsIgnoringCase(other, name); };
  if (std::ranges::count_if(names, alike) != 1) return -1;
  return static_cast<int>(std::ranges::find_if(names, alike) - names.begin());
}

std::string QuoteName(std::string_view name, char quote) {
  if (name.empty() || name.find('\0') != std::string_view::npos)
    throw BadInput("A database cannot hold the name {}", Excerpt(name));
  return quote + ReplaceAll(name, std::string(1, quote), std::string(2, quote)) + quote;
}

std::string QuoteNames(const std::vector<std::string>& names, char quote) {
  std::vector<std::string> quoted;
  quoted.reserve(names.size());
  for (const std::string& name : names) quoted.push_back(QuoteName(name, quote));
  return Join(quoted);
}

}  // namespace mastic
