#include "engine/files/partitioner.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "catalog/partition_path.h"
#include "frame/cast.h"

namespace mastic {

Column Partitioner::TakeKey(const std::string& key, Batch& batch, Tally& tally) {
  const Field text = MakeField(key, Kind::kString);
  std::vector<Column> spellings;
  for (Column& column : batch.records.children) {
    if (!EqualsIgnoringCase(column.name, key)) continue;
    if (IsNested(column.kind) && column.kind != Kind::kChoice) {
      throw BadInput("The partition key {} is of type {}", key, KindName(column.kind))
          .Hint("Partition by a column of plain values.");
    }
    const bool exact = column.name == key;
    CastLosses losses;
    spellings.insert(exact ? spellings.begin() : spellings.end(),
                     Cast(std::exchange(column, Column{{key}}), text, losses));
    if (losses.unconvertible > 0)
      throw BadInput("The value of the partition key {} is not text", key)
          .At(batch.Locate(losses.sample_row));
  }
  std::erase_if(batch.records.children, [&](const Column& column) { return column.name == key; });
  Column values =
      spellings.empty() ? MakeColumn(text, batch.rows()) : FirstValid(std::move(spellings));
  values.values.Reserve(0);
  int64_t empty = -values.valid.CountClear(values.length);
  for (int64_t row = 0; row < values.length; ++row)
    empty += values.Offset(row) == values.Offset(row + 1) ? 1 : 0;
  if (empty > 0)
    tally.Add(fmt::format("{}: empty partition values, which are stored as null", key), empty);
  return values;
}

void Partitioner::AddDestination(const std::vector<Column>& keys, int64_t row, int shard) {
  Destination& destination = destinations_.emplace_back(Destination{{}, shard});
  for (const Column& key : keys)
    destination.values.emplace_back(key.Bytes(row).empty() ? kNullPartition : key.Bytes(row));
  if (!has_shard_key_) return;
  destination.shard = std::stoi(destination.values.back());
  destination.values.pop_back();
}

void Partitioner::Assign(Batch& batch, Tally& tally, std::vector<int32_t>& numbers) {
  std::vector<Column> keys;
  keys.reserve(keys_.size());
  for (const std::string& key : keys_) keys.push_back(TakeKey(key, batch, tally));
  numbers.resize(numbers.size() + batch.rows());
  int32_t* out = numbers.data() + numbers.size() - batch.rows();
  if (keys.empty() && shards_ == 1) {
    if (destinations_.empty()) AddDestination(keys, 0, 0);
    return;
  }
  const bool single_text = keys.size() == 1 && shards_ == 1;
  Buffer joined;
  for (int64_t row = 0; row < batch.rows(); ++row) {
    if (!single_text) {
      joined.Clear();
      for (const Column& key : keys) {
        const std::string_view value = key.Bytes(row);
        joined.SetEnd(CopyPadded(value, joined.Reserve(value.size())));
        // No UTF-8 text holds this byte.
        joined.Push('\xFF');
      }
      if (shards_ > 1) joined.Push(next_shard_ = next_shard_ + 1 == shards_ ? 0 : next_shard_ + 1);
    }
    const uint32_t number = interner_.Intern(single_text ? keys[0].Bytes(row) : joined.view());
    if (number == destinations_.size()) [[unlikely]]
      AddDestination(keys, row, next_shard_);
    out[row] = static_cast<int32_t>(number);
  }
}

}  // namespace mastic
