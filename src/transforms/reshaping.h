#pragma once

#include <string>

#include "frame/column.h"

namespace mastic {

enum class Flattening { kStructs, kStructsAndChoices };

/// A struct of the column's leaves in order, each named by `prefix` and its path, with dots.
/// Arrays and maps are leaves.
Column Flattened(Column column, const std::string& prefix, Flattening what);

}  // namespace mastic
