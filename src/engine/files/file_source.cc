#include "engine/files/file_source.h"

#include <algorithm>
#include <future>
#include <unordered_set>

#include "base/text.h"
#include "engine/files/file_scan.h"

namespace mastic {
namespace {

using Reason = Pick::Reason;

/// The bookmark of one context, as a frame or as one write sees it.
struct Memory {
  std::vector<StoredIntake> intakes;
  KnownObjects known;
};

Memory Recall(JobState* job, const std::string& context, SlotId slot) {
  if (job == nullptr) return {};
  Memory memory{job->ledger.Intakes(context, slot), {}};
  memory.known = job->ledger.Known(memory.intakes);
  return memory;
}

class FileSource : public Source {
 public:
  FileSource(Session& session, const std::string& context, FileSourceSettings settings)
      : Source(session, context), settings_(std::move(settings)) {
    // With many files, loading the bookmark takes about as long as listing them.
    auto recalled = std::async(job() != nullptr ? std::launch::async : std::launch::deferred,
                               Recall, job(), context, kNoSlot);
    files_ = std::make_unique<FileSet>(session, std::move(settings_.locations), settings_.files);
    committed_ = recalled.get();
    if (settings_.most_files || settings_.most_bytes) ApplyBound();
  }

  std::unique_ptr<Scan> Plan(const Recipient& recipient) override {
    const std::scoped_lock lock(mutex_);
    if (!unread_) {
      unread_ = std::make_shared<Selection>(SelectForFrame());
      NoteChangedFiles();
    }
    std::shared_ptr<const Selection> lacking = unread_;
    if (recipient.slot != kNoSlot &&
        job()->ledger.Intakes(context(), recipient.slot).size() != committed_.intakes.size()) {
      lacking = std::make_shared<Selection>(Select(Recall(job(), context(), recipient.slot)));
      session().report.Note(fmt::format(
          "Rows of {} that an earlier run had delivered were not delivered again.", name()));
    }
    const bool replacing = job() != nullptr && recipient.replaces != Replaces::kNo;
    std::vector<Pick> picks =
        replacing ? PicksToReplaceWith(*lacking, recipient.replaces) : lacking->picks;
    const bool shows_frame = lacking == unread_ && std::ranges::equal(picks, unread_->picks, {},
                                                                      &Pick::ranges, &Pick::ranges);
    return MakeFileScan(*this, *files_, std::move(picks),
                        job() != nullptr && job()->advances() ? lacking : nullptr, shows_frame);
  }

  Field EmptySchema() override {
    if (job() != nullptr) {
      if (auto last = job()->ledger.LastSchema(context())) return *last;
    }
    if (!settings_.declared_schema.children.empty() || files_->objects().empty())
      return settings_.declared_schema;
    return files_->DeclaredSchema(files_->objects().size() - 1).value_or(MakeSchema());
  }

  bool has_fixed_schema() const override { return settings_.schema_is_fixed; }
  std::string name() const override { return settings_.name; }
  bool has_positions() const override { return true; }

  bool LeavesUnread(const std::string& uri) override {
    const std::scoped_lock lock(mutex_);
    if (listed_.empty()) {
      for (const ObjectInfo& object : files_->objects()) listed_.insert(object.uri);
    }
    return !listed_.contains(uri) && files_->Exists(uri);
  }

  std::vector<std::string> DescribeUnread() override {
    Plan({});
    std::vector<std::string> lines;
    for (const Pick& pick : unread_->picks) {
      if (pick.ranges.empty()) continue;
      const char* part = pick.ranges == RangeSet::All() ? "all rows" : "only its new rows";
      lines.push_back(fmt::format("{} ({}, {})", files_->objects()[pick.object].uri,
                                  pick.reason == Reason::kNew ? "new" : "changed", part));
    }
    return lines;
  }

 private:
  RowRule rule() const {
    return job() == nullptr ? RowRule::kFiles : job()->bookmark->rule.value_or(RowRule::kAppended);
  }

