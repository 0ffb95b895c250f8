#include "frame/field.h"

#include <array>

#include "base/text.h"

namespace mastic {

std::string_view KindName(Kind kind) {
  static constexpr std::array kNames = {
      "null",   "boolean", "byte",  "short",     "int",          "long",           "float",
      "double", "decimal", "date",  "timestamp", "timestampntz", "month interval", "day interval",
      "string", "binary",  "array", "map",       "struct",       "choice"};
  return kNames[static_cast<size_t>(kind)];
}

int FindIgnoringCase(const Field& parent, std::string_view name) {
  int found = -1;
  for (int i = 0; i < std::ssize(parent.children); ++i) {
    if (parent.children[i].name == name) return i;
    if (found < 0 && EqualsIgnoringCase(parent.children[i].name, name)) found = i;
  }
  return found;
}

std::vector<std::string> ChildNames(const Field& parent) {
  std::vector<std::string> names;
  names.reserve(parent.children.size());
  for (const Field& child : parent.children) names.push_back(child.name);
  return names;
}

}  // namespace mastic
