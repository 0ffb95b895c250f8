#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "base/json.h"

namespace mastic {

// Python source. Users' names and values enter a script only through these.

std::string PythonLiteral(const Json& value);

/// `name` itself. Throws unless it can be that of a function or an argument.
std::string PythonName(std::string name);

/// One line, whatever the text holds.
std::string PythonComment(std::string text);

/// Each an argument's name, and the source of its value.
using PythonArguments = std::vector<std::pair<std::string, std::string>>;

/// `opening` is all up to the parenthesis. A long call gets a line for each argument.
std::string PythonCall(const std::string& opening, const PythonArguments& arguments);

/// The path of a field, from its list of names, as DynamicFrames and DataFrames read it.
std::string FieldPath(const Json& names);
/// The same for a list of such lists.
Json FieldPaths(const Json& paths);

}  // namespace mastic
