#include "engine/files/purges.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

#include "base/clock.h"
#include "base/parallel.h"
#include "base/text.h"
#include "catalog/table_format.h"
#include "engine/files/overwrite.h"
#include "eval/partition_filter.h"
#include "frame/value_parser.h"
#include "storage/uri.h"

namespace mastic {
namespace {

bool IsWithin(std::string_view uri, std::string_view folder) {
  return uri.starts_with(folder) && (uri.size() == folder.size() || uri[folder.size()] == '/');
}

bool Overlaps(const std::string& uri, const std::vector<std::string>& others) {
  return std::ranges::any_of(others, [&](const std::string& other) {
    return IsWithin(uri, other) || IsWithin(other, uri);
  });
}

/// The files that readers see, and the marks that Spark's writes leave beside them.
std::vector<ObjectInfo> FilesAndMarks(Store& store, const std::string& folder) {
  std::vector<ObjectInfo> files = store.List(folder, /*recursive=*/true).objects;
  if (files.size() == 1 && files[0].uri == folder) return files;
  std::set<std::string> folders = {folder};
  for (const ObjectInfo& file : files) {
    const size_t partition = file.uri.find('=', folder.size());
    folders.emplace(FolderOf(std::string_view(file.uri).substr(0, partition)));
  }
  for (const std::string& marked : folders) {
    if (auto mark = store.Stat(marked + "/_SUCCESS")) files.push_back(std::move(*mark));
  }
  return files;
}

}  // namespace

void Purges::PurgePath(const std::string& path, const Options& options) {
  options.Refuse({"partitionPredicate"}, "Only purge_table knows partitions.");
  Start({.folders = {NormalUri(path)}}, options);
}

void Purges::PurgeTable(const std::string& database, const std::string& name,
                        const Options& options) {
  Catalog& catalog = *session_.workspace.catalog;
  const Json table = catalog.GetTable(database, name);
  if (IsInDatabase(table) || LocationOf(table).empty() || IsLakeFormat(ClassificationOf(table)))
    throw Unsupported("{} is not a table of plain files, so it cannot be purged", TableName(table));
  const Field keys = PartitionKeysOf(table);
  PartitionFilter filter(keys);
  filter.AddSparkPredicate(options.Text("partitionPredicate"));
  Purge purge{.database = database, .table = name};
  if (keys.children.empty()) purge.folders = {NormalUri(LocationOf(table))};
  for (const Json& partition :
       keys.children.empty() ? std::vector<Json>() : catalog.FindPartitions(table, filter)) {
    purge.folders.push_back(PartitionUri(table, partition));
    purge.partitions.push_back(partition.at("Values"));
  }
  Start(std::move(purge), options);
}

void Purges::Start(Purge purge, const Options& options) {
  if (session_.workspace.settings.is_preview()) return;
  const std::optional<double> hours = ParseDouble(options.Text("retentionPeriod", "168"));
  if (!hours || !(*hours >= 0)) throw BadInput("retentionPeriod must be a number of hours");
  const std::vector<std::string> spared_classes = options.List("excludeStorageClasses");
  if (options.Has("manifestFilePath"))
    purge.manifest_folder = NormalUri(options.Text("manifestFilePath"));
  session_.NoteUnused(options);
  purge.is_total = *hours == 0 && spared_classes.empty();
  std::vector<std::vector<ObjectInfo>> listings(purge.folders.size());
  ParallelFor(
      listings.size(), session_.resources().request_threads(/*moves_little=*/true), [&](size_t i) {
        CheckOverwritable(session_.workspace, purge.folders[i]);
        listings[i] =
            FilesAndMarks(session_.workspace.storage.For(purge.folders[i]), purge.folders[i]);
      });
  const int64_t now = NowMicros();
  int64_t young = 0;
  for (const ObjectInfo& file : listings | std::views::join) {
    const double age = static_cast<double>(now - file.modified_micros) / 3600 / kMicrosPerSecond;
    if (*hours > 0 && age < *hours) {
      ++young;
    } else if (!IsOfStorageClass(file, spared_classes)) {
      purge.waiting.emplace(file.uri, file);
    }
  }
  if (young > 0 && !options.Has("retentionPeriod"))
    session_.report.Note(fmt::format(
        "A purge spared {} of the last week; the option retentionPeriod of 0 spares none.",
        Counted(young, "file")));
  const std::scoped_lock lock(mutex_);
  const bool waits = session_.job->bookmark.has_value() ||
                     std::ranges::any_of(purge.folders, [&](const std::string& folder) {
                       return Overlaps(folder, read_);
                     });
  std::erase_if(settled_, [&](const std::string& root) { return Overlaps(root, purge.folders); });
  if (waits) {
    purges_.push_back(std::move(purge));
  } else {
    Remove(purge);
  }
}

void Purges::NoteRead(std::string_view uri) {
  const std::scoped_lock lock(mutex_);
  if (read_.empty() || !IsWithin(uri, read_.back())) read_.emplace_back(uri);
}

size_t Purges::count() const {
  const std::scoped_lock lock(mutex_);
  return purges_.size();
}

bool Purges::Hides(const std::string& uri, size_t count) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(std::span(purges_).first(std::min(count, purges_.size())),
                             [&](const Purge& purge) { return purge.waiting.contains(uri); });
}

