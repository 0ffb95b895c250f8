#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>

#include "engine/consumer.h"

namespace mastic {

/// Lets the threads of a pass that have no task do a consumer's work for those that have, as when
/// the input is one file that cannot be split. Safe from several threads.
class Helpers {
 public:
  explicit Helpers(Consumer* consumer) : consumer_(consumer) {}

  /// A thread is about to look for tasks.
  void Enter();
  /// It has handed in a delivery. Does the work that helpers do not keep up with.
  void Delivered();
  /// It has no more tasks. Returns once no thread has.
  void Help();

 private:
  Consumer* consumer_;
  std::mutex mutex_;
  std::condition_variable changed_;
  size_t readers_ = 0;
  size_t helpers_ = 0;
  size_t deliveries_ = 0;
};

}  // namespace mastic
