#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "bookmarks/selection.h"
#include "engine/session.h"
#include "formats/reader.h"
#include "storage/glob.h"
#include "transforms/transform.h"

namespace mastic {

/// A file or folder to read.
struct Location {
  std::string uri;
  bool recursive = false;
  std::shared_ptr<const ReadFormat> format;
  /// The partition keys and values that its rows get as columns.
  std::vector<std::pair<std::string, std::string>> partition;
  /// Its files, if they have been listed already.
  std::optional<std::vector<ObjectInfo>> listed;
};

struct FileSetOptions {
  /// Leaves out each file whose URI, or whose path below its location, matches one.
  std::vector<Glob> exclusions;
  std::vector<std::string> excluded_classes;
  /// How many purges came before the frame.
  size_t purges_seen = std::numeric_limits<size_t>::max();
  /// If set, gives the records the schema that the script declared.
  TransformPtr conform;
  /// Unless "", the columns that give each row its file's URI and time of modification.
  std::string uri_column;
  std::string time_column;
};

/// The files at some locations, as they were when listed: in the order of the locations, then by
/// name.
class FileSet : public PresentObjects {
 public:
  FileSet(Session& session, std::vector<Location> locations, FileSetOptions options = {});

  /// Leaves out the objects for which `keep` is false. Call before any Reader().
  void Retain(const std::vector<bool>& keep);

  const std::vector<ObjectInfo>& objects() const override { return objects_; }
  ObjectReader& Reader(size_t object) override;
  bool Exists(const std::string& uri) override;
  void VisitRows(const std::function<void(size_t, const Batch&)>& visit) override;
  size_t threads() const override;
  bool remote() const { return remote_; }

  struct Part {
    size_t object;
    Split split;
  };
  /// The splits of these objects, in order.
  std::vector<Part> SplitAll(const std::vector<size_t>& objects);
  /// The columns that an object declares and those of its partition; nothing if it declares none.
  std::optional<Field> DeclaredSchema(size_t object);
  /// The same for all of these objects together.
  Field MergedSchema(const std::vector<size_t>& objects);
  /// Reads a part, and adds its partition's columns to the rows.
  void Read(const Part& part, const ReadRequest& request);

  /// The reader's, unless an executor has worked it out.
  ContentDigest Digest(size_t object, size_t threads);
  bool HasDigest(size_t object);
  void SetDigest(size_t object, ContentDigest digest);

  const Location& LocationOf(size_t object) const { return locations_[location_of_[object]]; }
  const std::vector<Location>& locations() const { return locations_; }
  const FileSetOptions& options() const { return options_; }

 private:
  /// Adds those of the partition and of the file itself.
  void AddColumns(size_t object, const Projection& projection, Column& records) const;

  Session& session_;
  std::vector<Location> locations_;
  FileSetOptions options_;
  bool remote_ = false;
  int64_t largest_bytes_ = 0;
  std::vector<ObjectInfo> objects_;
  std::vector<uint32_t> location_of_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<ObjectReader>> readers_;
  std::map<size_t, ContentDigest> digests_;
};

}  // namespace mastic
