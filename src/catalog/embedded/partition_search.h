#pragma once

#include <functional>

#include "catalog/embedded/operations.h"
#include "eval/partition_filter.h"

namespace mastic {

/// Loads the document of the partition that is being visited.
using LoadPartition = std::function<Json(bool with_columns)>;

/// Visits, by their stored keys and from the one after `after`, the partitions that pass the
/// filter, until `visit` gives false. Only the keys' index is read for the others; and where the
/// filter fixes the first values, only that part of it.
void VisitPartitions(
    Transaction& transaction, int64_t table_id, const PartitionFilter& filter,
    const std::string& after,
    const std::function<bool(const std::string& key, const LoadPartition& load)>& visit);

}  // namespace mastic
