#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "base/recipe.h"
#include "engine/consumer.h"
#include "engine/frame.h"

namespace mastic {

/// How executors can each stage a part of a write.
struct Delegation {
  /// Of a Deputy.
  Recipe recipe;
  /// Limits the number of tasks.
  FileCount parts;
};

/// Which of a pass's tasks an executor runs.
struct TaskPlace {
  int index = 0;
  /// Known only if a FileCount limited it.
  int count = 0;
  /// Differs between all attempts at all tasks.
  int64_t attempt = 0;

  /// The number of this task's first file, and how many of the `whole` it has.
  std::pair<int, FileCount> Portion(FileCount whole) const {
    if (!whole.spread) return {index, {1}};
    const auto start = [&](int64_t task) { return static_cast<int>(whole.files * task / count); };
    return {start(index), {start(index + 1) - start(index), true}};
  }
};

/// Stages one attempt at one task of a write. Only the driver publishes, and only one attempt.
class Deputy {
 public:
  virtual ~Deputy() = default;
  virtual Consumer& consumer() = 0;
  /// What StagedWrite::Adopt() takes.
  virtual std::string Finish() = 0;
};

}  // namespace mastic
