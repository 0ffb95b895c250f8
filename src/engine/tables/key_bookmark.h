#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "bookmarks/bookmark.h"
#include "databases/table_snapshot.h"

namespace mastic {

/// The fingerprints of delivered rows. A run of consecutive ones, as a serial key gives, takes one
/// record, whose `low` says how many follow the first. Safe from several threads.
class RowPrints {
 public:
  explicit RowPrints(std::string scratch_folder)
      : list_(std::make_shared<FingerprintChanges>(std::move(scratch_folder))) {}

  void Add(std::span<const int64_t> prints);
  std::shared_ptr<const FingerprintChanges> list() const { return list_; }

 private:
  std::mutex mutex_;
  std::shared_ptr<FingerprintChanges> list_;
};

/// Rows of a relation, and what the bookmark is to remember once they are delivered.
struct RowsToRead {
  /// Every row of the relation is wanted, and `queries` is empty.
  bool all = false;
  /// Each is the text that follows a select list.
  std::vector<std::string> queries;
  /// The SQL for a row's fingerprint, if a scan of these rows should gather them for `intake`.
  std::string fingerprint;
  /// Takes those fingerprints, or null to query them. The first result is kept.
  std::function<Intake(const RowPrints*)> intake;
};

/// Bookmarks a relation by keys. Rows beyond the saved key are new. So are rows at or before it
/// whose identity (keys and primary key) was never delivered: rows that tied or committed late.
/// The bookmark keeps a fingerprint of each identity, and looks for such rows only among those
/// written since the saved snapshot, if the server can tell which those are.
class KeyBookmark {
 public:
  /// With no `keys`, the primary key serves. The references must outlive this and its results.
  KeyBookmark(TableSnapshot& snapshot, std::vector<std::string> keys, bool descending,
              Ledger& ledger, std::string context);

  RowsToRead Unread(const std::vector<StoredIntake>& intakes) const;
  /// A query for the rows that `intakes` took, as they are now. Throws kNotFound if any are gone.
  std::string Replayed(const std::vector<StoredIntake>& intakes,
                       const std::vector<StoredIntake>& all_intakes) const;

 private:
  struct Cursor;
  using Counts = std::unordered_map<uint64_t, int32_t>;

  Cursor LoadCursor(const std::vector<StoredIntake>& intakes) const;
  std::string Quoted(const std::vector<std::string>& names, std::string_view suffix = "",
                     std::string_view separator = ", ") const;
  std::string Fingerprint(const Cursor& cursor) const;
  std::string Beyond(const Cursor& cursor) const;
  std::string MayBeLate(const Cursor& cursor) const;
  void VisitFingerprints(const Cursor& cursor, const std::string& condition,
                         const std::function<void(uint64_t)>& visit) const;
  std::string QueryByFingerprint(const Cursor& cursor, const std::string& condition,
                                 const Counts& counts) const;
  Intake MakeIntake(Cursor cursor, const Counts& late, const RowPrints* gathered) const;
  void VisitDelivered(const StoredIntake& intake, const std::function<void(uint64_t)>& visit) const;

  TableSnapshot& snapshot_;
  const TableShape& relation_;
  std::vector<std::string> keys_;
  bool descending_;
  Ledger& ledger_;
  std::string context_;
  /// Tells whether transaction IDs in a saved cursor still mean the same.
  std::string history_;
};

}  // namespace mastic
