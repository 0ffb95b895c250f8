#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace mastic {

/// Things counted on the way, for the closing report. One thread at a time.
class Tally {
 public:
  struct Entry {
    int64_t count = 0;
    std::string sample;
    void serialize(auto& archive) { archive(count, sample); }
  };

  /// Counts `count` more of `what`, keeping the first sample given.
  void Add(const std::string& what, int64_t count, const std::string& sample = "") {
    if (count == 0) return;
    Entry& entry = entries_[what];
    entry.count += count;
    if (entry.sample.empty()) entry.sample = sample;
  }
  void Add(const Tally& other) {
    for (const auto& [what, entry] : other.entries_) Add(what, entry.count, entry.sample);
  }
  const std::map<std::string, Entry>& entries() const { return entries_; }
  void serialize(auto& archive) { archive(entries_); }

 private:
  std::map<std::string, Entry> entries_;
};

}  // namespace mastic
