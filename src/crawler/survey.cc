#include "crawler/survey.h"

#include <cstring>
#include <mutex>
#include <span>
#include <unordered_map>

#include "base/hash.h"
#include "base/parallel.h"
#include "base/stop.h"
#include "crawler/lake_formats.h"
#include "frame/type_names.h"
#include "state/request.h"
#include "storage/glob.h"
#include "storage/uri.h"

namespace mastic {
namespace {

/// Raise it whenever Examine() would give other facts, so that stored ones are found anew.
constexpr int kRulesVersion = 1;

/// One file in a stored survey, in little-endian words.
struct Remembered {
  uint64_t identity;
  /// A place in the list of facts.
  int64_t facts;
  int64_t rows;
};

uint64_t IdentityOf(const ObjectInfo& object) {
  return HashBytes(object.uri, HashBytes(object.version, object.size));
}

uint64_t HashOf(const Field& field) {
  uint64_t hash = HashBytes(field.name, static_cast<uint64_t>(field.kind));
  for (const Field& child : field.children) hash = HashPair(hash, HashOf(child));
  return hash;
}

Json FactsToJson(const FileFacts& facts) {
  return Json::array({facts.format, facts.compression, facts.settings, FieldToJson(facts.schema),
                      facts.marks, facts.header_in_doubt, facts.has_backslash});
}

FileFacts FactsFromJson(const Json& json) {
  return {json[0], json[1], json[2], FieldFromJson(json[3]), json[4], json[5], json[6]};
}

/// Keeps one copy of equal facts. Safe from several threads.
class FactsList {
 public:
  explicit FactsList(std::deque<FileFacts>& list) : list_(list) {}

  int64_t PlaceOf(FileFacts facts) {
    const uint64_t hash =
        HashBytes({reinterpret_cast<const char*>(facts.marks.data()), facts.marks.size()},
                  HashOf(facts.schema));
    const std::scoped_lock lock(mutex_);
    for (auto [at, end] = places_.equal_range(hash); at != end; ++at) {
      if (list_[at->second] == facts) return at->second;
    }
    list_.push_back(std::move(facts));
    return places_.emplace(hash, std::ssize(list_) - 1)->second;
  }

