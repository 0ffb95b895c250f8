#include <algorithm>
#include <atomic>
#include <bit>
#include <map>
#include <mutex>

#include "base/error.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "formats/text/record_stream.h"
#include "formats/text/text_digest.h"
#include "formats/text/text_format.h"
#include "formats/text/text_window.h"

namespace mastic {
namespace {

constexpr size_t kStepBytes = size_t{256} << 10;
/// How much of a file's two ends is kept, for its opening and its trailer.
constexpr size_t kEdgeBytes = 1024;

/// Hashes the longest start of `text` whose length is a power of two.
uint64_t OpeningOf(std::string_view text) {
  return HashBytes(text.substr(0, std::bit_floor(text.size())));
}

/// Keeps the last bytes that a window has read.
struct Ending {
  std::string bytes;
  int64_t offset = 0;

  void Feed(int64_t at, std::string_view added) {
    bytes.append(added.substr(added.size() - std::min(added.size(), kEdgeBytes)));
    bytes.erase(0, bytes.size() - std::min(bytes.size(), kEdgeBytes));
    offset = at + std::ssize(added);
  }
};

void ReadThrough(int64_t offset, TextWindow& window) {
  while (!window.at_end_of_file() && window.OffsetOf(window.end()) < offset) {
    window.Advance(window.end());
    window.Fill(std::min<int64_t>(kStepBytes, offset - window.OffsetOf(window.end())));
  }
}

/// A split owns the records that start in its bytes, and digests those bytes.
/// The first split of a compressed file owns the whole file.
class TextReader : public ObjectReader {
 public:
  TextReader(const TextFormat& format, Store& store, ObjectInfo object)
      : format_(format), store_(store), object_(std::move(object)) {}

  std::vector<Split> Splits() override {
    const int64_t step = (store_.remote() ? 8 : 4) * TextHasher::kBlockBytes;
    const bool whole = !format_.splittable() || object_.size < 2 * step || Head().compressed;
    const int64_t count = whole ? 1 : object_.size / step;
    std::vector<Split> splits;
    for (int i = 0; i + 1 < count; ++i)
      splits.push_back({{i * step, (i + 1) * step}, {i * step, kNoEnd}, step, i});
    const int64_t rest = (count - 1) * step;
    splits.push_back(
        {{rest, kNoEnd}, {rest, kNoEnd}, object_.size - rest, static_cast<int>(count - 1)});
    return splits;
  }

  void Read(const Split& split, const ReadRequest& request) override {
    if (!request.wanted.Overlaps(split.positions) &&
        !request.wanted.Overlaps({split.positions.begin, EndOfRecords(split)}))
      return;
    request.log.CountScanned(split.bytes);
    Visit(split, request.digest, [&](TextWindow& window, const Ending& ending) {
      const bool first = split.index == 0;
      const std::shared_ptr<const TextLayout> layout = first ? ReadLayout(window) : SharedLayout();
      if (!first && !SeekRecord(format_, split.positions.end, window)) return;
      StreamRecords(format_, *layout, *this, window, split.positions.end, request);
      if (!window.at_end_of_file()) return;
      try {
        layout->CheckEnding(ending.bytes);
      } catch (const Error& error) {
        throw error.At(object_.uri);
      }
    });
  }

  Field DeclaredSchema() override { return SharedLayout()->declared_schema; }

  const std::string& uri() const override { return object_.uri; }

  std::string Locate(int64_t position) const override {
    int64_t line = 1;
    TextWindow window(store_, object_, {0, position});
    window.Observe([&](int64_t offset, std::string_view bytes) {
      line += std::ranges::count(bytes.substr(0, std::max<int64_t>(0, position - offset)), '\n');
    });
    ReadThrough(position, window);
    return fmt::format("{}, line {}", object_.uri, line);
  }

  ContentDigest Digest(size_t threads) override {
    const std::vector<Split> splits = Splits();
    ParallelFor(splits.size(), threads, [&](size_t i) {
      if (!Digested(splits[i])) Visit(splits[i], true, [](TextWindow&, const Ending&) {});
    });
    const std::string& first_bytes = Head().bytes;
    const std::scoped_lock lock(mutex_);
    ContentDigest digest;
    for (const auto& [index, hash] : hashes_) digest.hash += hash;
    digest.detail = ending_.bytes.substr(format_.ContentSize(ending_.bytes));
    digest.extent = ending_.offset - std::ssize(digest.detail);
    digest.opening = OpeningOf(std::string_view(first_bytes).substr(0, digest.extent));
    return digest;
  }

  bool StartsWith(const ContentDigest& earlier, size_t threads) override {
    if (earlier.extent == 0) return true;
    if (!Head().compressed && object_.size < earlier.extent) return false;
    std::vector<Split> splits = Splits();
    std::erase_if(splits,
                  [&](const Split& split) { return split.positions.begin >= earlier.extent; });
    std::atomic<uint64_t> hash = 0;
    Ending ending;
    char next = '\n';
    ParallelFor(splits.size(), threads, [&](size_t i) {
      const Range range = {splits[i].positions.begin,
                           std::min(splits[i].positions.end, earlier.extent)};
      const bool last = i + 1 == splits.size();
      TextHasher hasher({range.begin, last ? kNoEnd : range.end});
      TextWindow window = OpenAt(splits[i]);
      window.Observe([&](int64_t offset, std::string_view bytes) {
        const auto inside = static_cast<size_t>(range.end - offset);
        if (offset > range.end) return;
        hasher.Feed(offset, bytes.substr(0, inside));
        if (last) ending.Feed(offset, bytes.substr(0, inside));
        if (last && inside < bytes.size()) next = bytes[inside];
      });
      ReadThrough(range.end + 1, window);
      // The earlier content's trailer stands in for whatever follows its last record now.
      if (last && ending.offset == earlier.extent) hasher.Feed(earlier.extent, earlier.detail);
      hash += hasher.Sum();
    });
    return hash == earlier.hash && ending.offset == earlier.extent &&
           SharedLayout()->EndsRecord(ending.bytes.back(), next);
  }

