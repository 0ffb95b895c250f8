#pragma once

#include <memory>
#include <string>
#include <vector>

#include "databases/address.h"
#include "frame/batch.h"

namespace mastic {

struct LoadSettings {
  DatabaseAddress address;
  std::string table;
  std::string preactions;
  std::string postactions;
  bool upsert = false;
  /// Empty for the primary key.
  std::vector<std::string> upsert_keys;
  bool remove_zero_bytes = false;
  /// What becomes of a table that is there already, before the preactions.
  enum Existing { kKeep, kTruncate, kDrop };
  Existing existing = kKeep;
  /// Whether a later run may need to know the outcome.
  bool is_journaled = false;
  /// Whether CreateStaging() may be called.
  bool may_stage = false;
  /// How many connections may take the rows side by side.
  int streams = 1;
};

/// The columns of a staging table that say which part a row belongs to, and its place in that.
inline constexpr const char* kPartColumn = "mastic_part";
inline constexpr const char* kRowColumn = "mastic_row";

/// One transaction that loads rows into a table, with the settings' actions before and after.
/// Destroying it before Commit() leaves the database as it was. One thread at a time.
class TableLoad {
 public:
  virtual ~TableLoad() = default;

  /// Safe from several threads. Throws kBadInput, naming the column and the row's origin, for a
  /// value that does not fit.
  virtual void Encode(Batch batch, Tally& tally, Buffer& out) const = 0;
  /// Sends encoded rows. Of two rows with one key, an upsert keeps the later.
  virtual void Send(std::string_view rows) = 0;
  /// Creates a table beside the target, for other connections to load parts of the rows into, and
  /// gives its name. It goes with this load or, after a crash, when the next is created there.
  virtual std::string CreateStaging() = 0;
  /// In place of Send(): takes the rows of these parts, in this order, from that table.
  virtual void TakeStaged(const std::vector<int64_t>& parts) = 0;
  /// Does everything but commit, and returns the transaction's identity for DidCommit().
  virtual Json Prepare() = 0;
  /// If the connection is lost, asks the server what happened. Throws kOutcomeUnknown if that
  /// fails; after any other error nothing was committed.
  virtual void Commit(const Json& identity) = 0;
  virtual bool created_table() const = 0;
  /// How many connections do take the rows.
  virtual int streams() const { return 1; }
};

/// For each of the frame's columns, its place among the table's.
std::vector<int> MatchColumns(const Field& schema, const std::vector<std::string>& columns,
                              const std::string& table);
/// The upsert keys, spelt as in `columns`.
std::vector<std::string> MatchKeys(std::vector<std::string> keys,
                                   const std::vector<std::string>& columns);
Error NoKeyToUpsertBy(const std::string& table);

}  // namespace mastic
