#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace mastic {

/// A PartitionInput, cut into what is its own and what partitions tend to share. Members are JSON
/// text, with a comma before each.
struct PartitionInput {
  std::vector<std::string> values;
  /// All but its StorageDescriptor.
  std::string members;
  bool has_descriptor = false;
  std::string location_member;
  /// The StorageDescriptor's other members. They have not been checked yet.
  std::string descriptor_members;
};

PartitionInput CutPartitionInput(const Json& input);

struct PartitionBatch {
  /// Its DatabaseName and TableName.
  Json request;
  std::vector<PartitionInput> inputs;
};

/// Reads the request of BatchCreatePartition without building its repeated descriptors.
PartitionBatch CutPartitionBatch(std::string_view request);

}  // namespace mastic
