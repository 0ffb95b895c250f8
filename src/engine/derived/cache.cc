#include "base/file.h"
#include "engine/derived/frames.h"

namespace mastic {
namespace {

void PackBytes(std::string_view bytes, Buffer& out) {
  out.Push(bytes.size());
  out.Append(bytes);
}

void Pack(const Column& column, Buffer& out) {
  out.Push(column.length);
  for (const std::string_view bytes :
       {column.valid.bytes(), column.values.view(), column.offsets.view()})
    PackBytes(bytes, out);
  for (const Column& child : column.children) Pack(child, out);
}

/// Fills an empty column of the type that was packed, and returns what follows.
const char* Unpack(const char* at, Column& column) {
  column.length = Load<int64_t>(at);
  at += sizeof(int64_t);
  for (Buffer* buffer : {&column.valid.Store(0), &column.values, &column.offsets}) {
    const auto size = Load<size_t>(at);
    buffer->Clear();
    buffer->Append({at + sizeof(size), size});
    at += sizeof(size) + size;
  }
  for (Column& child : column.children) at = Unpack(at, child);
  return at;
}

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
      Buffer packed;
      Pack(batch->records, packed);
      packed.Append({reinterpret_cast<const char*>(batch->positions.data()),
                     batch->rows() * sizeof(int64_t)});
      if (!file_) file_.emplace(File::Scratch(session().workspace.home.scratch_folder()));
      file_->Write(packed.view());
      entries_.push_back({{.origin = batch->origin},
                          std::exchange(file_bytes, file_bytes + std::ssize(packed)),
                          packed.size()});
    }
    rows_ = rows;
  }

  Batch ReadBack(const Entry& entry) const {
    Buffer packed;
    file_->ReadAt(entry.offset, packed.Extend(entry.bytes), entry.bytes);
    Batch batch{MakeColumn(schema()), entry.batch.origin, {}};
    const char* positions = Unpack(packed.data(), batch.records);
    batch.positions.resize(batch.rows());
    std::memcpy(batch.positions.data(), positions, batch.rows() * sizeof(int64_t));
    return batch;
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
