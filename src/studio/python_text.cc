#include "studio/python_text.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace mastic {

std::string PythonLiteral(const Json& value) {
  if (value.is_null()) return "None";
  if (value.is_boolean()) return value.get<bool>() ? "True" : "False";
  // Python reads JSON's numbers and strings as they are.
  if (!value.is_structured()) return value.dump();
  std::vector<std::string> items;
  for (const auto& [key, item] : value.items())
    items.push_back((value.is_object() ? PythonLiteral(key) + ": " : "") + PythonLiteral(item));
  return value.is_object() ? "{" + Join(items) + "}" : "[" + Join(items) + "]";
}

std::string PythonName(std::string name) {
  static const RE2 kName("[A-Za-z_][A-Za-z0-9_]*");
  if (!RE2::FullMatch(name, kName)) throw BadInput("{} is not a name in Python", Excerpt(name));
  return name;
}

std::string PythonComment(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return "# " + text;
}

std::string PythonCall(const std::string& opening, const PythonArguments& arguments) {
  constexpr size_t kLongestLine = 100;
  std::vector<std::string> parts;
  parts.reserve(arguments.size());
  for (const auto& [name, value] : arguments) parts.push_back(fmt::format("{}={}", name, value));
  const std::string line = opening + "(" + Join(parts) + ")";
  return line.size() <= kLongestLine && line.find('\n') == std::string::npos
             ? line
             : opening + "(\n    " + Join(parts, ",\n    ") + ",\n)";
}

std::string FieldPath(const Json& names) {
  std::vector<std::string> parts = names;
  if (parts.empty() || std::ranges::count(parts, "") > 0) throw BadInput("Choose a column");
  for (std::string& part : parts) {
    if (part.find_first_of(".`[*") != std::string::npos) part = InBackticks(part);
  }
  return Join(parts, ".");
}

Json FieldPaths(const Json& paths) {
  Json list = Json::array();
  for (const Json& names : paths) list.push_back(FieldPath(names));
  return list;
}

}  // namespace mastic