  std::vector<uint64_t> Openings() override {
    std::vector<uint64_t> openings;
    const std::string_view bytes = Head().bytes;
    for (size_t size = 1; size <= bytes.size(); size *= 2)
      openings.push_back(OpeningOf(bytes.substr(0, size)));
    return openings;
  }

 private:
  struct FileHead {
    bool compressed = false;
    std::string bytes;
  };

  /// The window starts one byte early, to see whether the split starts a line.
  TextWindow OpenAt(const Split& split) const {
    const Range range = split.positions;
    const int64_t overrun = range.end == kNoEnd ? 0 : TextWindow::kGlanceBytes;
    return {store_, object_, {std::max<int64_t>(0, range.begin - 1), range.end + overrun}};
  }

  /// An offset that none of the split's records reach: where the next split's begin.
  int64_t EndOfRecords(const Split& split) const {
    if (split.positions.end == kNoEnd) return kNoEnd;
    const int64_t far = split.positions.end + TextWindow::kGlanceBytes;
    TextWindow window(store_, object_, {split.positions.end - 1, far});
    return SeekRecord(format_, far, window) ? window.OffsetOf(window.begin()) : kNoEnd;
  }

  /// Opens a window on the split for `body`, and digests the split on the way if asked to.
  template <typename Body>
  void Visit(const Split& split, bool digest, Body body) {
    TextWindow window = OpenAt(split);
    if (digest && split.index == 0) Head(&window);
    std::optional<TextHasher> hasher;
    if (digest) hasher.emplace(split.positions);
    Ending ending;
    window.Observe([&](int64_t offset, std::string_view bytes) {
      if (hasher) hasher->Feed(offset, bytes);
      ending.Feed(offset, bytes);
    });
    body(window, ending);
    if (!hasher) return;
    ReadThrough(split.positions.end, window);
    const std::scoped_lock lock(mutex_);
    hashes_[split.index] = hasher->Sum();
    if (split.positions.end == kNoEnd) ending_ = std::move(ending);
  }

  bool Digested(const Split& split) {
    const std::scoped_lock lock(mutex_);
    return hashes_.contains(split.index);
  }

  /// `fresh` is a window at the start of the file, if the caller has one.
  const FileHead& Head(const TextWindow* fresh = nullptr) const {
    const std::scoped_lock lock(mutex_);
    if (!head_) {
      std::optional<TextWindow> own;
      if (fresh == nullptr)
        fresh = &own.emplace(store_, object_, Range{0, TextWindow::kGlanceBytes});
      head_ = {fresh->compressed(), std::string(fresh->view().substr(0, kEdgeBytes))};
    }
    return *head_;
  }

  std::shared_ptr<const TextLayout> SharedLayout() {
    const std::scoped_lock lock(layout_mutex_);
    if (!layout_) {
      TextWindow window(store_, object_, {0, TextWindow::kGlanceBytes});
      layout_ = ReadLayout(window);
    }
    return layout_;
  }

  /// Moves a window at the start of the file past any byte-order mark and header.
  std::shared_ptr<const TextLayout> ReadLayout(TextWindow& window) const {
    RefuseOtherEncodings(window.view(), object_.uri);
    if (window.view().starts_with("\xEF\xBB\xBF")) window.Advance(window.begin() + 3);
    while (true) {
      try {
        auto layout = format_.ReadLayout(
            {window.begin(), window.end(), window.end(), window.at_end_of_file()});
        window.Advance(std::min(window.end(), window.begin() + layout->header_bytes));
        return layout;
      } catch (const Malformed& fault) {
        if (!NeedsMoreText(fault, window) || window.view().size() > kMaxRecordBytes) {
          throw BadInput("{}", fault.cause).At(Locate(window.OffsetOf(window.begin())));
        }
        window.Fill(window.view().size() * 2);
      }
    }
  }

  const TextFormat& format_;
  Store& store_;
  ObjectInfo object_;

  mutable std::mutex mutex_;
  mutable std::optional<FileHead> head_;
  std::map<int, uint64_t> hashes_;
  Ending ending_;

  std::mutex layout_mutex_;
  std::shared_ptr<const TextLayout> layout_;
};

}  // namespace

std::unique_ptr<ObjectReader> TextFormat::Open(Store& store, ObjectInfo object) const {
  return std::make_unique<TextReader>(*this, store, std::move(object));
}

void RefuseOtherEncodings(std::string_view head, const std::string& uri) {
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) {
    throw BadInput("The file is saved as UTF-16").At(uri).Hint("Save it as UTF-8.");
  }
  for (const auto& [mark, format] : {std::pair("PAR1\x15", "Parquet"), {"Obj\x01", "Avro"}}) {
    if (head.starts_with(mark))
      throw BadInput("This is a file of the format {}", format)
          .At(uri)
          .Hint(fmt::format("Read it with format=\"{}\".", Lower(format)));
  }
  if (head.starts_with("PK\x03\x04")) {
    throw Unsupported("Zip archives and Excel workbooks are not supported")
        .At(uri)
        .Hint("Unpack it, or save it as text.");
  }
}

}  // namespace mastic
