#include "formats/arrow_io.h"

#include <arrow/buffer.h>

#include <algorithm>

#include "formats/row_file.h"

namespace mastic {

void ArrowInput::Check(const arrow::Status& status, std::string_view format) {
  if (status.ok()) return;
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  throw DamagedFile(format, status.message()).At(uri_);
}

arrow::Result<int64_t> ArrowInput::ReadAt(int64_t position, int64_t size, bool allow_short_read,
                                          void* out) {
  if (position < 0 || size < 0 || (!allow_short_read && size > size_ - position)) {
    return arrow::Status::IOError("it refers to bytes outside itself");
  }
  size = std::clamp<int64_t>(size_ - position, 0, size);
  try {
    if (size > 0) input_->ReadAt(position, static_cast<char*>(out), size);
    return size;
  } catch (const Error& error) {
    const std::scoped_lock lock(mutex_);
    failure_ = std::current_exception();
    return arrow::Status::IOError(error.what());
  }
}

arrow::Result<std::shared_ptr<arrow::Buffer>> ArrowInput::ReadAt(int64_t position, int64_t size,
                                                                 bool allow_short_read) {
  ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::ResizableBuffer> buffer,
                        arrow::AllocateResizableBuffer(std::min(size, size_)));
  ARROW_ASSIGN_OR_RAISE(size, ReadAt(position, size, allow_short_read, buffer->mutable_data()));
  ARROW_RETURN_NOT_OK(buffer->Resize(size, /*shrink_to_fit=*/false));
  return buffer;
}

arrow::Result<int64_t> ArrowInput::Read(int64_t size, void* out) {
  ARROW_ASSIGN_OR_RAISE(size, ReadAt(position_, size, out));
  position_ += size;
  return size;
}

arrow::Result<std::shared_ptr<arrow::Buffer>> ArrowInput::Read(int64_t size) {
  ARROW_ASSIGN_OR_RAISE(auto buffer, ReadAt(position_, size));
  position_ += buffer->size();
  return buffer;
}

arrow::Status ArrowInput::Seek(int64_t position) {
  position_ = position;
  return arrow::Status::OK();
}

}  // namespace mastic
