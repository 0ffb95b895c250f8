#include "engine/pass.h"

#include <algorithm>
#include <atomic>
#include <set>

#include "base/parallel.h"
#include "base/stop.h"
#include "base/text.h"
#include "engine/cluster.h"
#include "engine/helpers.h"
#include "engine/progress.h"
#include "engine/sequencer.h"
#include "frame/merge.h"

namespace mastic {
namespace {

/// Leaves a task whose remaining rows are not needed.
struct LeaveTask {};

Projection ToRead(const Frame& frame, const ErrorPolicy& errors, const Projection& wanted) {
  // A bad record is kept whole.
  return errors.keeps_any() ? Projection() : frame.Needs(wanted);
}

/// Leaves the log as the source needs it.
void ApplySteps(const Frame& frame, ErrorPolicy& errors, Batch& batch, TaskLog& log) {
  for (size_t i = 0; i < frame.steps().size(); ++i) {
    errors.Enter(i + 1, log);
    frame.steps()[i]->Apply(batch, log);
  }
  errors.Enter(0, log);
}

/// A misspelt name would otherwise give a column of nulls without a word.
void NoteMissingFields(const Frame& frame, const Field& source_schema) {
  std::set<std::string> seen;
  for (const Field& field : source_schema.children) {
    seen.insert(Lower(field.name));
    seen.insert(Lower(field.name.substr(0, field.name.find('.'))));
  }
  std::vector<std::string> missing;
  // Later steps may name fields that earlier ones make.
  const Projection needs = frame.steps().empty() ? Projection() : frame.steps()[0]->Needs({});
  for (const auto& [name, part] : needs.fields) {
    if (!seen.contains(name) && name.find('.') == std::string::npos) missing.push_back(name);
  }
  if (missing.empty() || frame.source().name().empty() || frame.source().has_fixed_schema()) return;
  frame.source().session().report.Note(
      fmt::format("No record read from {} has the fields {}, so they are null.",
                  frame.source().name(), Join(missing)));
}

class Pass {
 public:
  Pass(const Frame& frame, Scan& scan, const PassOptions& options)
      : frame_(frame),
        scan_(scan),
        options_(options),
        session_(frame.source().session()),
        errors_(frame, options.observe_bad_record),
        projection_(ToRead(frame, errors_, options.wanted)),
        sequencer_(session_.resources().reorder_bytes(),
                   options.consumer != nullptr && options.consumer->needs_order()),
        helpers_(options.consumer),
        progress_(scan.task_count() == kUnknownTasks ? "" : options.label, scan.task_count()) {}

  Findings Run() {
    size_t threads = scan_.threads();
    if (options_.consumer != nullptr) threads = options_.consumer->Threads(threads);
    constexpr size_t kThreadsPerTask = 4;
    const size_t tasks = std::min(threads, scan_.task_count());
    threads = options_.consumer != nullptr ? std::min(threads, tasks * kThreadsPerTask) : tasks;
    RunOnThreads(threads, [this] {
      helpers_.Enter();
      RunTasks();
      try {
        helpers_.Help();
      } catch (...) {
        sequencer_.Fail(0, std::current_exception());
      }
    });
    sequencer_.RethrowFailure();
    return std::move(findings_);
  }

 private:
  void RunTasks() {
    std::unique_ptr<Lane> lane;
    std::optional<Field> expected = options_.expected_schema;
    for (size_t task = next_task_++; task < scan_.task_count() && !sequencer_.Abandoned(task);
         task = next_task_++) {
      try {
        if (!scan_.Prepare(task)) return;
        if (options_.consumer != nullptr && !lane) lane = options_.consumer->NewLane();
        RunTask(task, lane.get(), expected);
      } catch (const LeaveTask&) {
        return;
      } catch (...) {
        sequencer_.Fail(task, std::current_exception());
      }
    }
  }

