#include "engine/tables/key_bookmark.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/hash.h"
#include "base/json.h"
#include "base/text.h"
#include "databases/names.h"

namespace mastic {
namespace {

void CountOff(uint64_t print, std::unordered_map<uint64_t, int32_t>& counts) {
  const auto found = counts.find(print);
  if (found != counts.end() && --found->second == 0) counts.erase(found);
}

}  // namespace

struct KeyBookmark::Cursor {
  /// The columns whose values make a row's fingerprint.
  std::vector<std::string> identity;
  /// Whether that is one integer, which is its own fingerprint.
  bool is_integer = false;
  /// The furthest key read, as text; empty if there is none.
  std::vector<std::string> last;
  /// Rows written by transactions below this have all been seen; 0 if that is not known.
  int64_t horizon = 0;
  bool is_first = true;
};

void RowPrints::Add(std::span<const int64_t> prints) {
  const std::scoped_lock lock(mutex_);
  for (size_t first = 0, end = 0; first < prints.size(); first = end) {
    const auto start = static_cast<uint64_t>(prints[first]);
    for (end = first + 1;
         end < prints.size() && static_cast<uint64_t>(prints[end]) == start + (end - first);)
      ++end;
    list_->Push({{start, static_cast<uint32_t>(end - first - 1)}, 1});
  }
}

KeyBookmark::KeyBookmark(TableSnapshot& snapshot, std::vector<std::string> keys, bool descending,
                         Ledger& ledger, std::string context)
    : snapshot_(snapshot),
      relation_(snapshot.shape()),
      keys_(std::move(keys)),
      descending_(descending),
      ledger_(ledger),
      context_(std::move(context)) {
  if (keys_.empty()) keys_ = relation_.primary_key;
  if (keys_.empty()) {
    throw BadInput("{} has no primary key to bookmark it by", relation_.name)
        .Hint(
            "Set the option jobBookmarkKeys, or leave out the source's transformation_ctx to read "
            "all of it each time.");
  }
  for (std::string& key : keys_) {
    const int place = MatchName(ChildNames(relation_.schema), key);
    if (place < 0)
      throw BadInput("The bookmark key {} is not among the columns, which are: {}", key,
                     Join(ChildNames(relation_.schema)));
    key = relation_.schema.children[place].name;
    snapshot.CheckKey(key);
  }
  // A changed filter shows rows never seen before.
  history_ =
      snapshot.History() + " " + std::to_string(HashBytes(relation_.from + relation_.filter));
}

std::string KeyBookmark::Quoted(const std::vector<std::string>& names, std::string_view suffix,
                                std::string_view separator) const {
  std::vector<std::string> parts;
  parts.reserve(names.size());
  for (const std::string& name : names) parts.push_back(snapshot_.Quoted(name).append(suffix));
  return Join(parts, separator);
}

std::string KeyBookmark::Fingerprint(const Cursor& cursor) const {
  return snapshot_.Fingerprint(Quoted(cursor.identity), cursor.is_integer);
}

KeyBookmark::Cursor KeyBookmark::LoadCursor(const std::vector<StoredIntake>& intakes) const {
  Cursor cursor;
  const auto last =
      std::ranges::find_if(intakes.rbegin(), intakes.rend(),
                           [](const StoredIntake& intake) { return !intake.cursor.empty(); });
  if (last == intakes.rend()) {
    cursor.identity =
        relation_.primary_key.empty() ? ChildNames(relation_.schema) : relation_.primary_key;
    for (const std::string& key : keys_) {
      if (std::ranges::count(cursor.identity, key) == 0) cursor.identity.push_back(key);
    }
    cursor.is_integer = cursor.identity.size() == 1 && relation_.primary_key.size() == 1 &&
                        IsInteger(FindChild(relation_.schema, cursor.identity[0])->kind);
    return cursor;
  }
  const Json saved = Json::parse(last->cursor);
  if (saved.at("keys") != keys_ || saved.at("descending") != descending_ ||
      saved.at("relation") != relation_.name) {
    throw Conflict(
        "The bookmark {} was kept for {} by the keys {}, and the script now reads another table or "
        "by other keys",
        context_, saved.value("relation", ""), Join(saved.at("keys")))
        .Hint(
            "Change that back, or give the source a new transformation_ctx to read it from the "
            "start.");
  }
  return {saved.at("identity"), saved.at("integer"), saved.at("last"),
          saved.at("history") == history_ ? saved.at("horizon").get<int64_t>() : 0, false};
}

std::string KeyBookmark::Beyond(const Cursor& cursor) const {
  if (cursor.last.empty()) return cursor.is_first ? "true" : "false";
  std::vector<std::string> literals(keys_.size());
  for (size_t i = 0; i < keys_.size(); ++i)
    literals[i] = snapshot_.KeyLiteral(keys_[i], cursor.last.at(i));
  return fmt::format("({}) {} ({})", Quoted(keys_), descending_ ? '<' : '>', Join(literals));
}

std::string KeyBookmark::MayBeLate(const Cursor& cursor) const {
  std::string behind = fmt::format("({}) IS NOT TRUE", Beyond(cursor));
  const std::string is_recent = snapshot_.WrittenSince(cursor.horizon);
  if (is_recent.empty()) return behind;
  std::string recent = behind + " AND " + is_recent;
  if (!relation_.primary_key.empty()) return recent;
  // Without a primary key, rows may be equal; the older copies must then be counted too.
  return fmt::format("{0} AND {1} IN (SELECT {1} FROM {2} WHERE {3})", behind, Fingerprint(cursor),
                     relation_.from, recent);
}

void KeyBookmark::VisitFingerprints(const Cursor& cursor, const std::string& condition,
                                    const std::function<void(uint64_t)>& visit) const {
  snapshot_.VisitIntegers(fmt::format("SELECT {} FROM {} WHERE ({}) AND {}", Fingerprint(cursor),
                                      relation_.from, relation_.filter, condition),
                          visit);
}

std::string KeyBookmark::QueryByFingerprint(const Cursor& cursor, const std::string& condition,
                                            const Counts& counts) const {
  std::vector<std::string> prints;
  std::vector<std::string> copies;
  for (const auto& [print, count] : counts) {
    prints.push_back(std::to_string(static_cast<int64_t>(print)));
    copies.push_back(std::to_string(count));
  }
  return fmt::format(
      "FROM (SELECT t.*, mastic_copies, row_number() OVER (PARTITION BY mastic_print) AS "
      "mastic_copy FROM {} "
      "JOIN {} ON mastic_print = {} WHERE ({}) AND {}) t WHERE mastic_copy <= mastic_copies",
      relation_.from, snapshot_.CountsTable(prints, copies), Fingerprint(cursor), relation_.filter,
      condition);
}

RowsToRead KeyBookmark::Unread(const std::vector<StoredIntake>& intakes) const {
  const Cursor cursor = LoadCursor(intakes);
  RowsToRead rows{.all = cursor.is_first};
  Counts late;
  if (!cursor.is_first) {
    VisitFingerprints(cursor, MayBeLate(cursor), [&](uint64_t print) { ++late[print]; });
    for (const StoredIntake& intake : intakes) {
      if (late.empty()) break;
      VisitDelivered(intake, [&](uint64_t print) { CountOff(print, late); });
    }
    if (!late.empty()) rows.queries.push_back(QueryByFingerprint(cursor, MayBeLate(cursor), late));
    rows.queries.push_back(
        fmt::format("FROM {} WHERE ({}) AND {}", relation_.from, relation_.filter, Beyond(cursor)));
  }
  rows.fingerprint = Fingerprint(cursor);
  rows.intake = [this, cursor, late,
                 made = std::make_shared<std::optional<Intake>>()](const RowPrints* gathered) {
    return made->has_value() ? **made : made->emplace(MakeIntake(cursor, late, gathered));
  };
  return rows;
}

void KeyBookmark::VisitDelivered(const StoredIntake& intake,
                                 const std::function<void(uint64_t)>& visit) const {
  ledger_.VisitFingerprints(intake.id, [&](std::span<const FingerprintChange> runs) {
    for (const FingerprintChange& run : runs) {
      for (uint64_t step = 0; step <= run.fingerprint.low; ++step)
        visit(run.fingerprint.high + step);
    }
  });
}

Intake KeyBookmark::MakeIntake(Cursor cursor, const Counts& late, const RowPrints* gathered) const {
  RowPrints queried(ledger_.home().scratch_folder());
  if (gathered == nullptr) {
    constexpr size_t kPrintsAtATime = 8192;
    std::vector<int64_t> prints;
    for (const auto& [print, count] : late)
      prints.insert(prints.end(), count, static_cast<int64_t>(print));
    VisitFingerprints(cursor, Beyond(cursor), [&](uint64_t print) {
      prints.push_back(static_cast<int64_t>(print));
      if (prints.size() >= kPrintsAtATime) queried.Add(std::exchange(prints, {}));
    });
    queried.Add(prints);
  }
  const std::vector<std::string> furthest = snapshot_.FirstRow(fmt::format(
      "SELECT {} FROM {} WHERE ({}) AND {} AND {} ORDER BY {} LIMIT 1", Quoted(keys_),
      relation_.from, relation_.filter, Beyond(cursor), Quoted(keys_, " IS NOT NULL", " AND "),
      Quoted(keys_, descending_ ? "" : " DESC")));
  if (!furthest.empty()) cursor.last = furthest;
  const Json saved = {{"relation", relation_.name},     {"keys", keys_},
                      {"descending", descending_},      {"identity", cursor.identity},
                      {"integer", cursor.is_integer},   {"last", cursor.last},
                      {"horizon", snapshot_.horizon()}, {"history", history_}};
  return {.context = context_,
          .cursor = saved.dump(),
          .fingerprints = (gathered != nullptr ? *gathered : queried).list()};
}

std::string KeyBookmark::Replayed(const std::vector<StoredIntake>& intakes,
                                  const std::vector<StoredIntake>& all_intakes) const {
  const Cursor cursor = LoadCursor(all_intakes);
  Counts wanted;
  for (const StoredIntake& intake : intakes)
    VisitDelivered(intake, [&](uint64_t print) { ++wanted[print]; });
  Counts missing = wanted;
  VisitFingerprints(cursor, "true", [&](uint64_t print) { CountOff(print, missing); });
  for (const StoredIntake& intake : intakes) {
    VisitDelivered(intake, [&](uint64_t print) {
      if (missing.contains(print)) throw RowsAreGone(intake.run, relation_.name);
    });
  }
  return QueryByFingerprint(cursor, "true", wanted);
}

}  // namespace mastic
