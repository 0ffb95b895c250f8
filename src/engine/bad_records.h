#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_set>

#include "base/file.h"
#include "frame/batch.h"

namespace mastic {

/// The bad records that a run sets aside, as JSON lines in one file. A record that several passes
/// meet is kept once. Safe from several threads.
class BadRecordFile {
 public:
  /// Finding a line number reads the file up to it, so only the first records get one.
  static constexpr int64_t kLocatedRecords = 20;

  explicit BadRecordFile(std::string path) : path_(std::move(path)) {}

  void Keep(const BadRecord& record);
  /// Makes the records durable, as they must be before the rows around them are published.
  void Sync();

  const std::string& path() const { return path_; }
  int64_t count() const { return count_; }

 private:
  std::string path_;
  std::mutex mutex_;
  std::optional<File> file_;
  /// A hash of each record and its place.
  std::unordered_set<uint64_t> kept_;
  int64_t count_ = 0;
};

}  // namespace mastic
