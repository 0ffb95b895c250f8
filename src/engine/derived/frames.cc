#include "engine/derived/frames.h"

#include <numeric>

namespace mastic {
namespace {

class UnionSource : public DerivedSource {
 public:
  using DerivedSource::DerivedSource;

  Recipe recipe() const override { return {"union"}; }

  BatchStream Open(LeafScans& leaves) override {
    return [this, &leaves, next = size_t{0},
            feed = std::shared_ptr<Feed>()]() mutable -> PendingBatch {
      while (true) {
        if (auto batch = feed ? feed->Next() : std::nullopt) return Ready(std::move(batch));
        if (next == inputs().size()) return nullptr;
        feed = leaves.Open(inputs()[next++], Feed::kInOrder);
      }
    };
  }
};

class LimitSource : public DerivedSource {
 public:
  LimitSource(const FramePtr& input, Range rows)
      : DerivedSource(input->source().session(), input->EmptySchema(), {input}), rows_(rows) {}

  int64_t EstimatedRows(LeafScans& leaves) override {
    return std::min(rows_.end, DerivedSource::EstimatedRows(leaves));
  }

  BatchStream Open(LeafScans& leaves) override {
    std::shared_ptr<Feed> feed =
        rows_.begin < rows_.end ? leaves.Open(inputs()[0], Feed::kFirstRows) : nullptr;
    return [this, feed = std::move(feed), seen = int64_t{0}]() mutable -> PendingBatch {
      while (auto batch = feed ? feed->Next() : std::nullopt) {
        const int64_t first = std::exchange(seen, seen + batch->rows());
        batch->Filter(
            [&](int32_t row) { return first + row >= rows_.begin && first + row < rows_.end; });
        if (seen >= rows_.end) feed.reset();
        if (batch->rows() > 0) return Ready(std::move(batch));
      }
      return nullptr;
    };
  }

 private:
  Range rows_;
};

class GeneratedSource : public Source {
 public:
  using Make = std::function<Column(int64_t, int64_t)>;

  GeneratedSource(Session& session, Field schema, int64_t rows, Make make, int64_t tasks)
      : Source(session, ""),
        schema_(std::move(schema)),
        rows_(rows),
        make_(std::move(make)),
        tasks_(tasks > 0 ? tasks : rows / kTaskRows + 1) {}

  std::unique_ptr<Scan> Plan(const Recipient& /*recipient*/) override {
    return std::make_unique<GeneratedScan>(*this);
  }
  Field EmptySchema() override { return schema_; }
  bool has_fixed_schema() const override { return true; }
  std::string name() const override { return ""; }

 private:
  class GeneratedScan : public Scan {
   public:
    explicit GeneratedScan(const GeneratedSource& source) : source_(source) {}

    size_t task_count() const override { return source_.tasks_; }
    size_t threads() const override { return source_.session().resources().threads; }
    int64_t EstimatedRows() override { return source_.rows_; }
    bool shows_frame() const override { return true; }
    ReadSummary Summary() const override { return {}; }
    Intake TakeIntake() override { return {}; }

    void Run(size_t task, const Projection& /*projection*/, TaskLog& /*log*/,
             const std::function<void(Batch)>& emit) override {
      const auto start_of = [&](size_t index) {
        return static_cast<int64_t>(Int128{source_.rows_} * index / source_.tasks_);
      };
      const int64_t end = start_of(task + 1);
      for (int64_t row = start_of(task); row < end; row += kBatchRows)
        emit(ComputedBatch(source_.make_(row, std::min(row + kBatchRows, end))));
    }

   private:
    const GeneratedSource& source_;
  };

  static constexpr int64_t kBatchRows = 4096;
  static constexpr int64_t kTaskRows = 32 * kBatchRows;

  Field schema_;
  int64_t rows_;
  Make make_;
  int64_t tasks_;
};

}  // namespace

std::shared_ptr<Source> UnionSourceOf(std::vector<FramePtr> inputs) {
  const FramePtr first = inputs.front();
  return std::make_shared<UnionSource>(first->source().session(), first->EmptySchema(),
                                       std::move(inputs));
}

FramePtr LimitFrame(const FramePtr& input, int64_t offset, int64_t count) {
  return std::make_shared<Frame>(std::make_shared<LimitSource>(
      input, Range{offset, offset + std::min(count, kNoEnd - offset)}));
}

FramePtr GeneratedFrame(Session& session, Field schema, int64_t rows, GeneratedSource::Make make,
                        int64_t tasks) {
  return std::make_shared<Frame>(
      std::make_shared<GeneratedSource>(session, std::move(schema), rows, std::move(make), tasks));
}

FramePtr MemoryFrame(Session& session, Column records) {
  const auto held = std::make_shared<const Column>(std::move(records));
  return GeneratedFrame(session, TypeOf(*held), held->length, [held](int64_t begin, int64_t end) {
    std::vector<int32_t> rows(end - begin);
    std::iota(rows.begin(), rows.end(), begin);
    return TakeRows(*held, rows);
  });
}

}  // namespace mastic