 private:
  std::deque<FileFacts>& list_;
  std::mutex mutex_;
  std::unordered_multimap<uint64_t, int64_t> places_;
};

/// Fills in the entries whose files are as they were, and returns how many it knew of.
size_t Recall(Home& home, const std::string& path, const std::string& settings,
              std::vector<Remembered>& entries, FactsList& list) {
  Transaction transaction(home, Transaction::kRead);
  auto row = transaction.Query("SELECT files, facts FROM surveys WHERE path = ? AND settings = ?",
                               path, settings);
  if (!row.executeStep()) return 0;
  std::vector<Remembered> stored(row.getColumn(0).getBytes() / sizeof(Remembered));
  if (stored.empty()) return 0;
  std::memcpy(stored.data(), row.getColumn(0).getBlob(), stored.size() * sizeof(Remembered));
  const Json facts = Json::parse(row.getColumn(1).getText());
  std::vector<int64_t> places(facts.size(), -1);
  for (Remembered& entry : entries) {
    const auto found = std::ranges::lower_bound(stored, entry.identity, {}, &Remembered::identity);
    if (found == stored.end() || found->identity != entry.identity) continue;
    int64_t& place = places[found->facts];
    if (place < 0) place = list.PlaceOf(FactsFromJson(facts[found->facts]));
    entry = {entry.identity, place, found->rows};
  }
  return stored.size();
}

void Remember(Home& home, const std::string& path, const std::string& settings,
              std::vector<Remembered> entries, const std::deque<FileFacts>& list) {
  std::erase_if(entries, [](const Remembered& entry) { return entry.facts < 0; });
  std::ranges::sort(entries, {}, &Remembered::identity);
  Json facts = Json::array();
  for (const FileFacts& each : list) facts.push_back(FactsToJson(each));
  Transaction transaction(home, Transaction::kWriteLazily);
  auto insert = transaction.Query(
      "INSERT OR REPLACE INTO surveys (path, settings, facts, files) VALUES (?, ?, ?, coalesce(?, "
      "x''))",
      path, settings, JsonText(facts));
  insert.bindNoCopy(4, static_cast<const void*>(entries.data()),
                    static_cast<int>(std::span(entries).size_bytes()));
  insert.exec();
  transaction.Commit();
}

std::vector<ObjectInfo> ListTarget(Store& store, const CrawlTarget& target) {
  const std::vector<Glob> exclusions(target.exclusions.begin(), target.exclusions.end());
  std::vector<ObjectInfo> objects = store.List(target.path, /*recursive=*/true).objects;
  std::erase_if(objects, [&](const ObjectInfo& object) {
    return IsExcluded(exclusions, object.uri, target.path.size());
  });
  return objects;
}

/// Returns a fault for each. Their files are never remembered, so only new files need a look.
std::vector<std::string> LeaveOutLakeTables(Store& store, size_t threads,
                                            std::vector<ObjectInfo>& objects,
                                            std::vector<Remembered>& entries) {
  std::vector<std::string_view> fresh;
  for (size_t i = 0; i < objects.size(); ++i) {
    if (entries[i].facts < 0) fresh.push_back(objects[i].uri);
  }
  std::vector<std::string> faults;
  for (const auto& [folder, format] : FindLakeTables(store, fresh, threads)) {
    faults.push_back(fmt::format("{}: The lake format {} is not supported", folder, format));
    // A zero is the character after a slash.
    const auto first =
        std::ranges::lower_bound(objects, folder + "/", {}, &ObjectInfo::uri) - objects.begin();
    const auto end =
        std::ranges::lower_bound(objects, folder + "0", {}, &ObjectInfo::uri) - objects.begin();
    objects.erase(objects.begin() + first, objects.begin() + end);
    entries.erase(entries.begin() + first, entries.begin() + end);
  }
  return faults;
}

}  // namespace

Survey SurveyFiles(Home& home, Storage& storage, const Resources& resources,
                   const CrawlTarget& target, const FormatHints& hints) {
  Store& store = storage.For(target.path);
  const size_t threads =
      store.remote() ? resources.request_threads(/*moves_little=*/false) : resources.threads;
  std::vector<ObjectInfo> objects = ListTarget(store, target);
  Survey survey;
  FactsList list(survey.facts);
  std::vector<Remembered> entries;
  entries.reserve(objects.size());
  for (const ObjectInfo& object : objects) entries.push_back({IdentityOf(object), -1, -1});
  const std::string settings = fmt::format("{}{}", kRulesVersion, hints.Text());
  const size_t known = Recall(home, target.path, settings, entries, list);

  survey.faults = LeaveOutLakeTables(store, threads, objects, entries);
  survey.files.resize(objects.size());

  std::vector<size_t> unread;
  std::unordered_map<std::string_view, int64_t> sampled;
  for (size_t i = 0; i < objects.size(); ++i) {
    const bool is_wanted = target.sample_size == 0 || objects[i].size == 0 ||
                           ++sampled[FolderOf(objects[i].uri)] <= target.sample_size;
    if (is_wanted && entries[i].facts < 0) unread.push_back(i);
  }
  ParallelFor(unread.size(), threads, [&](size_t turn) {
    const size_t i = unread[turn];
    try {
      CheckStop();
      ExaminedFile file = Examine(store, objects[i], hints);
      entries[i].facts = list.PlaceOf(std::move(file.facts));
      entries[i].rows = file.rows;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kBadInput && error.kind() != ErrorKind::kUnsupported) throw;
      survey.files[i].fault = (error.has_place() ? error : error.At(objects[i].uri)).what();
    }
  });
  survey.files_read = std::ssize(unread);

  std::unordered_map<std::string_view, const FileFacts*> last_in_folder;
  for (size_t i = 0; i < objects.size(); ++i) {
    SurveyedFile& file = survey.files[i];
    file = {objects[i].uri, objects[i].size, nullptr, entries[i].rows, std::move(file.fault)};
    const FileFacts*& last = last_in_folder[FolderOf(objects[i].uri)];
    if (entries[i].facts < 0) {
      if (file.fault.empty()) file.facts = last;
    } else if (const FileFacts& facts = survey.facts[entries[i].facts]; !facts.format.empty()) {
      file.facts = last = &facts;
    }
  }
  if (!unread.empty() || known != objects.size())
    Remember(home, target.path, settings, std::move(entries), survey.facts);
  return survey;
}

}  // namespace mastic
