#include "cluster/held_rows.h"

#include "base/packing.h"

namespace mastic {
namespace {

/// Each column is a task.
class HeldScan : public Scan {
 public:
  explicit HeldScan(const std::vector<Column>& columns) : columns_(columns) {}

  size_t task_count() const override { return columns_.size(); }
  size_t threads() const override { return 1; }
  bool shows_frame() const override { return true; }
  ReadSummary Summary() const override { return {}; }
  Intake TakeIntake() override { return {}; }

  void Run(size_t task, const Projection& /*projection*/, TaskLog& /*log*/,
           const std::function<void(Batch)>& emit) override {
    emit(ComputedBatch(columns_[task]));
  }

  size_t most_shares() const override { return kUnknownTasks; }
  Recipe Share(size_t begin, size_t end) override {
    return {"held",
            Pack(std::span(columns_).subspan(begin, end - begin) | std::ranges::to<std::vector>())};
  }

 private:
  const std::vector<Column>& columns_;
};

class HeldRows : public Source {
 public:
  HeldRows(Session& session, Field schema, std::vector<Column> columns)
      : Source(session, ""), schema_(std::move(schema)), columns_(std::move(columns)) {}

  std::unique_ptr<Scan> Plan(const Recipient& /*recipient*/) override {
    return std::make_unique<HeldScan>(columns_);
  }
  Field EmptySchema() override { return schema_; }
  std::string name() const override { return ""; }

 private:
  Field schema_;
  std::vector<Column> columns_;
};

}  // namespace

FramePtr HoldRows(const FramePtr& frame, LeafScans& leaves) {
  std::vector<Column> columns;
  const std::unique_ptr<Feed> feed = leaves.Open(frame, Feed::kInOrder);
  while (std::optional<Batch> batch = feed->Next()) columns.push_back(std::move(batch->records));
  return std::make_shared<Frame>(std::make_shared<HeldRows>(
      frame->source().session(), frame->EmptySchema(), std::move(columns)));
}

std::shared_ptr<Source> OpenHeldShare(Session& session, const Recipe& recipe) {
  return std::make_shared<HeldRows>(session, MakeSchema(),
                                    Unpack<std::vector<Column>>(recipe.arguments));
}

}  // namespace mastic
