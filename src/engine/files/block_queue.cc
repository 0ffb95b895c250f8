#include "engine/files/block_queue.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/stop.h"

namespace mastic {

void BlockQueue::Add(Job job) {
  const std::scoped_lock lock(mutex_);
  job.turn = job.file->turns_given++;
  waiting_bytes_ += job.bytes;
  jobs_.push_back(std::move(job));
}

void BlockQueue::Work(size_t bytes_to_leave) {
  std::unique_lock lock(mutex_);
  while (!jobs_.empty() && !failed_ && waiting_bytes_ >= bytes_to_leave) {
    Job job = std::move(jobs_.front());
    jobs_.pop_front();
    waiting_bytes_ -= job.bytes;
    lock.unlock();
    try {
      Run(std::move(job));
    } catch (...) {
      lock.lock();
      failed_ = true;
      turn_taken_.notify_all();
      throw;
    }
    lock.lock();
  }
}

void BlockQueue::Run(Job job) {
  CheckStop();
  File& file = *job.file;
  const std::unique_ptr<Block> block =
      job.pieces.empty() ? nullptr : encoder_.Encode(std::move(job.pieces));
  // Jobs start in order, so the one before is already under way.
  std::unique_lock lock(mutex_);
  turn_taken_.wait(lock, [&] { return failed_ || file.turns_taken == job.turn; });
  if (failed_) return;
  lock.unlock();
  if (!file.staged) {
    file.staged = file.stage();
    file.writer = encoder_.Open(*file.staged);
  }
  if (block) file.writer->Append(*block);
  std::optional<StagedReceipt> receipt;
  if (job.closes) {
    file.writer->Finish();
    receipt = file.staged->Close();
  }
  lock.lock();
  if (receipt) receipts_.push_back(std::move(*receipt));
  ++file.turns_taken;
  turn_taken_.notify_all();
}

std::vector<StagedReceipt> BlockQueue::Finish(size_t threads) {
  ParallelFor(std::min(threads, jobs_.size()), threads, [this](size_t /*thread*/) { Work(0); });
  std::ranges::sort(receipts_, {}, &StagedReceipt::uri);
  return receipts_;
}

}  // namespace mastic
