#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "frame/batch.h"

namespace mastic {

/// Hands prepared rows to a consumer. Deliveries run one at a time, in the order of the rows.
using Delivery = std::function<void()>;

/// One thread's share of a consumer: where the costly preparing of rows happens.
class Lane {
 public:
  virtual ~Lane() = default;
  virtual void StartTask(size_t /*task*/) {}
  virtual void Add(Batch batch, TaskLog& log) = 0;
  /// How much has been added since the last Take().
  virtual size_t bytes() const = 0;
  /// How much to gather before a Take(). The default lets most tasks deliver once.
  virtual size_t delivery_bytes() const { return size_t{6} << 20; }
  virtual Delivery Take() = 0;
};

/// The end of a pipeline.
class Consumer {
 public:
  virtual ~Consumer() = default;
  virtual std::unique_ptr<Lane> NewLane() = 0;
  /// Whether order matters more than speed. If not, a task that cannot be split, such as a large
  /// gzip file, may deliver before earlier tasks have ended.
  virtual bool needs_order() const = 0;
  /// How many threads serve it best, given how many the source would use.
  virtual size_t Threads(size_t for_source) const { return for_source; }
  /// Does the work that deliveries have left. Every thread calls it after handing one in. One that
  /// `is_helped` may leave some to threads that have nothing else to do.
  virtual void Work(bool /*is_helped*/) {}
};

}  // namespace mastic
