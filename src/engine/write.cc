#include "engine/write.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/stop.h"
#include "engine/derived/join_check.h"
#include "engine/pass.h"
#include "engine/recovery.h"
#include "frame/merge.h"

namespace mastic {
namespace {

/// The schema of the first rows. It is mostly the schema of all, which spares a pass.
Field GuessSchema(const Frame& frame, Scan& scan) {
  if (const auto likely = frame.follows_values() ? std::nullopt : scan.LikelySchema())
    return frame.SchemaAfterSteps(*likely);
  constexpr int kBatches = 8;
  Field schema = MakeSchema();
  int batches = 0;
  VisitFirstBatches(frame, scan, [&](const Batch& batch) {
    MergeType(batch.records, schema);
    return ++batches < kBatches;
  });
  if (batches > 0) return schema;
  // A sink must not create a table from types that no value has shown yet.
  schema = frame.EmptySchema();
  return std::ranges::count(schema.children, Kind::kNull, &Field::kind) > 0 ? MakeSchema() : schema;
}

class Writing {
 public:
  Writing(const Frame& frame, Sink& sink)
      : frame_(frame),
        sink_(sink),
        session_(frame.source().session()),
        job_(*session_.job),
        bookmarked_(frame.source().Leaves()) {
    std::erase_if(bookmarked_, [](const Source* leaf) { return leaf->job() == nullptr; });
    std::ranges::copy_if(bookmarked_, std::back_inserter(journaled_), [&](const Source* leaf) {
      return leaf->job() == &job_ && job_.advances() && !leaf->use().committed;
    });
  }

  void Run(const std::string& name) {
    if (!journaled_.empty()) {
      WriteIdentity identity{name, sink_.target(), {}};
      for (const Source* leaf : journaled_) identity.contexts.insert(leaf->context());
      slot_ = job_.slots.Claim(identity, frame_.id());
      ResolveSlot(session_, slot_, sink_);
    }
    std::unique_ptr<Scan> scan = frame_.source().Plan({slot_, sink_.replaces()});
    const bool has_no_tasks = std::ranges::all_of(
        bookmarked_, [&](Source* leaf) { return scan->ScanOf(*leaf).task_count() == 0; });
    if (has_no_tasks && (LeavesTargetAlone() || WasDelivered(*scan))) return NoteNoInput();
    if (!has_no_tasks && journaled_.size() > 1 && !session_.flags.allows_bookmarked_joins)
      CheckBookmarkedJoins(frame_.source());
    if (!sink_.needs_schema()) return Attempt(*scan, std::nullopt);
    const std::optional<Field> known = frame_.KnownSchema();
    // The scan of a query runs only once, so each pass gets its own.
    const auto next_scan = [&]() -> Scan& {
      if (scan->task_count() == kUnknownTasks)
        scan = frame_.source().Plan({slot_, sink_.replaces()});
      return *scan;
    };
    try {
      const Field schema = known ? *known : GuessSchema(frame_, *scan);
      Attempt(known ? *scan : next_scan(), schema);
    } catch (const SchemaOutgrown&) {
      const Field schema = RunPass(frame_, next_scan(), {.label = "finding the schema"}).schema;
      Attempt(next_scan(), schema);
    }
  }

  int64_t rows_written() const { return rows_written_; }

  /// Lets a script that catches the failure try again without repeating rows.
  void Abandon() {
    if (slot_ != kNoSlot) job_.slots.Release(slot_, outcome_open_ ? 0 : frame_.id());
  }

 private:
  /// With no new input, a write that removes rows would leave none in their place.
  bool LeavesTargetAlone() const {
    return !bookmarked_.empty() && sink_.replaces() != Replaces::kNo;
  }

  /// Whether a failed run made this write. Even from no rows, a query could give some again: a
  /// count, or the rows of a table that has no bookmark.
  bool WasDelivered(Scan& scan) const {
    return scan.task_count() == kUnknownTasks && std::ranges::any_of(journaled_, [&](Source* leaf) {
             return !scan.ScanOf(*leaf).shows_frame();
           });
  }

