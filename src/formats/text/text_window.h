#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "base/buffer.h"
#include "formats/text/inflater.h"
#include "storage/store.h"

namespace mastic {

/// A sliding view of a text file's content, decompressed if need be. Offsets count the content's
/// bytes. The view is followed by a line feed and a zero byte, at which any scan stops, and keeps
/// one byte before its start unless that is the start of the file.
class TextWindow {
 public:
  /// Enough to see a header, or the end of a record.
  static constexpr int64_t kGlanceBytes = 64 << 10;

  /// `expected` is what will probably be read. Only a window from offset 0 decompresses.
  TextWindow(Store& store, const ObjectInfo& object, Range expected);

  /// Reads until the view holds `bytes`, or the content ends.
  void Fill(size_t bytes);
  /// Moves the start of the view forward to `to`.
  void Advance(const char* to) { start_ = to - buffer_.data(); }

  const char* begin() const { return buffer_.data() + start_; }
  const char* end() const { return buffer_.data() + buffer_.size(); }
  std::string_view view() const { return {begin(), end()}; }
  bool at_end_of_file() const { return ended_; }
  bool compressed() const { return inflater_ != nullptr; }
  int64_t OffsetOf(const char* at) const { return buffer_offset_ + (at - buffer_.data()); }

  /// Shows `observer` every byte read from now on, and what the window holds already.
  void Observe(std::function<void(int64_t offset, std::string_view bytes)> observer);

 private:
  std::unique_ptr<InputObject> input_;
  std::unique_ptr<Inflater> inflater_;
  int64_t file_size_;
  Buffer buffer_;
  int64_t buffer_offset_;
  size_t start_ = 0;
  bool ended_ = false;
  std::function<void(int64_t, std::string_view)> observer_;
};

}  // namespace mastic
