#include "engine/helpers.h"

namespace mastic {

void Helpers::Enter() {
  const std::scoped_lock lock(mutex_);
  ++readers_;
}

void Helpers::Delivered() {
  if (consumer_ == nullptr) return;
  std::unique_lock lock(mutex_);
  ++deliveries_;
  const bool is_helped = helpers_ > 0;
  lock.unlock();
  changed_.notify_all();
  consumer_->Work(is_helped);
}

void Helpers::Help() {
  if (consumer_ == nullptr) return;
  std::unique_lock lock(mutex_);
  ++helpers_;
  if (--readers_ == 0) changed_.notify_all();
  for (size_t seen = 0; readers_ > 0;) {
    changed_.wait(lock, [&] { return readers_ == 0 || deliveries_ != seen; });
    seen = deliveries_;
    lock.unlock();
    consumer_->Work(/*is_helped=*/false);
    lock.lock();
  }
}

}  // namespace mastic
