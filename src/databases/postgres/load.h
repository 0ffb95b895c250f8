#pragma once

#include <optional>
#include <string>
#include <vector>

#include "databases/postgres/copy_encoder.h"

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
};

/// One transaction that loads rows into a table, with the settings' actions before and after.
/// Destroying it before Commit() leaves the database as it was. One thread at a time.
class PgLoad {
 public:
  /// Runs the preactions, creates the table if it is missing, and starts the COPY.
  /// `settings` must outlive the load.
  PgLoad(const LoadSettings& settings, const Field& schema);

  /// Unset if the frame has no columns, and so no rows to send.
  const std::optional<CopyEncoder>& encoder() const { return encoder_; }
  bool created_table() const { return created_table_; }
  /// Sends rows from the encoder. Of two rows with one key, an upsert keeps the later.
  void Send(std::string_view rows) { connection_.PutCopyData(rows); }

  /// Does everything but commit, and returns the transaction's identity for DidCommit().
  Json Prepare();
  /// If the connection is lost, asks the server what happened. Throws kOutcomeUnknown if that
  /// fails; after any other error nothing was committed.
  void Commit(const Json& identity);

 private:
  void RunActions(const std::string& sql, const char* label);
  void CreateTable(const Field& schema);
  std::vector<CopyEncoder::Target> MatchColumns(const Field& schema);
  void ChooseUpsertKeys();
  void Merge();

  const LoadSettings& settings_;
  PgConnection connection_;
  PgTable table_;
  bool created_table_ = false;
  std::vector<std::string> columns_;
  std::vector<std::string> keys_;
  std::optional<CopyEncoder> encoder_;
};

}  // namespace mastic
