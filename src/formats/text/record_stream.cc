#include "formats/text/record_stream.h"

#include <algorithm>

#include "base/error.h"
#include "base/utf8.h"
#include "formats/batch_size.h"

namespace mastic {
namespace {

/// Small enough that the text and its columns stay in a core's own cache.
constexpr size_t kBlockBytes = size_t{256} << 10;
constexpr size_t kFirstMarginBytes = size_t{8} << 10;

/// The start of the first line in [from, end) whose first byte `accepts`, or null.
/// The byte before `from` must be readable.
template <typename Accepts>
const char* FindLine(const char* from, const char* end, Accepts accepts) {
  for (const char* at = from - 1; at < end - 1; ++at) {
    at = static_cast<const char*>(std::memchr(at, '\n', end - 1 - at));
    if (at == nullptr) break;
    if (accepts(at[1])) return at + 1;
  }
  return nullptr;
}

class RecordStream {
 public:
  RecordStream(const TextFormat& format, const TextLayout& layout, const RowOrigin& origin,
               TextWindow& window, int64_t end_offset, const ReadRequest& request)
      : format_(format),
        layout_(layout),
        origin_(origin),
        window_(window),
        end_offset_(end_offset),
        request_(request) {}

  void Run() {
    for (bool last = false; !last;) {
      const int64_t left =
          std::max<int64_t>(end_offset_ - window_.OffsetOf(window_.begin()), kFirstMarginBytes);
      // Reading on only when half is used keeps a run of bad records from moving the block each
      // time.
      const size_t block = std::max(margin_, std::min<size_t>(block_bytes_, left));
      if (window_.view().size() < margin_ + block / 2) window_.Fill(margin_ + block);
      const char* stop = window_.at_end_of_file() ? window_.end() : window_.end() - margin_;
      const char* boundary = FindBoundary();
      if (boundary != nullptr) stop = boundary;
      if (!ParseUpTo(stop)) continue;
      last = window_.begin() >= stop && (boundary != nullptr || window_.at_end_of_file());
    }
    try {
      parser_->CheckEnd(request_.log.tally);
    } catch (const Error& error) {
      throw error.At(origin_.uri());
    }
  }

 private:
  /// Where the next split's records begin, if that is in the window.
  const char* FindBoundary() const {
    if (end_offset_ >= window_.OffsetOf(window_.end())) return nullptr;
    const int64_t ahead = std::max<int64_t>(0, end_offset_ - window_.OffsetOf(window_.begin()));
    return FindLine(window_.begin() + ahead, window_.end(),
                    [&](char c) { return format_.StartsRecord(c); });
  }

  /// Gives out records before `stop`. Returns false if it ended early, at a bad or unfinished one.
  bool ParseUpTo(const char* stop) {
    std::optional<Malformed> fault;
    const char* reached = nullptr;
    try {
      reached = Parse(stop);
      if (!parser_->decodes && !IsUtf8({window_.begin(), reached})) fault = FindBadEncoding();
    } catch (Malformed& thrown) {
      fault = std::move(thrown);
    }
    if (!fault) {
      place_ = parser_->place;
      Emit();
      window_.Advance(reached);
      return true;
    }
    // The columns now hold part of a bad record, so the good ones before it are parsed afresh.
    parser_.reset();
    const char* record = starts_.back();
    if (record > window_.begin()) {
      if (!ParseUpTo(record) || window_.begin() < record) return false;
    }
    window_.Advance(record);
    if (NeedsMoreText(*fault, window_)) {
      Widen();
    } else {
      SkipBadRecord(std::move(fault->cause), fault->record_end);
    }
    return false;
  }

  const char* Parse(const char* stop) {
    if (!parser_) parser_ = layout_.MakeParser(request_.projection);
    parser_->place = place_;
    starts_.clear();
    return std::min(
        window_.end(),
        parser_->Parse({window_.begin(), stop, window_.end(), window_.at_end_of_file()}, starts_));
  }

