#include "catalog/embedded/partition_store.h"

#include "base/hash.h"

namespace mastic {
namespace {

std::string MembersOf(const Json& object) {
  const std::string text = object.dump();
  return object.empty() ? "" : "," + text.substr(1, text.size() - 2);
}

}  // namespace

PartitionStore::PartitionStore(Transaction& transaction, StoredTable table)
    : transaction_(transaction),
      table_(std::move(table)),
      key_count_(table_.document.value("PartitionKeys", Json::array()).size()),
      opening_(fmt::format(R"({{"DatabaseName":{},"TableName":{})",
                           table_.document["DatabaseName"].dump(),
                           table_.document["Name"].dump())) {}

std::string PartitionStore::CheckedKey(const std::vector<std::string>& values) const {
  if (values.empty() || values.size() != key_count_)
    throw BadInput("A partition must have one value for each of the table's {} keys", key_count_);
  for (const std::string& value : values) {
    if (value.size() > 1024) throw BadInput("A partition's value may have at most 1024 characters");
  }
  return PartitionKey(values);
}

int64_t PartitionStore::DescriptorId(const std::string& members) {
  if (const auto known = descriptor_ids_.find(members); known != descriptor_ids_.end())
    return known->second;
  Json descriptor = ParseJson("{" + members.substr(members.empty() ? 0 : 1) + "}");
  NormalizeDescriptor(descriptor);
  const std::string columns = MembersOf(Picked(descriptor, "Columns"));
  descriptor.erase("Columns");
  const std::string others = MembersOf(descriptor);
  const auto hash = static_cast<int64_t>(HashBytes(columns, HashBytes(others)));
  int64_t id = transaction_.Value(
      "SELECT id FROM descriptors WHERE table_id = ? AND hash = ? AND columns = ? AND others = ?",
      table_.id, hash, columns, others);
  if (id == 0) {
    id = transaction_.Insert(
        "INSERT INTO descriptors (table_id, hash, columns, others) VALUES (?, ?, ?, ?)", table_.id,
        hash, columns, others);
  }
  added_uses_.try_emplace(id);
  return descriptor_ids_[members] = id;
}

StoredPartition PartitionStore::Prepare(const PartitionInput& input, double created) {
  std::string key = CheckedKey(input.values);
  new_values_.resize(key_count_);
  for (size_t place = 0; place < key_count_; ++place)
    new_values_[place].insert(input.values[place]);
  return {std::move(key), input.has_descriptor ? DescriptorId(input.descriptor_members) : 0,
          input.location_member, fmt::format(R"({},"CreationTime":{})", input.members, created)};
}

bool PartitionStore::Insert(const StoredPartition& partition) {
  const int added = transaction_.Execute("INSERT OR IGNORE INTO partitions VALUES (?, ?, ?, ?, ?)",
                                         table_.id, partition.key, partition.descriptor,
                                         partition.location_member, partition.members);
  added_uses_[partition.descriptor] += added;
  return added > 0;
}

std::optional<StoredPartition> PartitionStore::Find(const std::vector<std::string>& values) {
  if (!find_)
    find_.emplace(
        transaction_.Query("SELECT key, descriptor, location, members FROM partitions WHERE "
                           "table_id = ? AND key = ?"));
  if (!Transaction::Bind(*find_, table_.id, CheckedKey(values)).executeStep()) return std::nullopt;
  return StoredPartition::At(*find_);
}

void PartitionStore::Delete(const StoredPartition& partition) {
  added_uses_[partition.descriptor] -= transaction_.Execute(
      "DELETE FROM partitions WHERE table_id = ? AND key = ?", table_.id, partition.key);
}

void PartitionStore::Finish() {
  for (size_t place = 0; place < new_values_.size(); ++place) {
    for (const std::string& value : new_values_[place])
      transaction_.Execute("INSERT OR IGNORE INTO partition_values VALUES (?, ?, ?)", table_.id,
                           static_cast<int64_t>(place), value);
  }
  for (const auto& [id, added] : added_uses_) {
    transaction_.Execute("UPDATE descriptors SET uses = uses + ? WHERE id = ?", added, id);
    if (added <= 0) transaction_.Execute("DELETE FROM descriptors WHERE id = ? AND uses = 0", id);
  }
}

void PartitionStore::AppendText(const StoredPartition& partition, bool with_columns,
                                std::string& out) {
  out.append(opening_).append(partition.members);
  if (partition.descriptor != 0) {
    const auto [place, is_new] = descriptors_.try_emplace(partition.descriptor);
    Descriptor& descriptor = place->second;
    if (is_new) {
      auto row = transaction_.Query("SELECT columns, others FROM descriptors WHERE id = ?",
                                    partition.descriptor);
      row.executeStep();
      descriptor = {row.getColumn(0), row.getColumn(1)};
    }
    const size_t start = out.append(R"(,"StorageDescriptor":)").size();
    if (with_columns) out += descriptor.columns_member;
    out.append(partition.location_member).append(descriptor.other_members);
    // The brace takes the place of the first member's comma.
    out.replace(start, 1, "{").push_back('}');
  }
  out += '}';
}

Json PartitionStore::Document(const StoredPartition& partition, bool with_columns) {
  std::string text;
  AppendText(partition, with_columns, text);
  return Json::parse(text);
}

}  // namespace mastic
