#include "formats/text/text_window.h"

#include <algorithm>

#include "base/stop.h"

namespace mastic {

TextWindow::TextWindow(Store& store, const ObjectInfo& object, Range expected)
    : input_(store.Open(object)), file_size_(object.size), buffer_offset_(expected.begin) {
  input_->WillRead(expected);
  constexpr size_t kFirstBytes = 4096;
  Fill(kFirstBytes);
  const Compression compression = CompressionOfText(object.uri, view());
  if (expected.begin > 0 || compression.none()) return;
  if (expected.end > kGlanceBytes) input_->WillRead({});
  inflater_ = MakeInflater(std::move(input_), object, compression);
  buffer_.Clear();
  ended_ = false;
  Fill(kFirstBytes);
}

void TextWindow::Fill(size_t bytes) {
  const size_t held = buffer_.size() - start_;
  if (held >= bytes || ended_) return;
  CheckStop();
  if (start_ > 1) {
    std::memmove(buffer_.data(), begin() - 1, held + 1);
    buffer_offset_ += static_cast<int64_t>(start_) - 1;
    buffer_.Resize(held + 1);
    start_ = 1;
  }
  const int64_t offset = buffer_offset_ + std::ssize(buffer_);
  size_t count = bytes - held;
  if (inflater_) {
    count = inflater_->Read(buffer_.Reserve(count), count);
    ended_ = count < bytes - held;
  } else {
    count = std::min<size_t>(count, file_size_ - offset);
    input_->ReadAt(offset, buffer_.Reserve(count), count);
    ended_ = offset + static_cast<int64_t>(count) == file_size_;
  }
  const char* added = buffer_.Extend(count);
  std::memcpy(buffer_.data() + buffer_.size(), "\n", 2);
  if (observer_) observer_(offset, {added, count});
}

void TextWindow::Observe(std::function<void(int64_t, std::string_view)> observer) {
  observer_ = std::move(observer);
  observer_(buffer_offset_, buffer_.view());
}

}  // namespace mastic
