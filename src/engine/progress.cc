#include "engine/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

#include "base/clock.h"
#include "base/text.h"

namespace mastic {
namespace {

constexpr int64_t kDrawEveryMicros = 200'000;
constexpr const char* kWipeLine = "\r\x1b[K";

}  // namespace

Progress::Progress(std::string label, size_t task_count)
    : label_(std::move(label)),
      task_count_(task_count),
      on_terminal_(!label_.empty() && isatty(STDERR_FILENO) == 1),
      next_draw_micros_(NowMicros() + kDrawEveryMicros) {}

Progress::~Progress() {
  if (drawn_) std::fputs(kWipeLine, stderr);
}

void Progress::AddRows(int64_t rows) {
  if (!on_terminal_) return;
  rows_ += rows;
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock.owns_lock() || NowMicros() < next_draw_micros_) return;
  next_draw_micros_ = NowMicros() + kDrawEveryMicros;
  drawn_ = true;
  fmt::print(stderr, "{}{:3}%  {}  {:.50}", kWipeLine, finished_tasks_ * 100 / task_count_,
             Counted(rows_, "row"), label_);
}

}  // namespace mastic
