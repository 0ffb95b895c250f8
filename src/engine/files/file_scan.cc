#include "engine/files/file_scan.h"

#include <algorithm>
#include <unordered_map>

#include "base/parallel.h"

namespace mastic {
namespace {

class FileScan : public Scan {
 public:
  FileScan(const Source& source, FileSet& files, std::vector<Pick> picks,
           std::shared_ptr<const Selection> taken, bool shows_frame)
      : source_(source), files_(files), taken_(std::move(taken)), shows_frame_(shows_frame) {
    std::vector<size_t> objects;
    for (Pick& pick : picks) {
      if (pick.ranges.empty()) continue;
      objects.push_back(pick.object);
      wanted_[pick.object] = std::move(pick.ranges);
    }
    parts_ = files.SplitAll(objects);
    std::erase_if(parts_, [&](const FileSet::Part& part) {
      return !wanted_.at(part.object).Overlaps(part.split.reach);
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
    for (size_t i = task == 0 ? 0 : task_ends_[task - 1]; i < task_ends_[task]; ++i) {
      files_.Read(parts_[i],
                  {projection, wanted_.at(parts_[i].object), taken_ != nullptr, log, emit});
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
      const ContentDigest digest = files_.Reader(picks[i].object).Digest(threads_each);
      intake.objects[i] = {files_.objects()[picks[i].object], digest,
                           picks[i].ranges.Before(digest.extent), picks[i].continues};
    });
    return intake;
  }

 private:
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
  std::unordered_map<size_t, RangeSet> wanted_;
  std::vector<FileSet::Part> parts_;
  std::vector<size_t> task_ends_;
};

}  // namespace

std::unique_ptr<Scan> MakeFileScan(const Source& source, FileSet& files, std::vector<Pick> picks,
                                   std::shared_ptr<const Selection> taken, bool shows_frame) {
  return std::make_unique<FileScan>(source, files, std::move(picks), std::move(taken), shows_frame);
}

}  // namespace mastic
