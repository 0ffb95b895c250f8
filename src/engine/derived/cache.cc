#include "base/file.h"
#include "base/packing.h"
#include "engine/derived/frames.h"

namespace mastic {
namespace {

class CacheSource : public DerivedSource {
 public:
  explicit CacheSource(const FramePtr& input)
      : DerivedSource(input->source().session(), input->EmptySchema(), {input}),
        cached_bytes_(session().cached_bytes) {}
  ~CacheSource() override { *cached_bytes_ -= held_bytes_; }

  int64_t EstimatedRows(LeafScans& leaves) override {
    return rows_ >= 0 ? rows_.load() : DerivedSource::EstimatedRows(leaves);
  }

  BatchStream Open(LeafScans& leaves) override {
    if (!std::ranges::all_of(Leaves(), [&](Source* leaf) {
          return leaf->job() == nullptr || leaves.Of(*leaf)->shows_frame();
        }))
      return [feed = std::shared_ptr(leaves.Open(inputs()[0], Feed::kInOrder))] {
        return Ready(feed->Next());
      };
    const std::scoped_lock lock(mutex_);
    if (rows_ < 0) Fill(*leaves.Open(inputs()[0], Feed::kInOrder));
    return [this, next = size_t{0}]() mutable -> PendingBatch {
      if (next == entries_.size()) return nullptr;
      return [this, &entry = entries_[next++]] {
        return entry.bytes == 0 ? entry.batch : ReadBack(entry);
      };
    };
  }

 private:
  struct Entry {
    /// Without rows, if they are in the file.
    Batch batch;
    int64_t offset = 0;
    size_t bytes = 0;
  };

  void Fill(Feed& feed) {
    entries_.clear();
    file_.reset();
    *cached_bytes_ -= std::exchange(held_bytes_, 0);
    int64_t rows = 0;
    int64_t file_bytes = 0;
    while (auto batch = feed.Next()) {
      rows += batch->rows();
      const size_t bytes = ByteSize(batch->records) + batch->rows() * sizeof(int64_t);
      if (*cached_bytes_ + bytes <= session().resources().cache_bytes()) {
        *cached_bytes_ += bytes;
        held_bytes_ += bytes;
        // A copy has no room to spare.
        entries_.push_back({*batch});
        continue;
      }
      const std::string packed = Pack(batch->records, batch->positions);
      if (!file_) file_.emplace(File::Scratch(session().workspace.home.scratch_folder()));
      file_->Write(packed);
      entries_.push_back({{.origin = batch->origin},
                          std::exchange(file_bytes, file_bytes + std::ssize(packed)),
                          packed.size()});
    }
    rows_ = rows;
  }

  Batch ReadBack(const Entry& entry) const {
    Buffer packed;
    file_->ReadAt(entry.offset, packed.Extend(entry.bytes), entry.bytes);
    auto [records, positions] = Unpack<std::tuple<Column, std::vector<int64_t>>>(packed.view());
    return {std::move(records), entry.batch.origin, std::move(positions)};
  }

  std::shared_ptr<std::atomic<size_t>> cached_bytes_;
  std::mutex mutex_;
  std::vector<Entry> entries_;
  std::optional<File> file_;
  size_t held_bytes_ = 0;
  /// -1 until it is filled.
  std::atomic<int64_t> rows_ = -1;
};

}  // namespace

FramePtr CachedFrame(const FramePtr& input) {
  return std::make_shared<Frame>(std::make_shared<CacheSource>(input));
}

}  // namespace mastic
