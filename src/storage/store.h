#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/range_set.h"

namespace mastic {

/// One version of a file.
struct ObjectInfo {
  std::string uri;
  int64_t size = 0;
  int64_t modified_micros = 0;
  /// Differs whenever the content may differ.
  std::string version;
  /// S3's, if a listing gave it.
  std::string storage_class = "STANDARD";

  void serialize(auto& archive) { archive(uri, size, modified_micros, version); }
};

inline bool IsOfStorageClass(const ObjectInfo& object, const std::vector<std::string>& classes) {
  return std::ranges::count(classes, object.storage_class) > 0;
}

struct Listing {
  /// Sorted by URI.
  std::vector<ObjectInfo> objects;
  /// Subfolders that were passed over, as the listing was not recursive.
  int64_t skipped_folders = 0;
};

/// Reads the version of an object that it was opened with; throws kConflict if that is gone.
class InputObject {
 public:
  virtual ~InputObject() = default;
  /// Reads exactly `size` bytes. Safe from several threads unless WillRead() was called.
  virtual void ReadAt(int64_t offset, char* out, size_t size) = 0;
  /// Says that `range` is about to be read in order, in small steps.
  virtual void WillRead(Range /*range*/) {}
};

/// The files of one write, all below `root`.
struct StagingArea {
  std::string root;
  std::string id;
  /// Whether other processes stage files too, and may die before they can say which.
  bool is_shared = false;

  void serialize(auto& archive) { archive(root, id); }
};

/// All that is needed to publish a staged file, in this process or a later one.
struct StagedReceipt {
  std::string uri;
  std::string token;
  int64_t size = 0;

  void serialize(auto& archive) { archive(uri, token, size); }
};

/// A file being written out of readers' sight. One thread at a time; holds no descriptor
/// between calls, so any number may exist.
class StagedFile {
 public:
  virtual ~StagedFile() = default;
  virtual void Append(std::string_view bytes) = 0;
  virtual StagedReceipt Close() = 0;
};

/// A place that holds files. Safe from several threads. URIs are as NormalUri() gives them.
class Store {
 public:
  virtual ~Store() = default;

  /// Whether each call is a request, so that many should be under way at once.
  virtual bool remote() const = 0;
  /// The file at `uri`, or the files in that folder; nothing if neither exists. Leaves out hidden
  /// names (see IsHiddenName) and folder markers.
  virtual Listing List(const std::string& uri, bool recursive) = 0;
  virtual std::optional<ObjectInfo> Stat(const std::string& uri) = 0;
  virtual std::unique_ptr<InputObject> Open(const ObjectInfo& object) = 0;

  /// Starts a file that will be published as `uri`.
  virtual std::unique_ptr<StagedFile> Stage(const StagingArea& area, const std::string& uri) = 0;
  /// Whether this process sees an area in which another has staged a file.
  virtual bool HasArea(const StagingArea& /*area*/) { return true; }
  /// Makes closed files survive a crash, and checks that they can be published.
  virtual void Secure(const StagingArea& area, const std::vector<StagedReceipt>& files) = 0;
  /// Makes secured files visible, durably. May be called again after any failure or crash.
  /// Throws kOutcomeUnknown if a file is neither staged nor in its place.
  virtual void Publish(const StagingArea& area, const std::vector<StagedReceipt>& files) = 0;
  /// Removes files below `root` durably, and the folders that this leaves empty. Files that are
  /// gone already are no fault.
  virtual void Remove(const std::string& root, const std::vector<std::string>& uris) = 0;
  /// Removes whatever is still staged. A remote store needs every URI that this run's driver
  /// passed to Stage().
  virtual void Discard(const StagingArea& area, const std::vector<std::string>& uris) = 0;
};

/// Local files and folders, with links resolved, and whether each may be used. The innermost that
/// holds a path decides; a path in none may be used.
using Fence = std::map<std::string, bool>;

/// `s3_root` is the folder that stands for S3, if `uri`s begin with s3://.
std::unique_ptr<Store> MakeLocalStore(std::string s3_root, size_t threads, Fence fence = {});
/// Uploads wait in `spool_folder` until they fill a part.
std::unique_ptr<Store> MakeS3Store(std::string spool_folder, size_t threads);

/// Refuses all that would change a file.
std::unique_ptr<Store> MakeReadOnly(std::unique_ptr<Store> store);

}  // namespace mastic
