#include "cluster/spark_engine.h"

#include <algorithm>
#include <set>

#include "base/packing.h"
#include "cluster/foreign_write.h"
#include "cluster/held_rows.h"
#include "engine/sink.h"

namespace mastic {

std::optional<PassResult> SparkEngine::TryPass(const Frame& frame, Scan& scan,
                                               const PassOptions& options) {
  if (auto* foreign = dynamic_cast<ForeignWrite*>(options.consumer))
    return foreign->Plan(*this, frame, LeavesOf(scan));
  auto* write = dynamic_cast<StagedWrite*>(options.consumer);
  if ((options.consumer != nullptr && write == nullptr) || scan.task_count() == 0)
    return std::nullopt;
  Shipment shipment(
      frame, [&](Source& leaf) -> Scan& { return scan.ScanOf(leaf); }, options.observe_bad_record);
  std::optional<Delegation> delegation;
  if (shipment.is_possible()) delegation = write == nullptr ? Delegation() : write->Delegate();
  const std::vector<int> counts =
      delegation ? shipment.CountTasks(host_->Slots(), delegation->parts) : std::vector<int>();
  if (counts.empty()) {
    if (write != nullptr)
      session_.report.Note(fmt::format("The write {} ran on the driver alone.", options.label));
    return std::nullopt;
  }

  Action action(*this, LeavesOf(scan));
  for (const SparkRows* rows : shipment.DataFrames()) action.Include(*rows);
  const TaskGoal goal{delegation->recipe, options.wanted, options.expected_schema};
  int tasks = 0;
  for (size_t branch = 0; branch < counts.size(); ++branch) {
    const std::vector<std::string> results =
        host_->Run(shipment.Job(branch, counts, tasks, goal), action.overrides());
    tasks += std::max(counts[branch], static_cast<int>(results.size()));
    for (const std::string& packed : results) {
      auto result = Unpack<TaskResult>(packed);
      if (result.outgrew_schema) throw SchemaOutgrown();
      if (write != nullptr) write->Adopt(result.from_deputy);
      shipment.Receive(std::move(result));
    }
  }
  action.Finish();
  return shipment.Conclude(options.is_reported);
}

FramePtr SparkEngine::Join(const FramePtr& left, const FramePtr& right, const std::string& type,
                           const std::string& condition, const Field& schema) {
  return FromDataFrame(host_->Join(ToDataFrame(left), ToDataFrame(right), type, condition), schema);
}

void SparkEngine::Gather() {
  const std::vector<std::string> results = host_->TakeResults();
  const std::scoped_lock lock(mutex_);
  std::set<std::shared_ptr<Export>> changed;
  for (const std::string& packed : results) {
    auto result = Unpack<TaskResult>(packed);
    if (const std::shared_ptr<Export> exported = listeners_[result.shipment].lock()) {
      exported->shipment->Receive(std::move(result));
      changed.insert(exported);
    }
  }
  for (const auto& exported : changed) exported->shipment->Conclude(/*is_reported=*/true);
}

DataFrame SparkEngine::ToDataFrame(const FramePtr& frame) {
  const std::shared_ptr<Export> exported =
      MakeExport(frame, std::make_shared<LeafScans>(Recipient()), {});
  const int64_t number = exported->shipment->id();
  {
    const std::scoped_lock lock(mutex_);
    exports_[number] = exported;
  }
  const bool is_partitioned =
      std::ranges::fold_left(exported->counts, 0, std::plus()) == frame->file_count().files;
  return host_->Export(number, std::exchange(exported->jobs, {}), frame->EmptySchema(),
                       is_partitioned ? FileCount() : frame->file_count());
}

FramePtr SparkEngine::FromDataFrame(const DataFrame& rows, Field schema) {
  SparkHost::Lineage lineage = host_->LineageOf(rows);
  std::erase_if(lineage.exports, [&](int64_t number) { return !FindExport(number); });
  std::vector<FramePtr> inputs;
  inputs.reserve(lineage.exports.size());
  for (const int64_t number : lineage.exports) inputs.push_back(FindExport(number)->frame);
  return std::make_shared<Frame>(std::make_shared<SparkRows>(*this, rows, std::move(lineage),
                                                             std::move(schema), std::move(inputs)));
}

std::shared_ptr<SparkEngine::Export> SparkEngine::MakeExport(const FramePtr& frame,
                                                             std::shared_ptr<LeafScans> leaves,
                                                             std::vector<int> counts) {
  const auto made = std::make_shared<Export>(frame, std::move(leaves));
  const auto ship = [&](FramePtr shipped) {
    made->shipped = std::move(shipped);
    made->shipment = std::make_unique<Shipment>(
        *made->shipped, [&](Source& leaf) -> Scan& { return *made->leaves->Of(leaf); });
    if (made->shipment->is_possible())
      made->counts = made->shipment->CountTasks(host_->Slots(), {});
    return !made->counts.empty();
  };
  if (!ship(frame)) ship(HoldRows(frame, *made->leaves));
  if (!counts.empty()) made->counts = std::move(counts);
  for (int tasks = 0; const int count : made->counts) {
    made->jobs.push_back(made->shipment->Job(made->jobs.size(), made->counts, tasks, {}));
    tasks += count;
  }
  const std::scoped_lock lock(mutex_);
  listeners_[made->shipment->id()] = made;
  return made;
}

std::shared_ptr<SparkEngine::Export> SparkEngine::FindExport(int64_t number) {
  const std::scoped_lock lock(mutex_);
  return exports_.contains(number) ? exports_.at(number) : nullptr;
}

void SparkEngine::Action::Include(const SparkRows& rows) {
  for (const int64_t number : rows.lineage().exports) {
    const std::shared_ptr<Export> exported = engine_.FindExport(number);
    const Source* differing = nullptr;
    for (Source* leaf : exported->frame->source().Leaves()) {
      if (leaf->job() == nullptr) continue;
      bookmarked_.push_back(leaf);
      if (!leaves_->Of(*leaf)->shows_frame()) differing = leaf;
    }
    if (differing == nullptr) continue;
    if (std::ranges::contains(rows.lineage().frozen, number)) {
      throw Conflict(
          "This write needs other rows of {} than its RDD or checkpoint has, since a failed run "
          "has delivered some, or since it replaces its target and a file has grown",
          differing->name())
          .Hint(
              "Keep the rows in DataFrames. Or move the newer files away for one run, or run with "
              "--bookmark-rows files.");
    }
    if (overrides_.contains(number)) continue;
    stand_ins_.push_back(engine_.MakeExport(exported->frame, leaves_, exported->counts));
    for (SparkJob& job : stand_ins_.back()->jobs)
      overrides_[number].push_back(std::move(job.tasks));
  }
}

void SparkEngine::Action::Finish() {
  engine_.Gather();
  for (Source* leaf : bookmarked_) {
    leaf->UpdateUse([](Source::Use& use) { use.read = true; });
    if (Scan& scan = *leaves_->Of(*leaf); scan.shows_frame()) scan.rows_given = leaf->use().rows;
  }
}

}  // namespace mastic
