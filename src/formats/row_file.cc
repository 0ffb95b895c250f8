#include "formats/row_file.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <nlohmann/json.hpp>
#include <numeric>

#include "base/hash.h"
#include "base/json.h"
#include "base/parallel.h"
#include "frame/value_hash.h"

namespace mastic {
namespace {

constexpr int64_t kOpeningRows = 64;

/// A hash of the first `rows` values that adds up across batches, and so across row groups.
uint64_t HashColumn(const Column& column, int64_t first_row, int64_t rows) {
  const std::vector<uint64_t> hashes = HashValues(column, HashBytes(column.name));
  uint64_t sum = 0;
  for (int64_t row = 0; row < std::min(rows, column.length); ++row)
    sum += HashPair(hashes[row], first_row + row);
  return sum;
}

/// The hashes of the values that lie in the file's first kOpeningRows rows.
std::vector<uint64_t> FirstValues(const Column& column, int64_t first_row) {
  if (first_row >= kOpeningRows) return {};
  std::vector<uint64_t> hashes = HashValues(column, HashBytes(column.name));
  hashes.resize(std::min(column.length, kOpeningRows - first_row));
  for (uint64_t& hash : hashes) hash = HashPair(hash, first_row++);
  return hashes;
}

}  // namespace

std::vector<Split> RowFileReader::Splits() {
  // An empty file is a marker that some tools leave, and holds no rows.
  if (object_.size == 0) return {};
  if (object_.size < kSmallFileBytes) return {{{}, {}, object_.size * 3, 0}};
  return SplitRows();
}

void RowFileReader::Read(const Split& split, const ReadRequest& request) {
  // The digest covers every column, so that rows that differ anywhere are told apart.
  const Projection whole;
  Part part;
  ReadRows(split.positions, request.digest ? whole : request.projection, request.log,
           [&](Column records, int64_t first_row) {
             if (request.digest) part.Add(records, first_row);
             Batch batch{std::move(records), this, {}};
             batch.positions.resize(batch.rows());
             std::iota(batch.positions.begin(), batch.positions.end(), first_row);
             request.EmitWanted(std::move(batch));
             return true;
           });
  if (!request.digest) return;
  const std::scoped_lock lock(parts_mutex_);
  parts_[split.index] = std::move(part);
}

std::string RowFileReader::Locate(int64_t position) const {
  return fmt::format("{}, row {}", object_.uri, position + 1);
}

ContentDigest RowFileReader::Digest(size_t threads) {
  const std::vector<Split> splits = Splits();
  ParallelFor(splits.size(), threads, [&](size_t i) {
    if (Digested(splits[i])) return;
    TaskLog log;
    Read(splits[i], {Projection(), RangeSet(), true, log, nullptr});
  });
  const std::scoped_lock lock(parts_mutex_);
  ContentDigest digest{.detail = "[]"};
  std::vector<uint64_t> first_values;
  for (const auto& [index, part] : parts_) {
    if (digest.extent == 0) digest.detail = Json(part.columns).dump();
    digest.extent += part.rows;
    digest.hash += part.hash;
    first_values.insert(first_values.end(), part.first_values.begin(), part.first_values.end());
  }
  const auto opening_rows = static_cast<int64_t>(std::bit_floor(first_values.size()));
  digest.opening =
      std::accumulate(first_values.begin(), first_values.begin() + opening_rows, uint64_t{0});
  return digest;
}

bool RowFileReader::StartsWith(const ContentDigest& earlier, size_t threads) {
  if (earlier.extent == 0) return true;
  const Json names = Json::parse(earlier.detail, nullptr, /*allow_exceptions=*/false);
  if (object_.size == 0 || !names.is_array()) return false;
  Projection recorded = Projection::Nothing();
  for (const Json& name : names) recorded.fields[Lower(name.get<std::string>())] = {};
  const std::vector<Split> splits = Splits();
  std::atomic<uint64_t> hash = 0;
  ParallelFor(splits.size(), threads, [&](size_t i) {
    if (splits[i].positions.begin >= earlier.extent) return;
    TaskLog unused;
    ReadRows(splits[i].positions, recorded, unused, [&](const Column& records, int64_t first_row) {
      for (const Column& column : records.children)
        hash += HashColumn(column, first_row, earlier.extent - first_row);
      return first_row + records.length < earlier.extent;
    });
  });
  return hash == earlier.hash;
}

std::vector<uint64_t> RowFileReader::Openings() {
  std::vector<uint64_t> openings;
  if (object_.size == 0) return openings;
  // Any column may have been the first of an earlier export.
  std::map<std::string, uint64_t> sums;
  TaskLog unused;
  ReadRows({0, kOpeningRows}, Projection(), unused, [&](const Column& records, int64_t first_row) {
    for (const Column& column : records.children) {
      auto rows = static_cast<uint64_t>(first_row);
      for (const uint64_t value : FirstValues(column, first_row)) {
        sums[column.name] += value;
        if (std::has_single_bit(++rows)) openings.push_back(sums[column.name]);
      }
    }
    return first_row + records.length < kOpeningRows;
  });
  return openings;
}

void RowFileReader::Part::Add(const Column& records, int64_t first_row) {
  if (rows == 0) columns = ChildNames(TypeOf(records));
  rows += records.length;
  for (const Column& column : records.children)
    hash += HashColumn(column, first_row, records.length);
  if (records.children.empty()) return;
  std::ranges::copy(FirstValues(records.children.front(), first_row),
                    std::back_inserter(first_values));
}

bool RowFileReader::Digested(const Split& split) {
  const std::scoped_lock lock(parts_mutex_);
  return parts_.contains(split.index);
}

Error DamagedFile(std::string_view format, std::string_view cause) {
  return BadInput("The file is damaged, cut short or not {}: {}", format,
                  cause.substr(0, cause.find('\n')));
}

}  // namespace mastic
