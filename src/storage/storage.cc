#include "storage/storage.h"

#include "base/error.h"
#include "storage/uri.h"
#include "storage/whole_file.h"

namespace mastic {

Storage::Storage(std::string s3_root, std::string spool_folder, Resources resources, Fence fence,
                 bool read_only)
    : read_only_(read_only),
      s3_is_local_(!s3_root.empty()),
      spool_folder_(std::move(spool_folder)),
      resources_(resources),
      local_(Limited(MakeLocalStore(std::move(s3_root), resources.threads, std::move(fence)))) {}

std::unique_ptr<Store> Storage::Limited(std::unique_ptr<Store> store) const {
  return read_only_ ? MakeReadOnly(std::move(store)) : std::move(store);
}

Store& Storage::For(const std::string& uri) {
  if (s3_is_local_ || !IsS3(uri)) return *local_;
  const std::scoped_lock lock(mutex_);
  if (!s3_)
    s3_ = Limited(MakeS3Store(spool_folder_, resources_.request_threads(/*moves_little=*/true)));
  return *s3_;
}

std::string Storage::ReadWhole(const std::string& uri) {
  const std::optional<ObjectInfo> object = For(uri).Stat(uri);
  if (!object) throw NotFound("There is no file at {}", uri);
  std::string bytes(object->size, '\0');
  if (!bytes.empty()) For(uri).Open(*object)->ReadAt(0, bytes.data(), bytes.size());
  return bytes;
}

std::string Storage::WriteWhole(const std::string& uri, std::string_view bytes) {
  WholeFile file(For(uri), uri);
  file.Append(bytes);
  return file.Publish();
}

}  // namespace mastic
