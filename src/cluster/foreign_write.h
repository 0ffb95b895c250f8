// Writes that Spark makes with its own code, as to a lake format.

#pragma once

#include "cluster/spark_engine.h"
#include "engine/sink.h"

namespace mastic {

/// Has Spark write the rows. After kOutcomeUnknown they may be in the target; after any other error
/// they are not.
using SparkWrite = std::function<void(const Overrides& overrides)>;

/// Spark stages and publishes in one call, so all of that counts as publishing.
class ForeignWrite : public StagedWrite {
 public:
  ForeignWrite(std::string target, Replaces replaces, SparkWrite write)
      : target_(std::move(target)), replaces_(replaces), write_(std::move(write)) {}

  /// Stands in for the pass over a frame that FromDataFrame() gave.
  PassResult Plan(SparkEngine& engine, const Frame& frame, std::shared_ptr<LeafScans> leaves);

  std::unique_ptr<Lane> NewLane() override { return nullptr; }
  bool needs_order() const override { return false; }
  Json Seal(const Field& schema) override;
  WriteSummary Publish() override;

 private:
  std::string target_;
  Replaces replaces_;
  SparkWrite write_;
  std::optional<SparkEngine::Action> action_;
};

/// If the rows are bookmarked, the write goes through the journal.
void WriteForeign(SparkEngine& engine, const DataFrame& rows, const std::string& target,
                  Replaces replaces, const SparkWrite& write);

}  // namespace mastic
