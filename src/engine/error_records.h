#pragma once

#include <atomic>
#include <functional>
#include <vector>

#include "engine/frame.h"

namespace mastic {

// A frame's stages are its source, which is stage 0, and then each of its steps.

/// Decides for one pass which stages set bad records aside, and holds them to the frame's
/// thresholds. Safe from several threads.
class ErrorPolicy {
 public:
  using Observer = std::function<void(size_t stage, const BadRecord&)>;

  explicit ErrorPolicy(const Frame& frame, Observer observer = nullptr);

  bool keeps_any() const { return keeps_any_; }
  /// Makes the log keep or refuse bad records as this stage does.
  void Enter(size_t stage, TaskLog& log);
  /// Sets it aside, and throws if that makes too many.
  void Keep(size_t stage, const BadRecord& record);

 private:
  const Frame& frame_;
  Observer observer_;
  std::vector<bool> keeps_;
  bool keeps_any_ = false;
  std::vector<std::atomic<int64_t>> counts_;
};

struct ErrorRecord {
  std::string source;
  int64_t position = 0;
  std::string cause;
  std::string text;
  bool is_of_last_stage = false;
};

/// Reads the frame and gives its bad records, those of the frames that it was computed from too.
/// From then on, all of these stages set bad records aside.
std::vector<ErrorRecord> FindErrorRecords(const Frame& frame);

/// As errorsAsDynamicFrame gives them.
std::shared_ptr<Frame> ErrorFrame(Session& session, const std::vector<ErrorRecord>& records);

}  // namespace mastic
