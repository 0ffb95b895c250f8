#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>

namespace mastic {

/// One line on the terminal that follows a pass, and is wiped at its end. It shows nothing for a
/// short pass, one without a label, or where standard error is not a terminal. Safe from several
/// threads.
class Progress {
 public:
  Progress(std::string label, size_t task_count);
  ~Progress();

  void AddRows(int64_t rows);
  void FinishTask() { ++finished_tasks_; }

 private:
  std::string label_;
  size_t task_count_;
  bool on_terminal_;
  std::atomic<size_t> finished_tasks_ = 0;
  std::atomic<int64_t> rows_ = 0;
  std::mutex mutex_;
  int64_t next_draw_micros_;
  bool drawn_ = false;
};

}  // namespace mastic