  void NoteNoInput() {
    sink_.LeaveAlone();
    for (Source* leaf : bookmarked_) leaf->UpdateUse([](Source::Use& use) { use.read = true; });
    session_.report.Note(
        fmt::format("There was no new input, so {} was left as it is.", sink_.target()));
  }

  void Attempt(Scan& scan, const std::optional<Field>& schema) {
    const Json manifest = sink_.NewManifest();
    const int64_t entry = job_.journal.Begin(session_.run.id, sink_.target(), manifest);
    std::unique_ptr<StagedWrite> staged;
    PassResult result;
    Json sealed;
    std::vector<Intake> intakes;
    try {
      staged = sink_.Stage({schema.value_or(MakeSchema()), frame_.file_count(), entry, manifest});
      result = RunPass(
          frame_, scan,
          {.consumer = staged.get(), .expected_schema = schema, .label = "to " + sink_.target()});
      if (LeavesTargetAlone() && std::ranges::all_of(bookmarked_, [&](Source* leaf) {
            return scan.ScanOf(*leaf).rows_given == 0;
          })) {
        staged.reset();
        DiscardUnpublished(session_, entry);
        return NoteNoInput();
      }
      sealed = staged->Seal(schema.value_or(result.schema));
      for (Source* leaf : journaled_) intakes.push_back(scan.ScanOf(*leaf).TakeIntake());
      session_.bad_records.Sync();
      CheckStop();
    } catch (...) {
      staged.reset();
      DiscardUnpublished(session_, entry);
      throw;
    }
    // Even if this fails, the record may have reached the disk, so the staged files must stay.
    job_.journal.BeginPublishing(entry, sealed, session_.run, slot_, intakes);
    Publish(*staged, entry, result.rows);
  }

  void Publish(StagedWrite& staged, int64_t entry, int64_t rows) {
    outcome_open_ = true;
    WriteSummary summary;
    try {
      summary = staged.Publish();
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::kOutcomeUnknown) throw;
      job_.journal.End(entry, /*published=*/false);
      outcome_open_ = false;
      throw;
    }
    summary.rows = rows_written_ = rows;
    session_.report.AddWrite(std::move(summary));
    job_.journal.End(entry, /*published=*/true);
  }

  const Frame& frame_;
  Sink& sink_;
  Session& session_;
  JobState& job_;
  std::vector<Source*> bookmarked_;
  /// Those of them whose rows the journal follows.
  std::vector<Source*> journaled_;
  SlotId slot_ = kNoSlot;
  bool outcome_open_ = false;
  int64_t rows_written_ = 0;
};

}  // namespace

int64_t Write(const Frame& frame, const std::function<std::unique_ptr<Sink>()>& make_sink,
              const std::string& name) {
  Session& session = frame.source().session();
  if (session.workspace.settings.is_preview()) return 0;
  const std::scoped_lock lock(session.write_mutex);
  const std::vector<Source*> leaves = frame.source().Leaves();
  std::vector<const Source*> failed_before;
  // Until the write succeeds, it counts as failed: even making the sink can fail.
  for (Source* leaf : leaves) {
    leaf->UpdateUse([&](Source::Use& use) {
      if (std::exchange(use.write_failed, true) && leaf->job() != nullptr)
        failed_before.push_back(leaf);
    });
  }
  const std::unique_ptr<Sink> sink = make_sink();
  Writing writing(frame, *sink);
  try {
    writing.Run(name);
  } catch (...) {
    writing.Abandon();
    throw;
  }
  for (Source* leaf : leaves) leaf->UpdateUse([](Source::Use& use) { use.write_failed = false; });
  for (const Source* leaf : failed_before) {
    session.report.Note(
        fmt::format("A write of {} failed. Its rows then went to {}, and so count as delivered.",
                    leaf->name(), sink->target()));
  }
  return writing.rows_written();
}

}  // namespace mastic