  void RunTask(size_t task, Lane* lane, std::optional<Field>& expected) {
    const auto found = std::make_shared<Findings>();
    TaskLog log = session_.NewTaskLog();
    log.task = task;
    errors_.Enter(0, log);
    if (lane != nullptr) lane->StartTask(task);
    scan_.Run(task, projection_, log, [&](Batch batch) {
      CheckStop();
      if (sequencer_.Abandoned(task)) throw LeaveTask();
      found->result.rows_read += batch.rows();
      progress_.AddRows(batch.rows());
      MergeType(batch.records, found->source_schema);
      ApplySteps(frame_, errors_, batch, log);
      if (batch.rows() == 0) return;
      found->result.rows += batch.rows();
      const bool changed = MergeType(batch.records, found->result.schema);
      if (changed && expected && MergeType(batch.records, *expected)) throw SchemaOutgrown();
      if (lane == nullptr) return;
      lane->Add(std::move(batch), log);
      const size_t bytes = lane->bytes();
      if (bytes >= std::min(lane->delivery_bytes(), session_.resources().reorder_bytes() / 4))
        Submit(task, lane->Take(), bytes, false);
    });
    const size_t bytes = lane != nullptr ? lane->bytes() : 0;
    Delivery rows = lane != nullptr ? lane->Take() : [] {};
    found->tally = std::move(log.tally);
    Submit(
        task,
        [this, found, rows = std::move(rows)] {
          rows();
          findings_.Add(*found);
        },
        bytes, true);
    progress_.FinishTask();
  }

  void Submit(size_t task, Delivery delivery, size_t bytes, bool last) {
    sequencer_.Submit(task, std::move(delivery), bytes, last);
    helpers_.Delivered();
  }

  const Frame& frame_;
  Scan& scan_;
  const PassOptions& options_;
  Session& session_;
  ErrorPolicy errors_;
  Projection projection_;
  Sequencer sequencer_;
  Helpers helpers_;
  Progress progress_;
  std::atomic<size_t> next_task_ = 0;
  Findings findings_;
};

}  // namespace

void Findings::Add(const Findings& later) {
  result.rows_read += later.result.rows_read;
  result.rows += later.result.rows;
  MergeType(later.result.schema, result.schema);
  MergeType(later.source_schema, source_schema);
  tally.Add(later.tally);
}

PassResult RunPass(const Frame& frame, Scan& scan, const PassOptions& options) {
  const Session& session = frame.source().session();
  if (auto result = session.cluster ? session.cluster->TryPass(frame, scan, options) : std::nullopt)
    return std::move(*result);
  Findings findings = Pass(frame, scan, options).Run();
  if (session.relay != nullptr) session.relay->Found(frame, findings);
  return ConcludePass(frame, &scan, std::move(findings), options.is_reported);
}

PassResult ConcludePass(const Frame& frame, Scan* scan, Findings findings, bool is_reported) {
  Source& source = frame.source();
  ReadSummary summary = scan != nullptr ? scan->Summary() : ReadSummary();
  summary.rows = findings.result.rows_read;
  if (scan != nullptr) scan->rows_given = summary.rows;
  if (is_reported) source.session().report.AddPass(source.id(), summary, findings.tally);
  source.UpdateUse([&](Source::Use& use) {
    use.read = true;
    // An action of Spark's may read only a part.
    if (scan == nullptr || scan->shows_frame()) use.rows = std::max(use.rows, summary.rows);
    MergeType(findings.source_schema, use.schema);
  });
  if (summary.rows > 0) NoteMissingFields(frame, findings.source_schema);
  if (findings.result.rows == 0) findings.result.schema = frame.EmptySchema();
  return std::move(findings.result);
}

Tally VisitFirstBatches(const Frame& frame, Scan& scan,
                        const std::function<bool(const Batch&)>& visit) {
  ErrorPolicy errors(frame);
  const Projection projection = ToRead(frame, errors, {});
  TaskLog log = frame.source().session().NewTaskLog();
  errors.Enter(0, log);
  try {
    for (size_t task = 0; scan.Prepare(task); ++task) {
      log.task = task;
      log.rows_numbered.clear();
      scan.Run(task, projection, log, [&](Batch batch) {
        ApplySteps(frame, errors, batch, log);
        if (batch.rows() > 0 && !visit(batch)) throw LeaveTask();
      });
    }
  } catch (const LeaveTask&) {  // NOLINT(bugprone-empty-catch): the visitor has had enough.
  }
  return std::move(log.tally);
}

}  // namespace mastic
