#include "engine/error_records.h"

#include <algorithm>
#include <set>

#include "base/utf8.h"
#include "engine/cluster.h"
#include "engine/derived/frames.h"
#include "engine/pass.h"
#include "frame/type_names.h"
#include "frame/value_printer.h"

namespace mastic {
namespace {

/// Null unless this stage is a threshold, which applies to the stage before it.
const ErrorLimits* LimitsAt(const Frame& frame, size_t stage) {
  return stage == 0 ? nullptr : frame.steps()[stage - 1]->error_limits();
}

/// Adds the frames that this one is computed from, and then itself, and lets their stages go on.
void AskForErrors(const Frame& frame, std::vector<const Frame*>& frames) {
  if (std::ranges::count(frames, &frame) > 0) return;
  if (const auto* derived = dynamic_cast<const DerivedSource*>(&frame.source())) {
    for (const FramePtr& input : derived->inputs()) AskForErrors(*input, frames);
  }
  frame.source().keeps_bad_records = true;
  for (const TransformPtr& step : frame.steps()) step->keeps_bad_records = true;
  frames.push_back(&frame);
}

}  // namespace

ErrorPolicy::ErrorPolicy(const Frame& frame, Observer observer)
    : frame_(frame),
      observer_(std::move(observer)),
      keeps_(frame.steps().size() + 1, frame.source().session().flags.keep_bad_records),
      counts_(keeps_.size()) {
  if (frame.source().keeps_bad_records) keeps_[0] = true;
  for (size_t stage = 1; stage < keeps_.size(); ++stage) {
    if (frame.steps()[stage - 1]->keeps_bad_records) keeps_[stage] = true;
    if (const ErrorLimits* limits = LimitsAt(frame, stage))
      std::fill(keeps_.begin() + (limits->total > 0 ? 0 : stage - 1), keeps_.begin() + stage, true);
  }
  keeps_any_ = std::ranges::count(keeps_, true) > 0;
}

void ErrorPolicy::Enter(size_t stage, TaskLog& log) {
  if (!keeps_any_) return;
  log.keep_bad_record = nullptr;
  if (keeps_[stage])
    log.keep_bad_record = [this, stage](const BadRecord& record) { Keep(stage, record); };
}

void ErrorPolicy::Keep(size_t stage, const BadRecord& record) {
  if (Relay* relay = frame_.source().session().relay) return relay->Keep(&frame_, stage, record);
  BadRecordFile& file = frame_.source().session().bad_records;
  file.Keep(record);
  if (observer_) observer_(stage, record);
  ++counts_[stage];
  int64_t total = 0;
  for (size_t at = 0; at < counts_.size(); total += counts_[at++]) {
    const ErrorLimits* limits = LimitsAt(frame_, at);
    if (limits == nullptr) continue;
    const bool of_stage = limits->stage > 0 && counts_[at - 1] > limits->stage;
    if (of_stage || (limits->total > 0 && total > limits->total)) {
      throw BadInput("There are more bad records than the {}Threshold of {}",
                     of_stage ? "stage" : "total", of_stage ? limits->stage : limits->total)
          .Hint(fmt::format("Those met so far are in {}.", file.path()));
    }
  }
}

std::vector<ErrorRecord> FindErrorRecords(const Frame& frame) {
  std::vector<const Frame*> frames;
  AskForErrors(frame, frames);
  std::mutex mutex;
  std::vector<ErrorRecord> records;
  // Frames that branch from one another share stages, whose records count once.
  std::set<const void*> counted;
  for (const Frame* part : frames) {
    std::vector<bool> is_new = {counted.insert(&part->source()).second};
    for (const TransformPtr& step : part->steps())
      is_new.push_back(counted.insert(step.get()).second);
    size_t last = part->steps().size();
    while (LimitsAt(*part, last) != nullptr) --last;
    const auto observe = [&](size_t stage, const BadRecord& record) {
      const std::scoped_lock lock(mutex);
      if (is_new[stage])
        records.push_back({record.origin->uri(), record.position, record.cause, record.text,
                           part == &frame && stage == last});
    };
    RunPass(*part, *part->source().Plan({}),
            {.label = "finding bad records", .observe_bad_record = observe});
  }
  std::ranges::sort(records, {}, [](const ErrorRecord& record) {
    return std::tie(record.source, record.position, record.text, record.cause);
  });
  return records;
}

std::shared_ptr<Frame> ErrorFrame(Session& session, const std::vector<ErrorRecord>& records) {
  Column frame = MakeColumn(
      ParseType("struct<error:struct<msg:string,input:string,bytesread:long,source:string>>"));
  Column& error = frame.children[0];
  for (const ErrorRecord& record : records) {
    error.children[0].PushBytes(record.cause);
    Column& input = error.children[1];
    IsUtf8(record.text) ? input.values.Append(record.text)
                        : AppendBase64(record.text, input.values);
    input.EndBytes();
    error.children[2].Push(record.position);
    error.children[3].PushBytes(record.source);
  }
  frame.length = error.length = std::ssize(records);
  return MemoryFrame(session, std::move(frame));
}

}  // namespace mastic
