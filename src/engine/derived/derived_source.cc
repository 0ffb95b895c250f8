#include "engine/derived/derived_source.h"

#include <numeric>

namespace mastic {
namespace {

class ComputedOrigin : public RowOrigin {
 public:
  const std::string& uri() const override { return uri_; }
  std::string Locate(int64_t /*position*/) const override { return "a row of the query's result"; }

 private:
  std::string uri_;
};

/// Takes a stream's batches in order, a few to a task.
class StreamScan : public Scan {
 public:
  StreamScan(DerivedSource& source, std::shared_ptr<LeafScans> leaves)
      : source_(source), leaves_(std::move(leaves)) {}

  size_t task_count() const override { return kUnknownTasks; }
  size_t threads() const override { return source_.session().resources().threads; }
  int64_t EstimatedRows() override { return source_.EstimatedRows(*leaves_); }
  Scan& ScanOf(Source& leaf) override { return *leaves_->Of(leaf); }
  bool shows_frame() const override { return true; }
  ReadSummary Summary() const override { return {}; }
  Intake TakeIntake() override { return {}; }
  const std::shared_ptr<LeafScans>& leaves() const { return leaves_; }

  bool Prepare(size_t task) override {
    constexpr size_t kBatchesPerTask = 12;
    const std::scoped_lock lock(stream_mutex_);
    try {
      if (!stream_ && !ended_) Start();
      for (; prepared_ <= task && !ended_; ++prepared_) {
        std::vector<PendingBatch> batches;
        // The first task is short, for those who want only the first rows.
        while (batches.size() < (prepared_ == 0 ? 1 : kBatchesPerTask) &&
               !(ended_ = !batches.emplace_back(stream_())))
          continue;
        if (ended_) batches.pop_back();
        const std::scoped_lock tasks_lock(tasks_mutex_);
        tasks_[prepared_] = std::move(batches);
      }
    } catch (...) {
      failure_ = std::current_exception();
      ended_ = true;
    }
    if (task >= prepared_ && failure_) std::rethrow_exception(failure_);
    return task < prepared_;
  }

  void Run(size_t task, const Projection& /*projection*/, TaskLog& /*log*/,
           const std::function<void(Batch)>& emit) override {
    std::unique_lock lock(tasks_mutex_);
    std::vector<PendingBatch> batches = std::move(tasks_.extract(task).mapped());
    lock.unlock();
    for (PendingBatch& make : batches) emit(std::exchange(make, nullptr)());
  }

 private:
  void Start() {
    // A query may find that it needs none of a leaf's rows; it has dealt with them all the same.
    for (Source* leaf : source_.Leaves())
      leaf->UpdateUse([](Source::Use& use) { use.read = true; });
    stream_ = source_.Open(*leaves_);
  }

  DerivedSource& source_;
  std::shared_ptr<LeafScans> leaves_;
  std::mutex stream_mutex_;
  BatchStream stream_;
  size_t prepared_ = 0;
  bool ended_ = false;
  std::exception_ptr failure_;
  std::mutex tasks_mutex_;
  std::map<size_t, std::vector<PendingBatch>> tasks_;
};

}  // namespace

std::shared_ptr<Scan> LeafScans::Of(Source& source) {
  if (auto* derived = dynamic_cast<DerivedSource*>(&source))
    return derived->PlanOn(shared_from_this());
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<Scan>& scan = scans_[&source];
  const bool is_journaled = source.job() == source.session().job.get() && !source.use().committed;
  if (!scan) scan = source.Plan({is_journaled ? recipient_.slot : kNoSlot, recipient_.replaces});
  return scan;
}

std::unique_ptr<Scan> DerivedSource::PlanOn(std::shared_ptr<LeafScans> leaves) {
  return std::make_unique<StreamScan>(*this, std::move(leaves));
}

std::vector<Source*> DerivedSource::Leaves() {
  std::vector<Source*> leaves;
  for (const FramePtr& input : inputs_)
    std::ranges::copy(input->source().Leaves(), std::back_inserter(leaves));
  std::ranges::sort(leaves, {}, &Source::id);
  leaves.erase(std::ranges::unique(leaves).begin(), leaves.end());
  return leaves;
}

int64_t DerivedSource::EstimatedRows(LeafScans& leaves) {
  int64_t rows = 0;
  for (const FramePtr& input : inputs_) rows += leaves.Of(input->source())->EstimatedRows();
  return rows;
}

std::shared_ptr<LeafScans> LeavesOf(Scan& scan) {
  const auto* stream = dynamic_cast<StreamScan*>(&scan);
  return stream == nullptr ? nullptr : stream->leaves();
}

Batch ComputedBatch(Column records) {
  static const ComputedOrigin kOrigin;
  Batch batch{std::move(records), &kOrigin, {}};
  batch.positions.resize(batch.rows());
  std::iota(batch.positions.begin(), batch.positions.end(), 0);
  return batch;
}

PendingBatch Ready(std::optional<Batch> batch) {
  if (!batch) return nullptr;
  return [held = std::make_shared<Batch>(std::move(*batch))] { return std::move(*held); };
}

}  // namespace mastic
