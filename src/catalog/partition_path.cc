#include "catalog/partition_path.h"

#include <fmt/format.h>

#include "base/text.h"
#include "base/utf8.h"

namespace mastic {
namespace {

void AppendEscaped(std::string_view text, std::string& out) {
  constexpr std::string_view kEscaped = "\"#%'*/:=?\\{[]^\x7F";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < ' ' || kEscaped.find(c) != std::string_view::npos) {
      out += fmt::format("%{:02X}", static_cast<int>(c));
    } else {
      out += c;
    }
  }
}

std::string Unescaped(std::string_view text) {
  std::string out;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto byte =
        text[at] == '%' && at + 2 < text.size() ? FromHex(text.substr(at + 1, 2)) : std::nullopt;
    out += byte ? (*byte)[0] : text[at];
    at += byte ? 2 : 0;
  }
  return IsUtf8(out) ? out : std::string(text);
}

}  // namespace

std::optional<std::pair<std::string, std::string>> ParsePartitionFolder(std::string_view name) {
  const size_t mark = name.find('=');
  if (mark == std::string_view::npos || mark == 0 || mark + 1 == name.size()) return std::nullopt;
  return std::pair(Unescaped(name.substr(0, mark)), Unescaped(name.substr(mark + 1)));
}

std::string PartitionPath(const std::vector<std::string>& keys,
                          const std::vector<std::string>& values) {
  std::string path;
  for (size_t i = 0; i < keys.size(); ++i) {
    AppendEscaped(keys[i], path += '/');
    AppendEscaped(values[i], path += '=');
  }
  return path;
}

}  // namespace mastic
