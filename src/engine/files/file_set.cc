#include "engine/files/file_set.h"

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "base/parallel.h"
#include "base/text.h"
#include "base/utf8.h"
#include "catalog/partition_path.h"
#include "engine/files/purges.h"
#include "frame/merge.h"
#include "storage/uri.h"
#include "storage/wildcards.h"

namespace mastic {
namespace {

void AddPartitionColumn(const std::string& key, const std::string& value, Column& records) {
  Column column =
      MakeColumn(MakeField(key, Kind::kString), value == kNullPartition ? records.length : 0);
  while (column.length < records.length) column.PushBytes(value);
  std::erase_if(records.children,
                [&](const Column& child) { return EqualsIgnoringCase(child.name, key); });
  records.children.push_back(std::move(column));
}

/// A path is a pattern only if nothing has that very name.
Listing List(Storage& storage, const Location& location) {
  Listing listing = storage.For(location.uri).List(location.uri, location.recursive);
  if (!listing.objects.empty() || !location.partition.empty() || !HasWildcards(location.uri))
    return listing;
  std::set<std::string> skipped;
  for (auto& [file, root_size] : FindFiles(storage, location.uri)) {
    const size_t subfolder_end = file.uri.find('/', root_size + 1);
    if (location.recursive || subfolder_end == std::string::npos) {
      listing.objects.push_back(std::move(file));
    } else {
      skipped.insert(file.uri.substr(0, subfolder_end));
    }
  }
  std::ranges::sort(listing.objects, {}, &ObjectInfo::uri);
  const auto repeats = std::ranges::unique(listing.objects, {}, &ObjectInfo::uri);
  listing.objects.erase(repeats.begin(), repeats.end());
  listing.skipped_folders = std::ssize(skipped);
  return listing;
}

}  // namespace

FileSet::FileSet(Session& session, std::vector<Location> locations, FileSetOptions options)
    : session_(session), locations_(std::move(locations)), options_(std::move(options)) {
  Storage& storage = session.workspace.storage;
  remote_ = std::ranges::any_of(
      locations_, [&](const Location& location) { return storage.For(location.uri).remote(); });
  std::vector<Listing> listings(locations_.size());
  ParallelFor(locations_.size(), threads(), [&](size_t i) {
    Location& location = locations_[i];
    listings[i] = location.listed ? Listing{std::move(*location.listed)} : List(storage, location);
  });
  // Paths may overlap, but each file is read once.
  std::unordered_set<std::string> seen;
  for (uint32_t i = 0; i < locations_.size(); ++i) {
    const std::string& uri = locations_[i].uri;
    if (listings[i].skipped_folders > 0) {
      session.report.Note(fmt::format("{} in {} went unread; the option recurse reads them.",
                                      Counted(listings[i].skipped_folders, "subfolder"), uri));
    } else if (listings[i].objects.empty() && locations_[i].partition.empty()) {
      session.report.Note(fmt::format("There are no files at {}.", uri));
    }
    for (ObjectInfo& object : listings[i].objects) {
      if (IsExcluded(options_.exclusions, object.uri, uri.size())) continue;
      if (IsOfStorageClass(object, options_.excluded_classes) ||
          (!locations_[i].listed && session.purges->Hides(object.uri, options_.purges_seen)))
        continue;
      if (locations_.size() > 1 && !locations_[i].listed && !seen.insert(object.uri).second)
        continue;
      if (!IsUtf8(object.uri))
        throw BadInput("The name {:?} is not UTF-8", object.uri).Hint("Rename the file.");
      session.purges->NoteRead(FolderOf(object.uri));
      largest_bytes_ = std::max(largest_bytes_, object.size);
      objects_.push_back(std::move(object));
      location_of_.push_back(i);
    }
  }
  readers_.resize(objects_.size());
}

void FileSet::Retain(const std::vector<bool>& keep) {
  size_t kept = 0;
  for (size_t i = 0; i < objects_.size(); ++i) {
    if (!keep[i]) continue;
    std::swap(objects_[kept], objects_[i]);
    location_of_[kept++] = location_of_[i];
  }
  objects_.resize(kept);
}

ObjectReader& FileSet::Reader(size_t object) {
  const std::scoped_lock lock(mutex_);
  if (!readers_[object]) {
    readers_[object] = LocationOf(object).format->Open(
        session_.workspace.storage.For(objects_[object].uri), objects_[object]);
  }
  return *readers_[object];
}

bool FileSet::Exists(const std::string& uri) {
  return session_.workspace.storage.For(uri).Stat(uri).has_value();
}

size_t FileSet::threads() const {
  constexpr int64_t kLittleBytes = 1 << 20;
  if (!remote_) return session_.resources().threads;
  return session_.resources().request_threads(largest_bytes_ <= kLittleBytes);
}

std::vector<FileSet::Part> FileSet::SplitAll(const std::vector<size_t>& objects) {
  std::vector<std::vector<Split>> splits(objects.size());
  ParallelFor(objects.size(), threads(),
              [&](size_t i) { splits[i] = Reader(objects[i]).Splits(); });
  std::vector<Part> parts;
  for (size_t i = 0; i < objects.size(); ++i) {
    for (const Split& split : splits[i]) parts.push_back({objects[i], split});
  }
  return parts;
}

void FileSet::AddColumns(size_t object, const Projection& projection, Column& records) const {
  for (const auto& [key, value] : LocationOf(object).partition) {
    if (projection.Find(key) != nullptr) AddPartitionColumn(key, value, records);
  }
  const ObjectInfo& file = objects_[object];
  const auto attach = [&](const std::string& name, Kind kind) {
    if (name.empty() || projection.Find(name) == nullptr) return;
    if (FindChild(records, name) != nullptr)
      throw BadInput("The records already have a field {}", name)
          .At(file.uri)
          .Hint("Give the attached column another name.");
    Column& column = records.children.emplace_back(MakeColumn(MakeField(name, kind)));
    while (column.length < records.length)
      kind == Kind::kString ? column.PushBytes(file.uri) : column.Push(file.modified_micros);
  };
  attach(options_.uri_column, Kind::kString);
  attach(options_.time_column, Kind::kTimestamp);
}

std::optional<Field> FileSet::DeclaredSchema(size_t object) {
  Batch batch{MakeColumn(Reader(object).DeclaredSchema())};
  TaskLog unused;
  if (options_.conform) options_.conform->Apply(batch, unused);
  Column& records = batch.records;
  if (records.children.empty()) return std::nullopt;
  AddColumns(object, Projection(), records);
  return TypeOf(records);
}

Field FileSet::MergedSchema(const std::vector<size_t>& objects) {
  constexpr size_t kAtOnce = 256;
  Field merged = MakeSchema();
  for (size_t first = 0; first < objects.size(); first += kAtOnce) {
    std::vector<std::optional<Field>> schemas(std::min(kAtOnce, objects.size() - first));
    ParallelFor(schemas.size(), threads(),
                [&](size_t i) { schemas[i] = DeclaredSchema(objects[first + i]); });
    for (const auto& schema : schemas) MergeType(schema.value_or(MakeSchema()), merged);
  }
  return merged;
}

void FileSet::Read(const Part& part, const ReadRequest& request) {
  const auto emit = [&](Batch batch) {
    if (options_.conform) options_.conform->Apply(batch, request.log);
    AddColumns(part.object, request.projection, batch.records);
    if (batch.rows() > 0) request.emit(std::move(batch));
  };
  Reader(part.object)
      .Read(part.split, {request.projection, request.wanted, request.digest, request.log, emit});
}

ContentDigest FileSet::Digest(size_t object, size_t threads) {
  if (!HasDigest(object)) return Reader(object).Digest(threads);
  const std::scoped_lock lock(mutex_);
  return digests_.at(object);
}

bool FileSet::HasDigest(size_t object) {
  const std::scoped_lock lock(mutex_);
  return digests_.contains(object);
}

void FileSet::SetDigest(size_t object, ContentDigest digest) {
  const std::scoped_lock lock(mutex_);
  digests_[object] = std::move(digest);
}

void FileSet::VisitRows(const std::function<void(size_t, const Batch&)>& visit) {
  std::vector<size_t> all(objects_.size());
  std::iota(all.begin(), all.end(), 0);
  const std::vector<Part> parts = SplitAll(all);
  ParallelFor(parts.size(), threads(), [&](size_t i) {
    TaskLog log = session_.NewTaskLog();
    Read(parts[i], {Projection(), RangeSet::All(), true, log,
                    [&](const Batch& batch) { visit(parts[i].object, batch); }});
  });
}

}  // namespace mastic
