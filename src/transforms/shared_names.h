#pragma once

#include <string>
#include <vector>

#include "transforms/transform.h"

// A join puts two records' fields together, and a right-hand field keeps its name wherever the
// left-hand record lacks it. A query cannot see which those are, so flags carry that through it.

namespace mastic {

struct SharedName {
  std::string name;
  /// That of the right-hand field, where the name is taken.
  std::string other_name;

  std::string flag() const { return "$has " + name; }
  void serialize(auto& archive) { archive(name, other_name); }
};

/// Adds, for each name, a boolean that says whether the record has the field.
TransformPtr MakePresenceFlags(const std::vector<SharedName>& names);
/// Moves the right-hand values that can have the plain name there, and drops the flags.
TransformPtr MakeNameSharing(const std::vector<SharedName>& names);

}  // namespace mastic
