#include "cluster/foreign_write.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/secrets.h"
#include "engine/write.h"

namespace mastic {
namespace {

Json ForeignManifest() { return {{"kind", "spark"}}; }

class ForeignSink : public Sink {
 public:
  ForeignSink(std::string target, Replaces replaces, SparkWrite write)
      : target_(std::move(target)), replaces_(replaces), write_(std::move(write)) {}

  std::string target() const override { return target_; }
  bool needs_schema() const override { return false; }
  Replaces replaces() const override { return replaces_; }
  Json NewManifest() const override { return ForeignManifest(); }
  std::unique_ptr<StagedWrite> Stage(const StageRequest& /*request*/) override {
    return std::make_unique<ForeignWrite>(target_, replaces_, write_);
  }
  bool Resolve(const Json& /*manifest*/) override {
    throw OutcomeUnknown("Spark's own writer leaves no trace that Mastic can read");
  }

 private:
  std::string target_;
  Replaces replaces_;
  SparkWrite write_;
};

}  // namespace

PassResult ForeignWrite::Plan(SparkEngine& engine, const Frame& frame,
                              std::shared_ptr<LeafScans> leaves) {
  const auto& rows = static_cast<const SparkRows&>(frame.source());
  // A target must not be replaced when there is no new input, which only reading can tell.
  for (const FramePtr& input : replaces_ == Replaces::kNo ? std::vector<FramePtr>() : rows.inputs())
    RunPass(*input, *leaves->Of(input->source()), {.wanted = Projection::Nothing()});
  action_.emplace(engine, std::move(leaves)).Include(rows);
  return {.rows = -1};
}

Json ForeignWrite::Seal(const Field& /*schema*/) { return ForeignManifest(); }

WriteSummary ForeignWrite::Publish() {
  write_(action_->overrides());
  try {
    action_->Finish();
  } catch (const Error& error) {
    throw OutcomeUnknown("Spark has written to {}. {}", target_, error.what());
  }
  return {.target = target_};
}

void WriteForeign(SparkEngine& engine, const DataFrame& rows, const std::string& target,
                  Replaces replaces, const SparkWrite& write) {
  const FramePtr frame = engine.FromDataFrame(rows, MakeSchema());
  if (std::ranges::none_of(frame->source().Leaves(), &Source::job)) return write({});
  Write(
      *frame,
      [&] { return std::make_unique<ForeignSink>(WithoutPasswords(target), replaces, write); }, "");
}

}  // namespace mastic
