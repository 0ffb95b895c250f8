#include "engine/postgres/key_bookmark.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/hash.h"
#include "base/json.h"
#include "base/text.h"
#include "databases/postgres/tables.h"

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

  /// PostgreSQL keeps this hash the same across versions, since partitioning depends on it.
  std::string Fingerprint() const {
    if (is_integer) return QuoteNames(identity) + "::int8";
    return fmt::format("hashtextextended(ROW({})::text COLLATE \"C\", 0)", QuoteNames(identity));
  }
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

KeyBookmark::KeyBookmark(PgSnapshot& snapshot, const PgRelation& relation,
                         std::vector<std::string> keys, bool descending, Ledger& ledger,
                         std::string context)
    : snapshot_(snapshot),
      relation_(relation),
      keys_(std::move(keys)),
      descending_(descending),
      ledger_(ledger),
      context_(std::move(context)) {
  if (keys_.empty()) keys_ = relation.primary_key;
  if (keys_.empty()) {
    throw BadInput("{} has no primary key to bookmark it by", relation.name)
        .Hint(
            "Set the option jobBookmarkKeys, or leave out the source's transformation_ctx to read "
            "all of it each time.");
  }
  for (std::string& key : keys_) {
    const int place = MatchName(relation.columns, key);
    if (place < 0)
      throw BadInput("The bookmark key {} is not among the columns, which are: {}", key,
                     Join(relation.columns));
    key = relation.columns[place];
  }
  // A restore or a failover restarts the server, and a changed filter shows rows never seen before.
  snapshot.Use([&](PgConnection& connection) {
    history_ = connection.QueryOne("SELECT pg_postmaster_start_time()");
  });
  history_ += " " + std::to_string(HashBytes(relation.from + relation.filter));
}

KeyBookmark::Cursor KeyBookmark::LoadCursor(const std::vector<StoredIntake>& intakes) const {
  Cursor cursor;
  const auto last =
      std::ranges::find_if(intakes.rbegin(), intakes.rend(),
                           [](const StoredIntake& intake) { return !intake.cursor.empty(); });
  if (last == intakes.rend()) {
    cursor.identity = relation_.primary_key.empty() ? relation_.columns : relation_.primary_key;
    for (const std::string& key : keys_) {
      if (std::ranges::count(cursor.identity, key) == 0) cursor.identity.push_back(key);
    }
    cursor.is_integer = cursor.identity.size() == 1 && relation_.primary_key_is_one_integer;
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
  std::vector<std::string> literals;
  std::ranges::transform(cursor.last, std::back_inserter(literals), QuoteLiteral);
  return fmt::format("({}) {} ({})", QuoteNames(keys_), descending_ ? '<' : '>', Join(literals));
}

std::string KeyBookmark::MayBeLate(const Cursor& cursor) const {
  std::string behind = fmt::format("({}) IS NOT TRUE", Beyond(cursor));
  // A row's xmin has 32 bits, so its age means something only over a billion transactions or so.
  const int64_t age = snapshot_.horizon() - cursor.horizon;
  if (!relation_.is_table || cursor.horizon == 0 || age < 0 || age > (1 << 30)) return behind;
  std::string recent = fmt::format("{} AND age(t.xmin) <= age('{}'::xid)", behind,
                                   static_cast<uint32_t>(cursor.horizon));
  if (!relation_.primary_key.empty()) return recent;
  // Without a primary key, rows may be equal; the older copies must then be counted too.
  return fmt::format("{0} AND {1} IN (SELECT {1} FROM {2} WHERE {3})", behind, cursor.Fingerprint(),
                     relation_.from, recent);
}

void KeyBookmark::VisitFingerprints(const Cursor& cursor, const std::string& condition,
                                    const std::function<void(uint64_t)>& visit) const {
  snapshot_.Use([&](PgConnection& connection) {
    connection.CopyOut(
        fmt::format("COPY (SELECT {} FROM {} WHERE ({}) AND {}) TO STDOUT", cursor.Fingerprint(),
                    relation_.from, relation_.filter, condition),
        [&](std::string_view line) { visit(ParseInteger(Trim(line)).value_or(0)); });
  });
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
      "JOIN unnest('{{{}}}'::int8[], '{{{}}}'::int4[]) AS wanted (mastic_print, mastic_copies) ON "
      "mastic_print = {} "
      "WHERE ({}) AND {}) t WHERE mastic_copy <= mastic_copies",
      relation_.from, Join(prints, ","), Join(copies, ","), cursor.Fingerprint(), relation_.filter,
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
  rows.fingerprint = cursor.Fingerprint();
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
  std::vector<std::string> order;
  order.reserve(keys_.size());
  for (const std::string& key : keys_)
    order.push_back(QuoteName(key) + (descending_ ? "" : " DESC"));
  snapshot_.Use([&](PgConnection& connection) {
    const PgRows furthest = connection.Query(fmt::format(
        "SELECT {0} FROM {1} WHERE ({2}) AND {3} AND ({0}) IS NOT NULL ORDER BY {4} LIMIT 1",
        QuoteNames(keys_), relation_.from, relation_.filter, Beyond(cursor), Join(order)));
    if (!furthest.empty()) cursor.last = furthest[0];
  });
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
