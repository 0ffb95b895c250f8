#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace mastic {

/// What one run may use, and how its memory budget is shared out. The caps are the sizes past
/// which more memory brings no more speed.
struct Resources {
  size_t threads = 1;
  size_t memory_bytes = size_t{1} << 30;

  /// The cores and memory of this machine, within its cgroup's limits.
  static Resources OfMachine();

  /// Threads for work that mostly waits for a server. Only those that move little may be many.
  size_t request_threads(bool moves_little) const {
    return std::max(threads, moves_little ? std::min<size_t>(64, memory_bytes >> 24)
                                          : std::min<size_t>(8, memory_bytes >> 27));
  }
  /// Rows that a write holds back to make large row groups and writes.
  size_t write_buffer_bytes() const { return Share(4, 48); }
  /// Output that waits for the tasks before it.
  size_t reorder_bytes() const { return Share(16, 16); }
  /// What a sort holds before it spills.
  size_t sort_bytes() const { return Share(8, 64); }
  /// What a query holds before it spills.
  size_t query_bytes() const { return std::max(memory_bytes / 5 * 3, kQueryBytesPerThread); }
  size_t query_threads() const { return std::min(threads, query_bytes() / kQueryBytesPerThread); }
  /// Whether the memory that each thread's allocator keeps for itself would count beside the
  /// budget.
  bool is_tight() const { return memory_bytes <= 2 * kQueryBytesPerThread; }
  /// What cached DataFrames hold before they spill.
  size_t cache_bytes() const { return memory_bytes / 4; }

 private:
  /// With less, the blocks that one of DuckDB's threads keeps open while it spills may not fit.
  static constexpr size_t kQueryBytesPerThread = size_t{256} << 20;

  size_t Share(size_t parts, size_t mebibytes_per_thread) const {
    return std::min(memory_bytes / parts,
                    std::max<size_t>(threads, 2) * (mebibytes_per_thread << 20));
  }
};

/// Reads sizes such as "512MB" and "2g"; the units are powers of 1024.
size_t ParseByteSize(std::string_view text);

}  // namespace mastic
