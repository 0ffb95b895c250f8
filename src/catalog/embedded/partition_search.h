#pragma once

#include <functional>
#include <string>
#include <vector>

#include "eval/partition_filter.h"
#include "state/home.h"

namespace mastic {

/// A row of the table `partitions`.
struct StoredPartition {
  std::string key;
  int64_t descriptor = 0;
  std::string location_member;
  std::string members;

  static StoredPartition At(SQLite::Statement& row);
};

/// Bytes that sort as the lists of values do.
std::string PartitionKey(const std::vector<std::string>& values);

/// Visits, in order and from the key after `after`, the partitions that pass the filter, until
/// `visit` gives false. It jumps over those that a test on one key rules out.
void VisitPartitions(Transaction& transaction, int64_t table_id, const PartitionFilter& filter,
                     const std::string& after,
                     const std::function<bool(const StoredPartition&)>& visit);

}  // namespace mastic
