#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>

#include "engine/consumer.h"
#include "engine/frame.h"

namespace mastic {

/// Runs a pass over a frame in the background, and hands out its batches on demand. Only a few
/// wait at a time. Destroying it ends the pass.
class Feed : private Consumer {
 public:
  enum Order {
    kAnyOrder,
    kInOrder,
    /// In order on one thread, so that nothing past the rows that are taken can fail it.
    kFirstRows,
  };

  Feed(std::shared_ptr<const Frame> frame, std::shared_ptr<Scan> scan, Order order);
  ~Feed() override;

  /// Nothing after the last. Throws what the pass threw. Safe from several threads.
  std::optional<Batch> Next();

 private:
  class FeedLane;

  std::unique_ptr<Lane> NewLane() override;
  bool needs_order() const override { return order_ != kAnyOrder; }
  size_t Threads(size_t for_source) const override { return order_ == kFirstRows ? 1 : for_source; }
  void Push(Batch batch);

  std::shared_ptr<const Frame> frame_;
  std::shared_ptr<Scan> scan_;
  Order order_;
  std::mutex mutex_;
  std::condition_variable has_room_;
  std::condition_variable has_batch_;
  std::deque<Batch> batches_;
  bool ended_ = false;
  bool closed_ = false;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace mastic