Replaces Purges::ReplacesAt(const std::string& root) const {
  const std::scoped_lock lock(mutex_);
  // After a failure, a retry could not tell which of the two writes' files the purge must spare.
  if (session_.job->advances() && Overlaps(root, settled_))
    throw Unsupported("With bookmarks on, a second write to the purged folder {} is not supported",
                      root)
        .Hint("Unite the frames, and write them once.");
  const auto overlaps = [&](const Purge& purge) { return Overlaps(root, purge.folders); };
  if (std::ranges::none_of(purges_, overlaps)) return Replaces::kNo;
  const Listing there = session_.workspace.storage.For(root).List(root, /*recursive=*/true);
  const auto going =
      std::ranges::count_if(there.objects, [&](const ObjectInfo& file) { return Hides(file.uri); });
  if (going > 0) return going == std::ssize(there.objects) ? Replaces::kYes : Replaces::kUnclear;
  const auto empties = [&](const Purge& purge) { return purge.is_total && overlaps(purge); };
  return there.objects.empty() && std::ranges::any_of(purges_, empties) ? Replaces::kYes
                                                                        : Replaces::kNo;
}

std::vector<std::string> Purges::Unchanged(const Purge& purge, const std::string& root) const {
  std::vector<std::string> uris;
  if (purge.waiting.empty() || !Overlaps(root, purge.folders)) return uris;
  for (const ObjectInfo& file : FilesAndMarks(session_.workspace.storage.For(root), root)) {
    const auto listed = purge.waiting.find(file.uri);
    if (listed != purge.waiting.end() && listed->second.version == file.version &&
        listed->second.modified_micros == file.modified_micros)
      uris.push_back(file.uri);
  }
  return uris;
}

std::vector<std::string> Purges::WaitingAt(const std::string& root) {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> uris;
  for (const Purge& purge : purges_)
    std::ranges::move(Unchanged(purge, root), std::back_inserter(uris));
  return uris;
}

void Purges::Settle(const std::string& root, bool removed) {
  const std::scoped_lock lock(mutex_);
  for (Purge& purge : purges_) {
    if (!Overlaps(root, purge.folders)) continue;
    const size_t count = std::erase_if(purge.waiting, [&](const auto& entry) {
      if (removed && IsWithin(entry.first, root)) purge.removed.push_back(entry.first);
      return IsWithin(entry.first, root);
    });
    if (count > 0 || purge.is_total) settled_.push_back(root);
  }
}

void Purges::Complete() {
  const std::scoped_lock lock(mutex_);
  for (; !purges_.empty(); purges_.pop_back()) Remove(purges_.back());
}

void Purges::Remove(Purge& purge) {
  for (const std::string& folder : purge.folders) {
    const std::vector<std::string> uris = Unchanged(purge, folder);
    // A partition's own folder goes too.
    if (!uris.empty())
      session_.workspace.storage.For(folder).Remove(
          purge.partitions.empty() && uris[0] != folder ? folder : std::string(FolderOf(folder)),
          uris);
    purge.removed.insert(purge.removed.end(), uris.begin(), uris.end());
  }
  session_.report.Note(
      fmt::format("A purge removed {}.", Counted(std::ssize(purge.removed), "file")));
  FollowUp(purge);
}

void Purges::FollowUp(const Purge& purge) const {
  Workspace& workspace = session_.workspace;
  std::vector<std::vector<std::string>> emptied;
  for (size_t i = 0; i < purge.partitions.size(); ++i) {
    if (workspace.storage.For(purge.folders[i]).List(purge.folders[i], true).objects.empty())
      emptied.push_back(purge.partitions[i]);
  }
  if (!emptied.empty())
    workspace.catalog->DropPartitions(workspace.catalog->GetTable(purge.database, purge.table),
                                      emptied);
  if (purge.manifest_folder.empty()) return;
  std::string lines;
  for (const std::string& uri : purge.removed)
    lines += '"' + ReplaceAll(uri, "\"", "\"\"") + "\"\n";
  workspace.storage.WriteWhole(purge.manifest_folder + "/Success.csv", lines);
  workspace.storage.WriteWhole(purge.manifest_folder + "/Failed.csv", "");
}

}  // namespace mastic
