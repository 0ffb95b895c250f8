#pragma once

#include <nanobind/nanobind.h>

#include <optional>

#include "transforms/transform.h"

// Filter and Map, which call the script's own function for each record.

namespace mastic {

/// The top-level fields that a function can see or change in its argument.
struct FieldUse {
  std::vector<std::string> used;
  /// Those of them that it may set or delete.
  std::vector<std::string> changed;

  void serialize(auto& archive) { archive(used, changed); }
};

/// Only the fields in `use`, if that is known, become Python's objects. Call these with the GIL.
TransformPtr MakeFilter(nanobind::handle function, std::optional<FieldUse> use);
TransformPtr MakeMap(nanobind::handle function, std::optional<FieldUse> use);
TransformPtr RemakeCallback(const Recipe& recipe);

/// The exception's class and text.
std::string Describe(const nanobind::python_error& error);

}  // namespace mastic
