#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "eval/partition_filter.h"

namespace mastic {

/// "/k1=v1/k2=v2", with Hive's escaping; "" if there are no keys.
std::string PartitionPath(const std::vector<std::string>& keys,
                          const std::vector<std::string>& values);

/// The key and value in a folder's name "k=v"; nothing if it is not of that form.
std::optional<std::pair<std::string, std::string>> ParsePartitionFolder(std::string_view name);

}  // namespace mastic
