#include "engine/frame.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "engine/pass.h"
#include "frame/cast.h"
#include "frame/json_printer.h"
#include "transforms/fields.h"

namespace mastic {
namespace {

class Collector : public Consumer {
 public:
  Collector(Field schema, std::vector<Column>& columns)
      : schema_(std::move(schema)), columns_(columns) {}

  bool needs_order() const override { return true; }
  std::unique_ptr<Lane> NewLane() override { return std::make_unique<CollectorLane>(*this); }

 private:
  class CollectorLane : public Lane {
   public:
    explicit CollectorLane(Collector& owner) : owner_(owner) {}

    void Add(Batch batch, TaskLog& /*log*/) override {
      CastLosses none;
      held_->push_back(Cast(std::move(batch.records), owner_.schema_, none));
    }
    size_t bytes() const override { return 0; }
    Delivery Take() override {
      return [&all = owner_.columns_,
              held = std::exchange(held_, std::make_shared<std::vector<Column>>())] {
        std::ranges::move(*held, std::back_inserter(all));
      };
    }

   private:
    Collector& owner_;
    std::shared_ptr<std::vector<Column>> held_ = std::make_shared<std::vector<Column>>();
  };

  Field schema_;
  std::vector<Column>& columns_;
};

}  // namespace

Frame::Frame(std::shared_ptr<Source> source, std::vector<TransformPtr> steps, FileCount file_count)
    : source_(std::move(source)),
      steps_(std::move(steps)),
      file_count_(file_count),
      id_(++source_->session().last_id) {}

std::shared_ptr<Frame> Frame::Then(TransformPtr step) const {
  auto steps = steps_;
  steps.push_back(std::move(step));
  return std::make_shared<Frame>(source_, std::move(steps), file_count_);
}

std::shared_ptr<Frame> Frame::WithFirst(TransformPtr step) const {
  auto steps = steps_;
  steps.insert(steps.begin(), std::move(step));
  return std::make_shared<Frame>(source_, std::move(steps), file_count_);
}

FileCount FileCount::Then(FileCount asked) const {
  if (asked.files < 1)
    throw BadInput("The number of partitions must be at least 1, not {}", asked.files);
  if (asked.spread) return asked;
  return {files > 0 ? std::min(asked.files, files) : asked.files, spread, is_sorted};
}

std::shared_ptr<Frame> Frame::WithFileCount(FileCount file_count) const {
  return WithLayout(file_count_.Then(file_count));
}

std::shared_ptr<Frame> Frame::WithLayout(FileCount file_count) const {
  return std::make_shared<Frame>(source_, steps_, file_count);
}

Projection Frame::Needs(const Projection& wanted) const {
  Projection needs = wanted;
  for (const auto& step : std::views::reverse(steps_)) needs = step->Needs(needs);
  return needs;
}

bool Frame::has_one_schema() const {
  bool fixed = source_->has_fixed_schema();
  for (const auto& step : steps_)
    fixed = step->fixes_schema() || (fixed && !step->follows_values());
  return fixed;
}

bool Frame::follows_values() const {
  return std::ranges::any_of(steps_, &Transform::follows_values);
}

Field Frame::SchemaAfterSteps(const Field& input) const {
  Batch batch{MakeColumn(input)};
  TaskLog log;
  for (const auto& step : steps_) step->Apply(batch, log);
  return TypeOf(batch.records);
}

std::optional<Field> Frame::KnownSchema() const {
  if (has_one_schema())
    return SchemaAfterSteps(source_->has_fixed_schema() ? source_->EmptySchema() : MakeSchema());
  const std::scoped_lock lock(mutex_);
  // With no rows, it is only what EmptySchema() offers in place of one.
  return count_ == 0 ? std::nullopt : schema_;
}

Field Frame::EmptySchema() const { return SchemaAfterSteps(source_->EmptySchema()); }

int64_t Frame::Count() {
  const std::scoped_lock lock(mutex_);
  if (!count_)
    count_ =
        RunPass(*this, *source_->Plan({}), {.wanted = Projection::Nothing(), .label = "counting"})
            .rows;
  return *count_;
}

Field Frame::Schema() {
  if (auto known = KnownSchema()) return *known;
  const PassResult result = RunPass(*this, *source_->Plan({}), {.label = "finding the schema"});
  const std::scoped_lock lock(mutex_);
  count_ = result.rows;
  return schema_.emplace(result.schema);
}

Field Frame::SchemaForQueries() {
  if (has_one_schema()) return Schema();
  const std::unique_ptr<Scan> scan = source_->Plan({.replaces = Replaces::kYes});
  if (const auto declared = follows_values() ? std::nullopt : scan->DeclaredSchema())
    return SchemaAfterSteps(*declared);
  // The scan of a query cannot tell whether its leaves give the rows that they show.
  const auto shows_frame = [&](Source* leaf) { return scan->ScanOf(*leaf).shows_frame(); };
  if (std::ranges::all_of(source_->Leaves(), shows_frame)) return Schema();
  return RunPass(*this, *scan, {.label = "finding the schema", .is_reported = false}).schema;
}

std::string Frame::Show(int64_t rows) {
  Buffer text;
  const Tally tally = VisitFirstBatches(*this, *source_->Plan({}), [&](const Batch& batch) {
    const JsonPrinter printer(batch.records, JsonPrinter::Style::kSpaced);
    for (int64_t row = 0; row < batch.rows() && rows > 0; ++row, --rows) {
      printer.AppendJson(row, text);
      text.Push('\n');
    }
    return rows > 0;
  });
  source_->session().report.AddPass(source_->id(), {}, tally);
  source_->UpdateUse([](Source::Use& use) { use.read = true; });
  return std::string(text.view());
}

Column Frame::FirstRows(int64_t rows) {
  std::vector<Column> parts = {MakeColumn(MakeSchema())};
  const Tally tally = VisitFirstBatches(*this, *source_->Plan({}), [&](const Batch& batch) {
    std::vector<int32_t> first(std::clamp<int64_t>(rows, 0, batch.rows()));
    std::iota(first.begin(), first.end(), 0);
    parts.push_back(TakeRows(batch.records, first));
    return (rows -= batch.rows()) > 0;
  });
  source_->session().report.AddPass(source_->id(), {}, tally);
  MergeTypes(parts, "");
  return Concatenate(std::move(parts));
}

std::vector<Column> Frame::Collect() {
  std::vector<Column> columns;
  const Field schema = Schema();
  Collector collector(schema, columns);
  RunPass(*this, *source_->Plan({}), {.consumer = &collector, .label = "collecting"});
  if (columns.empty()) columns.push_back(MakeColumn(schema));
  return columns;
}

size_t Frame::PartitionCount() {
  const auto files = static_cast<size_t>(file_count_.files);
  if (file_count_.spread) return files;
  size_t tasks = source_->Plan({})->task_count();
  // The result of a query is one stream.
  if (tasks == kUnknownTasks) tasks = 1;
  return files > 0 ? std::min(files, tasks) : tasks;
}

}  // namespace mastic
