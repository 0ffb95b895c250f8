#pragma once

#include <map>

#include "engine/derived/feed.h"

namespace mastic {

using FramePtr = std::shared_ptr<Frame>;

/// The scans of the files and tables below a query, for one recipient. However often the query
/// uses one of them, it is planned once. Safe from several threads.
class LeafScans : public std::enable_shared_from_this<LeafScans> {
 public:
  explicit LeafScans(Recipient recipient) : recipient_(recipient) {}

  /// For a source that is itself derived, a new scan on the same leaves.
  std::shared_ptr<Scan> Of(Source& source);
  std::unique_ptr<Feed> Open(const FramePtr& frame, Feed::Order order) {
    return std::make_unique<Feed>(frame, Of(frame->source()), order);
  }

 private:
  Recipient recipient_;
  std::mutex mutex_;
  std::map<Source*, std::shared_ptr<Scan>> scans_;
};

/// Makes a batch. Several may run at once.
using PendingBatch = std::function<Batch()>;

/// Gives batches in order, then an empty function. One thread at a time.
using BatchStream = std::function<PendingBatch()>;

/// Rows that are computed from other frames, and mostly have one schema. Bookmarks and the journal
/// see through it to its leaves.
class DerivedSource : public Source {
 public:
  DerivedSource(Session& session, Field schema, std::vector<FramePtr> inputs)
      : Source(session, ""), schema_(std::move(schema)), inputs_(std::move(inputs)) {}

  std::unique_ptr<Scan> Plan(const Recipient& recipient) override {
    return PlanOn(std::make_shared<LeafScans>(recipient));
  }
  std::unique_ptr<Scan> PlanOn(std::shared_ptr<LeafScans> leaves);
  Field EmptySchema() override { return schema_; }
  bool has_fixed_schema() const override { return true; }
  std::vector<Source*> Leaves() override;
  std::string name() const override { return ""; }

  /// Starts to compute the rows. `leaves` outlives the stream.
  virtual BatchStream Open(LeafScans& leaves) = 0;
  virtual int64_t EstimatedRows(LeafScans& leaves);
  /// Set if an executor can compute its part of the rows from a part of any one input.
  virtual Recipe recipe() const { return {}; }
  /// Whether the rows of one input are matched against those of another.
  virtual bool matches_inputs() const { return false; }
  const std::vector<FramePtr>& inputs() const { return inputs_; }

 protected:
  const Field& schema() const { return schema_; }

 private:
  Field schema_;
  std::vector<FramePtr> inputs_;
};

/// Null unless the scan is of a derived source.
std::shared_ptr<LeafScans> LeavesOf(Scan& scan);

/// Rows that were not read from anywhere.
Batch ComputedBatch(Column records);

/// A batch that is ready, or an empty function for none.
PendingBatch Ready(std::optional<Batch> batch);

}  // namespace mastic