  /// Cuts `starts_` so that it ends with the first record that is not UTF-8.
  Malformed FindBadEncoding() {
    size_t good = 0;
    while (good + 1 < starts_.size() && IsUtf8({starts_[good], starts_[good + 1]})) ++good;
    starts_.resize(good + 1);
    return {nullptr, std::string(kNotUtf8)};
  }

  void Emit() {
    for (Salvaged& record : std::exchange(parser_->salvaged, {})) {
      request_.log.keep_salvaged_record({&origin_, window_.OffsetOf(record.text.data()),
                                         std::move(record.cause), std::string(record.text)});
    }
    if (starts_.empty()) return;
    Batch batch{parser_->Finish(std::ssize(starts_)), &origin_,
                std::vector<int64_t>(starts_.size())};
    std::ranges::transform(starts_, batch.positions.begin(),
                           [&](const char* start) { return window_.OffsetOf(start); });
    batch.types_follow_values = true;
    block_bytes_ = BytesForWidth(kBlockBytes, batch.records.children.size());
    request_.EmitWanted(std::move(batch));
  }

  /// Makes room for the record at the start of the window.
  void Widen() {
    if (window_.view().size() > kMaxRecordBytes) {
      throw BadInput("The record is longer than the limit of {} MiB", kMaxRecordBytes >> 20)
          .At(origin_.Locate(window_.OffsetOf(window_.begin())))
          .Hint("Look there for a quote or bracket that is never closed.");
    }
    margin_ = std::min(std::max(margin_, window_.view().size()) * 2, kMaxRecordBytes / 2 + 1);
    window_.Fill(window_.view().size() + margin_);
  }

  void SkipBadRecord(std::string cause, const char* end) {
    BadRecord bad{&origin_, window_.OffsetOf(window_.begin()), std::move(cause), ""};
    const bool wanted = request_.wanted.Contains(bad.position);
    if (wanted && !request_.log.keep_bad_record) request_.log.Reject(bad);
    const auto find_next = [&] {
      return FindLine(window_.begin() + 1, window_.end(),
                      [&](char c) { return format_.ResumesAt(c); });
    };
    const char* next = end != nullptr ? end : find_next();
    for (; next == nullptr && !window_.at_end_of_file(); next = find_next()) Widen();
    if (next == nullptr) {
      next = window_.end();
      // Whatever was open ends with the bad record.
      place_.clear();
    }
    bad.text.assign(window_.begin(), next);
    bad.text.erase(bad.text.find_last_not_of("\r\n") + 1);
    if (wanted) request_.log.Reject(bad);
    window_.Advance(next);
  }

  const TextFormat& format_;
  const TextLayout& layout_;
  const RowOrigin& origin_;
  TextWindow& window_;
  int64_t end_offset_;
  const ReadRequest& request_;
  std::unique_ptr<RecordParser> parser_;
  std::vector<const char*> starts_;
  /// The parser's, at the start of the window.
  std::vector<int64_t> place_;
  /// Records that start this close to the end of the window wait until it has been refilled.
  size_t margin_ = kFirstMarginBytes;
  size_t block_bytes_ = kBlockBytes;
};

}  // namespace

bool NeedsMoreText(const Malformed& fault, const TextWindow& window) {
  constexpr int kLongestToken = 16;
  return !window.at_end_of_file() && fault.at != nullptr && window.end() - fault.at < kLongestToken;
}

bool SeekRecord(const TextFormat& format, int64_t end_offset, TextWindow& window) {
  while (true) {
    const char* found =
        FindLine(window.begin() + 1, window.end(), [&](char c) { return format.StartsRecord(c); });
    if (found != nullptr && window.OffsetOf(found) < end_offset) {
      window.Advance(found);
      return true;
    }
    if (window.at_end_of_file() || window.OffsetOf(window.end()) >= end_offset) return false;
    window.Advance(window.end() - 1);
    window.Fill(kBlockBytes);
  }
}

void StreamRecords(const TextFormat& format, const TextLayout& layout, const RowOrigin& origin,
                   TextWindow& window, int64_t end_offset, const ReadRequest& request) {
  RecordStream(format, layout, origin, window, end_offset, request).Run();
}

}  // namespace mastic
