#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <filesystem>
#include <set>

#include "base/clock.h"
#include "base/file.h"
#include "base/parallel.h"
#include "base/stop.h"
#include "base/text.h"
#include "storage/store.h"
#include "storage/uri.h"

namespace mastic {
namespace {

/// The change time is part of it because copies can keep a file's size and modification time.
std::string VersionOf(const struct stat& status) {
  const auto nanos = [](timespec time) {
    return time.tv_sec * 1000 * kMicrosPerSecond + time.tv_nsec;
  };
  return fmt::format("{:x}-{:x}", nanos(status.st_mtim), nanos(status.st_ctim));
}

void Describe(const struct stat& status, ObjectInfo& object) {
  object.size = status.st_size;
  object.modified_micros = status.st_mtim.tv_sec * kMicrosPerSecond + status.st_mtim.tv_nsec / 1000;
  object.version = VersionOf(status);
}

std::optional<struct stat> StatPath(const std::string& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) == 0) return status;
  if (errno == ENOENT || errno == ENOTDIR) return std::nullopt;
  throw SystemError("read", path);
}

/// Syncs files or folders that lie in `root`. Past a few, one sync of the file system is quicker.
void SyncPaths(const std::set<std::string>& paths, const std::string& root) {
  constexpr size_t kFew = 8;
  if (paths.size() <= kFew) {
    for (const std::string& path : paths) File(path, O_RDONLY).Sync();
  } else if (syncfs(File(root, O_RDONLY).descriptor()) != 0) {
    throw SystemError("sync", root);
  }
}

/// Creates `folder`, and adds each folder that thereby gains an entry to `changed`.
void MakeFolder(const std::string& folder, std::set<std::string>& changed) {
  const std::string parent = std::filesystem::path(folder).parent_path();
  int result = mkdir(folder.c_str(), 0777);
  if (result != 0 && errno == ENOENT) {
    MakeFolder(parent, changed);
    result = mkdir(folder.c_str(), 0777);
  }
  if (result == 0) {
    changed.insert(parent);
  } else if (errno != EEXIST || !std::filesystem::is_directory(folder)) {
    throw SystemError("create the folder", folder);
  }
}

class LocalInput : public InputObject {
 public:
  LocalInput(const std::string& path, ObjectInfo object)
      : file_(path, O_RDONLY), object_(std::move(object)) {}

  void ReadAt(int64_t offset, char* out, size_t size) override {
    struct stat status = {};
    if (file_.ReadAt(offset, out, size) != size || fstat(file_.descriptor(), &status) != 0 ||
        status.st_size != object_.size || VersionOf(status) != object_.version) {
      throw ChangedWhileReading(object_.uri);
    }
  }

 private:
  File file_;
  ObjectInfo object_;
};

class LocalStagedFile : public StagedFile {
 public:
  LocalStagedFile(std::string folder, StagedReceipt receipt)
      : folder_(std::move(folder)), receipt_(std::move(receipt)) {}

  void Append(std::string_view bytes) override {
    File file(folder_ + "/" + receipt_.token,
              O_WRONLY | O_APPEND | (created_ ? 0 : O_CREAT | O_EXCL));
    created_ = true;
    file.Write(bytes);
    receipt_.size += std::ssize(bytes);
    // Starting the disk early leaves little for the sync to wait for.
    constexpr size_t kWritebackBytes = size_t{4} << 20;
    if ((unflushed_bytes_ += bytes.size()) < kWritebackBytes) return;
    sync_file_range(file.descriptor(), 0, 0, SYNC_FILE_RANGE_WRITE);
    unflushed_bytes_ = 0;
  }

  StagedReceipt Close() override {
    if (!created_) Append("");
    return receipt_;
  }

 private:
  std::string folder_;
  StagedReceipt receipt_;
  bool created_ = false;
  size_t unflushed_bytes_ = 0;
};

/// Stages files in a hidden folder inside the target, so that a rename can publish them.
class LocalStore : public Store {
 public:
  LocalStore(std::string s3_root, size_t threads, Fence fence)
      : s3_root_(std::move(s3_root)), threads_(threads), fence_(std::move(fence)) {}

  bool remote() const override { return false; }

  Listing List(const std::string& uri, bool recursive) override {
    Listing listing;
    const auto status = StatPath(PathOf(uri));
    if (status && S_ISDIR(status->st_mode)) {
      ListFolder(uri, recursive, listing);
      std::ranges::sort(listing.objects, {}, &ObjectInfo::uri);
    } else if (auto object = Stat(uri)) {
      listing.objects.push_back(std::move(*object));
    }
    return listing;
  }

  std::optional<ObjectInfo> Stat(const std::string& uri) override {
    const auto status = StatPath(PathOf(uri));
    if (!status || !S_ISREG(status->st_mode)) return std::nullopt;
    ObjectInfo object{uri};
    Describe(*status, object);
    return object;
  }

  std::unique_ptr<InputObject> Open(const ObjectInfo& object) override {
    return std::make_unique<LocalInput>(PathOf(object.uri), object);
  }

  std::unique_ptr<StagedFile> Stage(const StagingArea& area, const std::string& uri) override {
    const std::string folder = StagingFolder(area);
    std::set<std::string> changed;
    MakeFolder(folder, changed);
    for (const std::string& parent : changed) File(parent, O_RDONLY).Sync();
    return std::make_unique<LocalStagedFile>(folder, StagedReceipt{uri, RandomHex(24)});
  }

  bool HasArea(const StagingArea& area) override {
    return StatPath(StagingFolder(area)).has_value();
  }

