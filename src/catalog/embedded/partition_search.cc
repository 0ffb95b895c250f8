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

/// Sorts after every key that starts with `prefix`, as UTF-8 has no byte FF.
std::string Past(std::string_view prefix) { return std::string(prefix) + '\xFF'; }

/// Where one key's text can be. Tests that say nothing of texts, such as those of numbers, are
/// tried on each text that the key has had, unless there are too many.
std::vector<TextRange> NarrowedRanges(Transaction& transaction, int64_t table_id,
                                      const PartitionFilter& filter, size_t key) {
  constexpr int64_t kMostTexts = 100'000;
  std::vector<TextRange> ranges = filter.RangesOf(key);
  const PartitionFilter own_tests = filter.OnKey(key);
  if (own_tests.passes_all() || ranges.size() != 1 || !ranges[0].least.empty() ||
      ranges[0].greatest != TextRange().greatest)
    return ranges;
  std::vector<Column> texts = {MakeColumn(MakeField("", Kind::kString))};
  auto rows = transaction.Query(
      "SELECT value FROM partition_values WHERE table_id = ? AND place = ? ORDER BY value LIMIT ?",
      table_id, static_cast<int64_t>(key), kMostTexts);
  while (rows.executeStep()) texts[0].PushBytes(rows.getColumn(0).getString());
  if (texts[0].length == kMostTexts) return ranges;
  ranges.clear();
  for (const int32_t row : own_tests.Passing(texts)) {
    const std::string text(texts[0].Bytes(row));
    ranges.push_back({text, text});
  }
  return ranges;
}

class Search {
 public:
  Search(Transaction& transaction, int64_t table_id, const PartitionFilter& filter)
      : filter_(filter),
        table_id_(table_id),
        rows_(transaction.Query("SELECT key, descriptor, location, members FROM partitions WHERE "
                                "table_id = ? AND key > ? ORDER BY key")) {
    for (size_t key = 0; key < filter.keys().children.size(); ++key) {
      for (TextRange& range :
           ranges_.emplace_back(NarrowedRanges(transaction, table_id, filter, key)))
        range = {Encoded(range.least), Encoded(range.greatest)};
    }
  }

  void Run(const std::string& after, const std::function<bool(const StoredPartition&)>& visit) {
    Seek(after);
    if (filter_.passes_all()) {
      while (rows_.executeStep() && visit(StoredPartition::At(rows_))) continue;
      return;
    }
    ended_ = std::ranges::any_of(ranges_, &std::vector<TextRange>::empty);
    while (!ended_) {
      CheckStop();
      const std::vector<StoredPartition> chunk = NextChunk();
      for (const int32_t row : filter_.Passing(ValuesOf(chunk))) {
        if (!visit(chunk[row])) return;
      }
    }
  }

 private:
  static constexpr size_t kChunkSize = 256;

  void Seek(const std::string& after) { Transaction::Bind(rows_, table_id_, after); }

  std::vector<StoredPartition> NextChunk() {
    std::vector<StoredPartition> chunk;
    while (chunk.size() < kChunkSize && !(ended_ = !rows_.executeStep())) {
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
