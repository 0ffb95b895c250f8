#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/options.h"
#include "engine/source.h"

namespace mastic {

/// The files that a run's purge_s3_path and purge_table remove. Where that could lose rows, they
/// only vanish from the run's sight, and go when a write replaces them or the run succeeds. Safe
/// from several threads.
class Purges {
 public:
  explicit Purges(Session& session) : session_(session) {}

  void PurgePath(const std::string& path, const Options& options);
  void PurgeTable(const std::string& database, const std::string& name, const Options& options);

  /// Says that a frame reads files at or below `uri`, and so may still need them.
  void NoteRead(std::string_view uri);
  /// How many purges are waiting. A frame that was made before one still sees its files.
  size_t count() const;
  /// Whether one of the first `count` is to remove the file.
  bool Hides(const std::string& uri, size_t count = std::numeric_limits<size_t>::max()) const;

  /// What a write to the folder `root` does to the rows of earlier runs.
  Replaces ReplacesAt(const std::string& root) const;
  /// The files that a write to `root` is to remove once its own are published.
  std::vector<std::string> WaitingAt(const std::string& root);
  /// Call when that write has removed them, or when it has left its target as it was.
  void Settle(const std::string& root, bool removed);
  /// Removes all that are still waiting.
  void Complete();

 private:
  struct Purge {
    std::vector<std::string> folders;
    /// Whether it spares no file there, whatever its age.
    bool is_total = false;
    /// By URI.
    std::map<std::string, ObjectInfo> waiting;
    std::vector<std::string> removed;
    std::string manifest_folder;
    /// The table whose partitions go once they are empty, and those partitions' values.
    std::string database;
    std::string table;
    std::vector<std::vector<std::string>> partitions;
  };

  void Start(Purge purge, const Options& options);
  /// Those of its files below `root` that no one has written anew.
  std::vector<std::string> Unchanged(const Purge& purge, const std::string& root) const;
  void Remove(Purge& purge);
  void FollowUp(const Purge& purge) const;

  Session& session_;
  mutable std::recursive_mutex mutex_;
  std::vector<Purge> purges_;
  std::vector<std::string> read_;
  /// The folders whose purge a write has settled.
  std::vector<std::string> settled_;
};

}  // namespace mastic
