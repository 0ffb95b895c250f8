#pragma once

#include <map>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "catalog/embedded/operations.h"
#include "catalog/embedded/partition_input.h"
#include "catalog/embedded/partition_search.h"

namespace mastic {

/// The partitions of one table. Those whose StorageDescriptors differ only by Location share one.
class PartitionStore {
 public:
  PartitionStore(Transaction& transaction, StoredTable table);

  const StoredTable& table() const { return table_; }

  /// Checks an input, and makes it ready for Insert().
  StoredPartition Prepare(const PartitionInput& input, double created);
  /// False if one with these values is there.
  bool Insert(const StoredPartition& partition);
  std::optional<StoredPartition> Find(const std::vector<std::string>& values);
  void Delete(const StoredPartition& partition);
  /// Call once after all changes.
  void Finish();

  /// Appends its Glue document.
  void AppendText(const StoredPartition& partition, bool with_columns, std::string& out);
  Json Document(const StoredPartition& partition, bool with_columns = true);

 private:
  struct Descriptor {
    std::string columns_member;
    std::string other_members;
  };

  std::string CheckedKey(const std::vector<std::string>& values) const;
  int64_t DescriptorId(const std::string& members);

  Transaction& transaction_;
  StoredTable table_;
  size_t key_count_;
  /// The start of each document.
  std::string opening_;
  std::optional<SQLite::Statement> find_;
  /// By their members as they were given.
  std::unordered_map<std::string, int64_t> descriptor_ids_;
  std::unordered_map<int64_t, Descriptor> descriptors_;
  /// By descriptor, how its count of partitions has changed.
  std::map<int64_t, int64_t> added_uses_;
  /// For each key, those of the partitions that were prepared.
  std::vector<std::unordered_set<std::string>> new_values_;
};

}  // namespace mastic
