#include "engine/derived/feed.h"

#include "engine/pass.h"

namespace mastic {
namespace {

constexpr size_t kMostWaiting = 8;

/// Ends a pass whose rows are no longer wanted.
struct Closed {};

}  // namespace

class Feed::FeedLane : public Lane {
 public:
  explicit FeedLane(Feed& feed) : feed_(feed) {}

  void Add(Batch batch, TaskLog& /*log*/) override {
    if (feed_.order_ != kInOrder) return feed_.Push(std::move(batch));
    held_ = std::make_shared<Batch>(std::move(batch));
  }
  size_t bytes() const override { return held_ ? ByteSize(held_->records) : 0; }
  size_t delivery_bytes() const override { return 1; }
  Delivery Take() override {
    return [&feed = feed_, batch = std::exchange(held_, nullptr)] {
      if (batch) feed.Push(std::move(*batch));
    };
  }

 private:
  Feed& feed_;
  std::shared_ptr<Batch> held_;
};

Feed::Feed(std::shared_ptr<const Frame> frame, std::shared_ptr<Scan> scan, Order order)
    : frame_(std::move(frame)), scan_(std::move(scan)), order_(order), thread_([this] {
        std::exception_ptr failure;
        try {
          RunPass(*frame_, *scan_,
                  {.consumer = this, .label = "reading " + frame_->source().name()});
        } catch (...) {
          failure = std::current_exception();
        }
        const std::scoped_lock lock(mutex_);
        failure_ = failure;
        ended_ = true;
        has_batch_.notify_all();
      }) {}

Feed::~Feed() {
  {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
  }
  has_room_.notify_all();
  thread_.join();
}

std::unique_ptr<Lane> Feed::NewLane() { return std::make_unique<FeedLane>(*this); }

void Feed::Push(Batch batch) {
  std::unique_lock lock(mutex_);
  has_room_.wait(lock, [&] { return closed_ || batches_.size() < kMostWaiting; });
  if (closed_) throw Closed();
  batches_.push_back(std::move(batch));
  has_batch_.notify_one();
}

std::optional<Batch> Feed::Next() {
  std::unique_lock lock(mutex_);
  has_batch_.wait(lock, [&] { return ended_ || !batches_.empty(); });
  if (batches_.empty()) {
    if (failure_) std::rethrow_exception(failure_);
    return std::nullopt;
  }
  Batch batch = std::move(batches_.front());
  batches_.pop_front();
  // Waking the readers for several batches at a time spares switches between threads.
  if (batches_.size() <= kMostWaiting / 2) has_room_.notify_all();
  return batch;
}

}  // namespace mastic