  void ApplyBound() {
    if (rule() == RowRule::kChanged) {
      throw Unsupported(
          "boundedFiles and boundedSize cannot be used with --bookmark-rows changed, which "
          "compares whole snapshots");
    }
    const std::vector<ObjectInfo>& objects = files_->objects();
    std::vector<size_t> unread;
    for (size_t i = 0; i < objects.size(); ++i) {
      if (!IsKnownVersion(committed_.known, objects[i])) unread.push_back(i);
    }
    std::ranges::stable_sort(unread, {}, [&](size_t i) { return objects[i].modified_micros; });
    std::vector<bool> keep(objects.size(), true);
    int64_t files = 0;
    int64_t bytes = 0;
    int64_t left = 0;
    for (const size_t i : unread) {
      ++files;
      bytes += objects[i].size;
      // A file larger than the bound must not hold up the job for ever.
      keep[i] = files == 1 || (files <= settings_.most_files.value_or(kNoEnd) &&
                               bytes <= settings_.most_bytes.value_or(kNoEnd));
      left += keep[i] ? 0 : 1;
    }
    files_->Retain(keep);
    if (left > 0)
      session().report.Note(
          fmt::format("The bound on {} leaves {} unread.", name(), Counted(left, "file")));
  }

  Selection Select(const Memory& memory) {
    const bool trust_renames = job() != nullptr && job()->bookmark->rule.has_value();
    if (rule() != RowRule::kChanged)
      return {PickByObject(*files_, memory.known, rule(), trust_renames), nullptr};
    const bool comparable = !memory.intakes.empty() && memory.intakes.back().has_fingerprints;
    std::vector<Pick> picks = PickByObject(*files_, memory.known,
                                           comparable ? RowRule::kFiles : RowRule::kAppended, true);
    if (!comparable && !memory.intakes.empty() && !picks.empty()) {
      session().report.Note(fmt::format(
          "The bookmark of {} had no row fingerprints yet, so this run went by appended rows.",
          name()));
    }
    return PickByFingerprint(*files_, std::move(picks), !comparable, job()->ledger, memory.intakes,
                             session().resources());
  }

  Selection SelectForFrame() {
    const std::optional<ReplayRange> replay =
        job() != nullptr ? job()->bookmark->replay : std::nullopt;
    if (!replay) return Select(committed_);
    const Selection unread = replay->with_unread ? Select(committed_) : Selection();
    return {
        PickReplayed(*files_, unread.picks, job()->ledger, IntakesIn(*replay, committed_.intakes)),
        nullptr};
  }

  /// A write that replaces its target gets whole files, or else the rows they had would vanish.
  std::vector<Pick> PicksToReplaceWith(const Selection& lacking, Replaces replaces) {
    const bool snapshot = rule() == RowRule::kChanged && !job()->bookmark->replay;
    const auto has_rows = [&](const Pick& pick) { return snapshot || !pick.ranges.empty(); };
    if (std::ranges::none_of(lacking.picks, has_rows)) return {};
    std::vector<Pick> whole;
    for (size_t i = 0; snapshot && i < files_->objects().size(); ++i) whole.push_back({i});
    bool differs = whole.size() > unread_->picks.size();
    for (const Pick& pick : unread_->picks) {
      if (!has_rows(pick)) continue;
      if (!snapshot) whole.push_back({pick.object});
      differs |= pick.ranges != RangeSet::All();
    }
    if (differs && replaces == Replaces::kUnclear) {
      throw BadInput(
          "Only some rows of {} are new, and it is unclear whether this write's preactions, its "
          "postactions or a purge remove the others from the target",
          name())
          .Hint(
              "Set the sink option replacesRows: true to write whole files, or false to write only "
              "the new rows.");
    }
    return whole;
  }

  void NoteChangedFiles() {
    const auto note = [&](Reason reason, const char* what) {
      const auto has_reason = [&](const Pick& pick) { return pick.reason == reason; };
      const auto first = std::ranges::find_if(unread_->picks, has_reason);
      if (first == unread_->picks.end()) return;
      session().report.Note(
          fmt::format("{} that had been loaded {}: {}",
                      Counted(std::ranges::count_if(unread_->picks, has_reason), "file"), what,
                      files_->objects()[first->object].uri));
    };
    note(Reason::kGrown, "grew, and only the added rows are new");
    note(Reason::kReplaced, rule() == RowRule::kChanged
                                ? "changed, and only rows that differ are new"
                                : "changed, and all its rows count as new");
  }

  FileSourceSettings settings_;
  std::unique_ptr<FileSet> files_;
  Memory committed_;
  std::mutex mutex_;
  /// The rows that the frame shows.
  std::shared_ptr<const Selection> unread_;
  std::unordered_set<std::string_view> listed_;
};

}  // namespace

std::shared_ptr<Source> MakeFileSource(Session& session, const std::string& context,
                                       FileSourceSettings settings) {
  return std::make_shared<FileSource>(session, context, std::move(settings));
}

}  // namespace mastic
