#include "cli/commands.h"

#include <algorithm>
#include <iostream>

#include "base/utf8.h"

namespace mastic {

std::string Invocation::TextOrInput(const std::string& name) const {
  return (*this)[name] == "-" ? std::string(std::istreambuf_iterator<char>(std::cin), {})
                              : (*this)[name];
}

void PrintTable(const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], DisplayWidth(row[i]));
  }
  for (const auto& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i)
      line.append(row[i]).append(widths[i] - DisplayWidth(row[i]) + 2, ' ');
    // A name or value must not be able to steer the terminal.
    std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, '?');
    fmt::print("{}\n", line.erase(line.find_last_not_of(' ') + 1));
  }
}

std::pair<std::string, std::string> SplitTableName(const std::string& name) {
  const size_t dot = name.find('.');
  if (dot == std::string::npos) throw BadInput("Name the table as DATABASE.TABLE, not {}", name);
  return {name.substr(0, dot), name.substr(dot + 1)};
}

}  // namespace mastic
