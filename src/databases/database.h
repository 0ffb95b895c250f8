#pragma once

#include <memory>
#include <string>

#include "databases/table_load.h"
#include "databases/table_snapshot.h"

namespace mastic {

/// What we do with one kind of database server.
struct Database {
  bool (*has_table)(const DatabaseAddress& address, const std::string& table);
  /// The tables and views that the user may read: each its schema, if it has one, and its name.
  std::vector<std::vector<std::string>> (*list_tables)(const DatabaseAddress& address);
  /// Gives null if the table does not exist.
  std::unique_ptr<TableSnapshot> (*open_snapshot)(const TableRequest& request);
  /// Runs the preactions, and creates the table if it is missing. `settings` must outlive the load.
  std::unique_ptr<TableLoad> (*start_load)(const LoadSettings& settings, const Field& schema);
  /// Whether a load committed; nothing while it is still open, in which case it is told to end.
  /// Throws kOutcomeUnknown if asking again would not help.
  std::optional<bool> (*ask_outcome)(const Json& identity, const DatabaseAddress& address);
};

const Database& DatabaseAt(const DatabaseAddress& address);

/// Whether that transaction committed. If it is still open it is ended, so the answer is final.
/// Waits a while for a server that is restarting. Throws kOutcomeUnknown if it cannot tell.
bool DidCommit(const Json& identity, const DatabaseAddress& address);

}  // namespace mastic
