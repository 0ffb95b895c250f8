#include "catalog/embedded/partition_search.h"

#include <algorithm>

#include "base/stop.h"

namespace mastic {
namespace {

// In a key, a zero byte ends each value; the bytes 0 and 1 are spelt 1 1 and 1 2.

std::string Encoded(std::string_view value) {
  std::string bytes;
  for (const char c : value) {
    if (c == 0 || c == 1) bytes += '\1';
    bytes += c == 0 || c == 1 ? static_cast<char>(c + 1) : c;
  }
  return bytes;
}

std::string Decoded(std::string_view bytes) {
  std::string value;
  for (size_t i = 0; i < bytes.size(); ++i)
    value += bytes[i] == 1 ? static_cast<char>(bytes[++i] - 1) : bytes[i];
  return value;
}

/// The start of `key` that holds its first `count` values.
std::string_view Prefix(std::string_view key, size_t count) {
  size_t size = 0;
  while (count-- > 0) size = key.find('\0', size) + 1;
  return key.substr(0, size);
}

/// Sorts after every key that starts with `prefix`, as UTF-8 has no byte FF.
std::string Past(std::string_view prefix) { return std::string(prefix) + '\xFF'; }

class Search {
 public:
  Search(Transaction& transaction, int64_t table_id, const PartitionFilter& filter)
      : filter_(filter),
        table_id_(table_id),
        rows_(transaction.Query("SELECT key, descriptor, location, members FROM partitions WHERE "
                                "table_id = ? AND key > ? ORDER BY key")) {
    for (size_t key = 0; key < filter.keys().children.size(); ++key) {
      for (TextRange& range : ranges_.emplace_back(filter.RangesOf(key)))
        range = {Encoded(range.least), Encoded(range.greatest)};
    }
  }

  void Run(const std::string& after, const std::function<bool(const StoredPartition&)>& visit) {
    Seek(after);
    if (filter_.passes_all()) {
      while (rows_.executeStep() && visit(StoredPartition::At(rows_))) continue;
      return;
    }
    for (size_t size = kShortRun; !ended_;) {
      CheckStop();
      const std::vector<StoredPartition> chunk = NextChunk(size);
      for (const int32_t row : filter_.Passing(ValuesOf(chunk), ranges_.size())) {
        if (!visit(chunk[row])) return;
      }
      size = !ended_ && SkipFailingRun(chunk) ? kShortRun : std::min(size * 2, kLargestChunk);
    }
  }

 private:
  /// Reading this many partitions costs about as much as testing whether to skip them.
  static constexpr size_t kShortRun = 16;
  static constexpr size_t kLargestChunk = 1024;

  void Seek(const std::string& after) { Transaction::Bind(rows_, table_id_, after); }

  std::vector<StoredPartition> NextChunk(size_t size) {
    std::vector<StoredPartition> chunk;
    while (chunk.size() < size && !(ended_ = !rows_.executeStep())) {
      if (!SkipToRange(rows_.getColumn(0).getString())) chunk.push_back(StoredPartition::At(rows_));
    }
    return chunk;
  }

  /// If one of the key's values is in none of its ranges, seeks the next key that could be.
  bool SkipToRange(std::string_view key) {
    size_t start = 0;
    for (const std::vector<TextRange>& ranges : ranges_) {
      const std::string_view value = key.substr(start, key.find('\0', start) - start);
      const auto next = std::ranges::lower_bound(ranges, value, {}, &TextRange::greatest);
      if (next == ranges.end() || value < next->least) {
        const std::string parent(key.substr(0, start));
        Seek(next == ranges.end() ? Past(parent) : parent + next->least);
        return true;
      }
      start += value.size() + 1;
    }
    return false;
  }

  /// If the chunk ends in a run whose shared values fail, seeks the end of that run.
  bool SkipFailingRun(std::span<const StoredPartition> chunk) {
    for (size_t count = 1; count < ranges_.size(); ++count) {
      const std::string_view prefix = Prefix(chunk.back().key, count);
      if (!chunk[chunk.size() - kShortRun].key.starts_with(prefix)) break;
      if (!filter_.Passing(ValuesOf(chunk.last(1)), count).empty()) continue;
      Seek(Past(prefix));
      return true;
    }
    return false;
  }

  std::vector<Column> ValuesOf(std::span<const StoredPartition> partitions) const {
    std::vector<Column> columns(ranges_.size(), MakeColumn(MakeField("", Kind::kString)));
    for (const StoredPartition& partition : partitions) {
      std::string_view rest = partition.key;
      for (Column& column : columns) {
        column.PushBytes(Decoded(rest.substr(0, rest.find('\0'))));
        rest.remove_prefix(rest.find('\0') + 1);
      }
    }
    return columns;
  }

  const PartitionFilter& filter_;
  int64_t table_id_;
  SQLite::Statement rows_;
  /// For each key, encoded.
  std::vector<std::vector<TextRange>> ranges_;
  bool ended_ = false;
};

}  // namespace

StoredPartition StoredPartition::At(SQLite::Statement& row) {
  return {row.getColumn(0).getString(), row.getColumn(1).getInt64(), row.getColumn(2).getString(),
          row.getColumn(3).getString()};
}

std::string PartitionKey(const std::vector<std::string>& values) {
  std::string key;
  for (const std::string& value : values) key.append(Encoded(value)).push_back('\0');
  return key;
}

void VisitPartitions(Transaction& transaction, int64_t table_id, const PartitionFilter& filter,
                     const std::string& after,
                     const std::function<bool(const StoredPartition&)>& visit) {
  Search(transaction, table_id, filter).Run(after, visit);
}

}  // namespace mastic
