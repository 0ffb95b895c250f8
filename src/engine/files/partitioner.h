#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/interner.h"
#include "frame/batch.h"

namespace mastic {

/// Where a row goes: a partition's folder, and one of the files written side by side in it.
struct Destination {
  std::vector<std::string> values;
  int shard = 0;
  auto operator<=>(const Destination&) const = default;
};

/// Numbers the destinations of rows, from 0 in the order met. One thread at a time.
class Partitioner {
 public:
  /// With several `shards`, rows are dealt out to them in turn.
  /// With a `shard_key`, that column numbers each row's shard.
  Partitioner(std::vector<std::string> keys, int shards, const std::string& shard_key = "")
      : keys_(std::move(keys)),
        shards_(shard_key.empty() ? shards : 1),
        has_shard_key_(!shard_key.empty()) {
    if (has_shard_key_) keys_.push_back(shard_key);
  }

  void StartTask(size_t task) { next_shard_ = static_cast<int>(task % shards_); }
  /// Removes the keys' columns from the batch, and appends each row's destination to `numbers`.
  void Assign(Batch& batch, Tally& tally, std::vector<int32_t>& numbers);
  const std::vector<Destination>& destinations() const { return destinations_; }

 private:
  /// The key's values as text.
  static Column TakeKey(const std::string& key, Batch& batch, Tally& tally);
  void AddDestination(const std::vector<Column>& keys, int64_t row, int shard);

  std::vector<std::string> keys_;
  int shards_;
  bool has_shard_key_;
  int next_shard_ = 0;
  Interner interner_;
  std::vector<Destination> destinations_;
};

}  // namespace mastic
