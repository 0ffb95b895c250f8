#include "cluster/executor.h"

#include <algorithm>

#include "base/packing.h"
#include "cluster/held_rows.h"
#include "cluster/spark_rows.h"
#include "cluster/steps.h"
#include "engine/derived/frames.h"
#include "engine/files/file_share.h"
#include "engine/files/file_staging.h"
#include "engine/tables/table_source.h"
#include "engine/tables/table_write.h"

namespace mastic {
namespace {

/// A process runs one task after another, and keeps its connections to S3 between them. Its home
/// holds nothing that lasts.
Workspace& WorkspaceFor(const std::string& s3_root, const TaskContext& context) {
  static auto* workspace = new std::optional<Workspace>();
  if (!*workspace || (*workspace)->settings.s3_root != s3_root) {
    const Resources machine = Resources::OfMachine();
    workspace->emplace(Settings{
        .home = context.scratch_folder,
        .s3_root = s3_root,
        .resources = {context.threads, machine.memory_bytes / machine.threads * context.threads}});
  }
  return **workspace;
}

class StreamedRows : public DerivedSource {
 public:
  StreamedRows(Session& session, Field schema, ColumnStream input)
      : DerivedSource(session, std::move(schema), {}), input_(std::move(input)) {}

  BatchStream Open(LeafScans& /*leaves*/) override {
    return BatchesOf(std::exchange(input_, nullptr), schema());
  }

 private:
  ColumnStream input_;
};

std::shared_ptr<Source> OpenShare(Session& session, const Recipe& recipe, ColumnStream input) {
  if (recipe.maker == "files") return OpenFileShare(session, recipe);
  if (recipe.maker == "table") return OpenTableShare(session, recipe);
  if (recipe.maker == "held") return OpenHeldShare(session, recipe);
  return std::make_shared<StreamedRows>(session, Unpack<Field>(recipe.arguments), std::move(input));
}

}  // namespace

Attempt::Attempt(std::string_view packed_task, const TaskContext& context)
    : task_(Unpack<Task>(packed_task)),
      place_{task_.first_index + context.index, task_.count, context.attempt},
      session_(WorkspaceFor(task_.s3_root, context), {"executor", 0}, "executor"),
      result_{task_.shipment, task_.branch, context.index,
              std::vector<TaskResult::Level>(task_.levels.size())},
      bad_records_(task_.levels.size()) {
  session_.flags.keep_bad_records = task_.keeps_bad_records;
  session_.relay = this;
  for (TaskLevel& level : task_.levels) AddLevel(level, context);
}

Attempt::~Attempt() = default;

void Attempt::AddLevel(TaskLevel& level, const TaskContext& context) {
  const auto recipe_of = [&](TaskPart& part) -> const Recipe& {
    if (part.function >= 0) part.recipe.function = context.functions.at(part.function);
    return part.recipe;
  };
  const Recipe& recipe = recipe_of(level.source);
  const std::shared_ptr<Source> source =
      frames_.empty()   ? OpenShare(session_, recipe, context.input)
      : recipe.function ? context.make_source(recipe, frames_.back(), first_partition_)
                        : UnionSourceOf({frames_.back()});
  source->keeps_bad_records = level.source.keeps_bad_records;
  std::vector<TransformPtr> steps;
  for (TaskPart& part : level.steps) {
    const TransformPtr known = RemakeStep(part.recipe);
    steps.push_back(known ? known : context.make_step(recipe_of(part)));
    steps.back()->keeps_bad_records = part.keeps_bad_records;
  }
  // Only a function over partitions looks at these.
  const size_t next = frames_.size() + 1;
  const bool is_mapped = next < task_.levels.size() && task_.levels[next].source.function >= 0;
  const auto [first, partitions] = place_.Portion(is_mapped ? level.file_count : FileCount());
  first_partition_ = first;
  frames_.push_back(std::make_shared<Frame>(source, std::move(steps), partitions));
}

std::string Attempt::Run() {
  const TaskGoal& goal = task_.goal;
  std::unique_ptr<Deputy> deputy;
  if (goal.deputy)
    deputy = (goal.deputy.maker == "files" ? MakeFileDeputy : MakeTableDeputy)(session_,
                                                                               goal.deputy, place_);
  try {
    const Frame& frame = *frames_.back();
    RunPass(frame, *frame.source().Plan({}),
            {.consumer = deputy ? &deputy->consumer() : nullptr,
             .wanted = goal.wanted,
             .expected_schema = goal.expected_schema});
  } catch (const SchemaOutgrown&) {
    return Pack(TaskResult{.outgrew_schema = true});
  }
  if (deputy) result_.from_deputy = deputy->Finish();
  return Finish();
}

std::optional<Column> Attempt::Next() {
  const FramePtr& frame = frames_.back();
  if (!feed_) feed_ = std::make_unique<Feed>(frame, frame->source().Plan({}), Feed::kInOrder);
  std::optional<Batch> batch = feed_->Next();
  return batch ? std::optional(std::move(batch->records)) : std::nullopt;
}

std::string Attempt::Finish() {
  feed_.reset();
  result_.from_source = frames_[0]->source().ForDriver();
  return Pack(result_);
}

void Attempt::Keep(const Frame* frame, size_t stage, const BadRecord& record) {
  const std::scoped_lock lock(mutex_);
  const RowOrigin& origin = *record.origin;
  const bool locates = ++located_ <= BadRecordFile::kLocatedRecords;
  (frame == nullptr ? result_.salvaged_records : bad_records_[LevelOf(*frame)])
      .emplace_back(stage, origin.uri(), record.position,
                    locates ? origin.Locate(record.position) : "", record.cause, record.text);
}

void Attempt::Found(const Frame& frame, const Findings& findings) {
  const std::scoped_lock lock(mutex_);
  const size_t level = LevelOf(frame);
  result_.levels[level] = {findings, std::exchange(bad_records_[level], {})};
}

size_t Attempt::LevelOf(const Frame& frame) const {
  return std::ranges::find(frames_, &frame, &FramePtr::get) - frames_.begin();
}

}  // namespace mastic