  void Secure(const StagingArea& area, const std::vector<StagedReceipt>& files) override {
    if (files.empty()) return;
    const std::string staging = StagingFolder(area);
    std::set<std::string> changed = {staging};
    for (const StagedReceipt& file : files) {
      const std::string folder(FolderOf(PathOf(file.uri)));
      MakeFolder(folder, changed);
      if (access(folder.c_str(), W_OK) != 0) throw SystemError("write to", folder);
      changed.insert(staging + "/" + file.token);
    }
    SyncPaths(changed, staging);
  }

  void Publish(const StagingArea& area, const std::vector<StagedReceipt>& files) override {
    const std::string staging = StagingFolder(area);
    std::set<std::string> changed;
    for (const StagedReceipt& file : files) {
      const std::string from = staging + "/" + file.token;
      const std::string to = PathOf(file.uri);
      const std::string folder(FolderOf(to));
      changed.insert(folder);
      if (rename(from.c_str(), to.c_str()) == 0) continue;
      if (StatPath(from)) {
        MakeFolder(folder, changed);
        if (rename(from.c_str(), to.c_str()) != 0) throw SystemError("publish", to);
      } else if (!StatPath(to)) {
        throw StagedFileMissing(file.uri);
      }
    }
    rmdir(staging.c_str());
    SyncPaths(changed, PathOf(area.root));
  }

  void Remove(const std::string& root, const std::vector<std::string>& uris) override {
    const std::string top = PathOf(root);
    std::set<std::string> changed;
    for (const std::string& uri : uris) {
      const std::string path = PathOf(uri);
      if (unlink(path.c_str()) != 0 && errno != ENOENT) throw SystemError("remove", path);
      changed.emplace(FolderOf(path));
    }
    for (std::string folder : std::exchange(changed, {})) {
      while (folder.size() > top.size() && (rmdir(folder.c_str()) == 0 || errno == ENOENT))
        folder = FolderOf(folder);
      changed.insert(folder);
    }
    std::erase_if(changed, [](const std::string& folder) { return !StatPath(folder); });
    SyncPaths(changed, top);
  }

  void Discard(const StagingArea& area, const std::vector<std::string>& /*uris*/) override {
    const std::string staging = StagingFolder(area);
    std::error_code failure;
    if (StatPath(staging)) std::filesystem::remove_all(staging, failure);
    if (failure) throw IoError("Cannot remove {}: {}", staging, failure.message());
  }

 private:
  std::string PathOf(const std::string& uri) const {
    if (IsS3(uri) && (uri.find("/../") != std::string::npos || uri.ends_with("/.."))) {
      throw BadInput("{} leads out of its folder, which --s3-root does not allow", uri);
    }
    std::string path = IsS3(uri) ? s3_root_ + uri.substr(4) : uri;
    if (!fence_.empty() && !IsAllowed(path)) {
      throw BadInput("{} is part of Mastic's own state, which the API may not use as data", uri)
          .Hint("Choose a location outside its home folder.");
    }
    return path;
  }

  bool IsAllowed(const std::string& path) const {
    std::error_code failure;
    std::string real = std::filesystem::weakly_canonical(path, failure);
    if (failure) throw IoError("Cannot read {}: {}", path, failure.message());
    while (!real.empty() && !fence_.contains(real)) real.resize(real.rfind('/'));
    return real.empty() || fence_.at(real);
  }

  std::string StagingFolder(const StagingArea& area) const {
    return PathOf(area.root) + "/.mastic-" + area.id;
  }

  void ListFolder(const std::string& uri, bool recursive, Listing& listing) const {
    CheckStop();
    const std::string path = PathOf(uri);
    std::vector<std::string> subfolders;
    {
      const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path.c_str()), closedir);
      if (!folder) throw SystemError("list", path);
      std::vector<std::string> names;
      errno = 0;
      while (const dirent* entry = readdir(folder.get())) {
        if (!IsHiddenName(entry->d_name)) names.emplace_back(entry->d_name);
      }
      if (errno != 0) throw SystemError("list", path);
      std::vector<ObjectInfo> objects(names.size());
      std::vector<mode_t> modes(names.size());
      constexpr size_t kNamesPerThread = 1000;
      ParallelFor(names.size(), std::min(threads_, names.size() / kNamesPerThread + 1),
                  [&](size_t i) {
                    struct stat status = {};
                    objects[i].uri = uri + "/" + names[i];
                    if (fstatat(dirfd(folder.get()), names[i].c_str(), &status, 0) != 0 &&
                        errno != ENOENT) {
                      throw SystemError("read", objects[i].uri);
                    }
                    Describe(status, objects[i]);
                    modes[i] = status.st_mode;
                  });
      for (size_t i = 0; i < names.size(); ++i) {
        if (S_ISREG(modes[i])) listing.objects.push_back(std::move(objects[i]));
        if (S_ISDIR(modes[i])) subfolders.push_back(uri + "/" + names[i]);
      }
    }
    if (!recursive) {
      listing.skipped_folders += std::ssize(subfolders);
      return;
    }
    for (const std::string& subfolder : subfolders) ListFolder(subfolder, recursive, listing);
  }

  std::string s3_root_;
  size_t threads_;
  Fence fence_;
};

}  // namespace

std::unique_ptr<Store> MakeLocalStore(std::string s3_root, size_t threads, Fence fence) {
  return std::make_unique<LocalStore>(std::move(s3_root), threads, std::move(fence));
}

}  // namespace mastic
