#pragma once

#include <cstdint>
#include <limits>
#include <vector>

namespace mastic {

inline constexpr int64_t kNoEnd = std::numeric_limits<int64_t>::max();

/// The positions from `begin` up to, not including, `end`.
struct Range {
  int64_t begin = 0;
  int64_t end = kNoEnd;
  bool operator==(const Range&) const = default;
  void serialize(auto& archive) { archive(begin, end); }
};

/// A set of positions, as sorted ranges that neither overlap nor touch.
class RangeSet {
 public:
  RangeSet() = default;
  explicit RangeSet(Range range) { Add(range); }
  static RangeSet All() { return RangeSet(Range{}); }

  /// Quick when ranges are added in order.
  void Add(Range range);
  bool Overlaps(Range range) const;
  bool Covers(Range range) const;
  bool Contains(int64_t position) const { return Overlaps({position, position + 1}); }
  /// The part below `end`.
  RangeSet Before(int64_t end) const;

  bool empty() const { return ranges_.empty(); }
  const std::vector<Range>& ranges() const { return ranges_; }
  bool operator==(const RangeSet&) const = default;
  void serialize(auto& archive) { archive(ranges_); }

 private:
  std::vector<Range>::const_iterator FirstEndingAfter(int64_t position) const;

  std::vector<Range> ranges_;
};

}  // namespace mastic
