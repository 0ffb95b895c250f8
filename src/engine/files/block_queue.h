#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "formats/writer.h"

namespace mastic {

/// Blocks on their way to their files. Any thread encodes one, and appends it when its turn comes.
/// Safe from several threads.
class BlockQueue {
 public:
  /// It is staged when its first block is ready.
  struct File {
    std::function<std::unique_ptr<StagedFile>()> stage;
    std::unique_ptr<StagedFile> staged;
    std::unique_ptr<FileWriter> writer;
    int64_t turns_given = 0;
    int64_t turns_taken = 0;
  };
  struct Job {
    std::shared_ptr<File> file;
    std::vector<Piece> pieces;
    size_t bytes = 0;
    bool closes = false;
    int64_t turn = 0;
  };

  explicit BlockQueue(const FileEncoder& encoder) : encoder_(encoder) {}

  void Add(Job job);
  /// Runs jobs until those that wait have fewer bytes than this.
  void Work(size_t bytes_to_leave);
  /// Runs all that are left, and gives the files that were closed.
  std::vector<StagedReceipt> Finish(size_t threads);

 private:
  void Run(Job job);

  const FileEncoder& encoder_;
  std::mutex mutex_;
  std::condition_variable turn_taken_;
  std::deque<Job> jobs_;
  size_t waiting_bytes_ = 0;
  std::vector<StagedReceipt> receipts_;
  bool failed_ = false;
};

}  // namespace mastic
