#include "databases/postgres/streams.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"

namespace mastic {

PgStreams::PgStreams(const DatabaseAddress& address, int count) {
  const std::string most = connections_.emplace_back(address).QueryOne(
      "SELECT current_setting('max_prepared_transactions')");
  if (ParseInteger(most) < count) {
    throw BadInput("{} streams need as many prepared transactions, and the server allows {}", count,
                   most)
        .Hint("Raise its max_prepared_transactions, or leave the streams out.");
  }
  while (std::ssize(connections_) < count) connections_.emplace_back(address);
  // If two streams have the same unique key, one waits for the other's commit, which waits for it.
  // The server cannot see that deadlock.
  for (PgConnection& connection : connections_) {
    connection.Execute(
        "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT set_config('lock_timeout', '30s', true) "
        "WHERE current_setting('lock_timeout') = '0'");
  }
}

PgStreams::~PgStreams() try {
  for (size_t i = 0; !is_entrusted_ && i < prepared_.size(); ++i)
    connections_[i].Conclude("ROLLBACK PREPARED " + prepared_[i]);
} catch (const std::exception&) {
  // The next load finishes them.
  return;
}

void PgStreams::Prepare(const Json& identity) {
  if (identity.contains("obstacle")) {
    throw IoError("Streams need a transaction that can be traced after a crash: {}",
                  identity.value("obstacle", ""));
  }
  for (PgConnection& connection : connections_) {
    const std::string name =
        fmt::format("'mastic_{}_{}'", identity.value("transaction", ""), prepared_.size());
    connection.Conclude("PREPARE TRANSACTION " + name);
    prepared_.push_back(name);
  }
}

void PgStreams::Commit() {
  for (size_t i = 0; i < prepared_.size(); ++i)
    connections_[i].Conclude("COMMIT PREPARED " + prepared_[i]);
}

void FinishStreams(PgConnection& connection, const std::string& decider) {
  for (const auto& row : connection.Query(
           "SELECT gid, pg_xact_status(split_part(gid, '_', 2)::xid8) FROM pg_prepared_xacts WHERE "
           "database = current_database() AND gid ~ ('^mastic_' || $1 || '_[0-9]+$')",
           {decider})) {
    if (row[1] == "committed") connection.Conclude("COMMIT PREPARED " + QuoteLiteral(row[0]));
    if (row[1] == "aborted") connection.Conclude("ROLLBACK PREPARED " + QuoteLiteral(row[0]));
  }
}

}  // namespace mastic
