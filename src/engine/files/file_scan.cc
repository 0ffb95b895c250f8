#include "engine/files/file_scan.h"

#include <algorithm>
#include <unordered_map>

#include "base/packing.h"
#include "base/parallel.h"

namespace mastic {
namespace {

class FileScan : public Scan {
 public:
  FileScan(const Source& source, FileSet& files, std::vector<Pick> picks,
           std::shared_ptr<const Selection> taken, bool shows_frame,
           const FileShare* share = nullptr)
      : source_(source),
        files_(files),
        taken_(std::move(taken)),
        shows_frame_(shows_frame),
        digests_(taken_ != nullptr ||
                 (share != nullptr &&
                  std::ranges::any_of(share->files, &FileShare::File::needs_digest))) {
    std::vector<size_t> objects;
    for (Pick& pick : picks) {
      if (pick.ranges.empty()) continue;
      objects.push_back(pick.object);
      wanted_[pick.object] = std::move(pick.ranges);
    }
    parts_ = files.SplitAll(objects);
    std::erase_if(parts_, [&](const FileSet::Part& part) {
      return !wanted_.at(part.object).Overlaps(part.split.reach) ||
             (share != nullptr &&
              !RangeSet(share->files[part.object].splits).Contains(part.split.index));
    });
    GroupIntoTasks();
  }

  size_t task_count() const override { return task_ends_.size(); }
  size_t threads() const override { return files_.threads(); }
  std::optional<Field> LikelySchema() override {
    if (parts_.size() < 2 || parts_[0].object != parts_[1].object) return std::nullopt;
    return files_.DeclaredSchema(parts_[0].object);
  }
  std::optional<Field> DeclaredSchema() override {
    std::vector<size_t> objects;
    for (const FileSet::Part& part : parts_) {
      if (objects.empty() || objects.back() != part.object) objects.push_back(part.object);
    }
    const auto declares = [&](size_t object) { return files_.Reader(object).declares_types(); };
    if (objects.empty() || !std::ranges::all_of(objects, declares)) return std::nullopt;
    return files_.MergedSchema(objects);
  }

  /// Splits of Parquet are ranges of rows, and their bytes are those before compression.
  int64_t EstimatedRows() override {
    int64_t rows = 1;
    for (const FileSet::Part& part : parts_) {
      const Range range = part.split.positions;
      rows += files_.Reader(part.object).declares_types() && range.end != kNoEnd
                  ? range.end - range.begin
                  : part.split.bytes / 128;
    }
    return rows;
  }

  bool shows_frame() const override { return shows_frame_; }

  void Run(size_t task, const Projection& projection, TaskLog& log,
           const std::function<void(Batch)>& emit) override {
    for (size_t i = FirstPartOf(task); i < task_ends_[task]; ++i) {
      files_.Read(parts_[i], {projection, wanted_.at(parts_[i].object), digests_, log, emit});
    }
  }

  ReadSummary Summary() const override {
    ReadSummary summary{.source = source_.name(), .files = std::ssize(wanted_)};
    for (const auto& [object, ranges] : wanted_) summary.bytes += files_.objects()[object].size;
    return summary;
  }

  Intake TakeIntake() override {
    const std::vector<Pick>& picks = taken_->picks;
    Intake intake{.context = source_.context(),
                  .objects = std::vector<ObjectIntake>(picks.size()),
                  .fingerprints = taken_->fingerprints};
    const size_t threads_each = picks.size() < files_.threads() ? files_.threads() : 1;
    ParallelFor(picks.size(), files_.threads() / threads_each, [&](size_t i) {
      const ContentDigest digest = files_.Digest(picks[i].object, threads_each);
      intake.objects[i] = {files_.objects()[picks[i].object], digest,
                           picks[i].ranges.Before(digest.extent), picks[i].continues};
    });
    return intake;
  }

  size_t most_shares() const override {
    const auto travels = [](const Location& location) { return !!location.format->recipe; };
    return std::ranges::all_of(files_.locations(), travels) ? kUnknownTasks : 0;
  }

  Recipe Share(size_t begin, size_t end) override {
    const FileSetOptions& options = files_.options();
    FileShare share{{},
                    options.conform ? options.conform->recipe : Recipe(),
                    options.uri_column,
                    options.time_column};
    for (size_t i = FirstPartOf(begin); i < FirstPartOf(end); ++i) {
      const auto& [object, split] = parts_[i];
      if (share.files.empty() || share.files.back().object != object) {
        const Location& location = files_.LocationOf(object);
        // A file that several shares have is digested by the first.
        const bool is_first = i == 0 || parts_[i - 1].object != object;
        share.files.push_back({object,
                               files_.objects()[object],
                               {location.format, &location.format->recipe},
                               location.partition,
                               wanted_.at(object),
                               {split.index},
                               digests_ && is_first && !files_.HasDigest(object)});
      }
      share.files.back().splits.end = split.index + 1;
    }
    return {"files", Pack(share)};
  }

  void TakeFromExecutor(const std::string& packed) override {
    for (auto& [object, digest] : Unpack<FileDigests>(packed))
      files_.SetDigest(object, std::move(digest));
  }

 private:
  size_t FirstPartOf(size_t task) const { return task == 0 ? 0 : task_ends_[task - 1]; }

  /// Small files share a task. Opening one costs as much as reading this many bytes of it.
  void GroupIntoTasks() {
    constexpr int64_t kTaskBytes = int64_t{4} << 20;
    const int64_t opening_bytes = files_.remote() ? kTaskBytes / 2 : 16 << 10;
    int64_t bytes = 0;
    for (size_t i = 0; i < parts_.size(); ++i) {
      bytes += parts_[i].split.bytes + opening_bytes;
      if (bytes < kTaskBytes && i + 1 < parts_.size()) continue;
      task_ends_.push_back(i + 1);
      bytes = 0;
    }
  }

  const Source& source_;
  FileSet& files_;
  std::shared_ptr<const Selection> taken_;
  bool shows_frame_;
  bool digests_;
  std::unordered_map<size_t, RangeSet> wanted_;
  std::vector<FileSet::Part> parts_;
  std::vector<size_t> task_ends_;
};

}  // namespace

std::unique_ptr<Scan> MakeFileScan(const Source& source, FileSet& files, std::vector<Pick> picks,
                                   std::shared_ptr<const Selection> taken, bool shows_frame) {
  return std::make_unique<FileScan>(source, files, std::move(picks), std::move(taken), shows_frame);
}

std::unique_ptr<Scan> MakeFileScan(const Source& source, FileSet& files, const FileShare& share) {
  std::vector<Pick> picks;
  picks.reserve(share.files.size());
  for (const FileShare::File& file : share.files) picks.push_back({picks.size(), file.wanted});
  return std::make_unique<FileScan>(source, files, std::move(picks), nullptr, true, &share);
}

}  // namespace mastic
