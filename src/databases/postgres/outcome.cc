#include "databases/postgres/outcome.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "databases/postgres/postgres.h"
#include "databases/postgres/streams.h"

namespace mastic {
namespace {

/// Transaction IDs mean something only within one cluster and one timeline of it.
std::string ServerHistory(PgConnection& connection) {
  return connection.QueryOne(
      "SELECT system_identifier || '/' || left(pg_walfile_name(pg_current_wal_lsn()), 8) FROM "
      "pg_control_system()");
}

}  // namespace

Json IdentifyTransaction(PgConnection& connection, const DatabaseAddress& address) {
  Json identity = {{"transaction", connection.QueryOne("SELECT pg_current_xact_id()")}};
  try {
    // After a crash the server would give the same ID to another transaction unless a later one
    // has reached its log, so a second connection commits one.
    PgConnection second(address);
    second.Query("SELECT pg_logical_emit_message(true, 'mastic', '')");
    identity["server"] = ServerHistory(second);
  } catch (const Error& error) {
    // The write itself needs none of this; only a crash during its commit would.
    if (error.kind() != ErrorKind::kIo) throw;
    identity["obstacle"] = error.what();
  }
  return identity;
}

std::optional<bool> AskPgOutcome(const Json& identity, const DatabaseAddress& address) {
  PgConnection connection(address);
  if (ServerHistory(connection) != identity.value("server", "")) {
    throw OutcomeUnknown("The database server has been replaced, restored or failed over since");
  }
  const std::string id = identity.at("transaction");
  const std::string status = connection.QueryOne("SELECT pg_xact_status($1::xid8)", {id});
  if (status.empty())
    throw OutcomeUnknown("The database server no longer remembers transaction {}", id);
  if (status != "in progress") {
    FinishStreams(connection, id);
    return status == "committed";
  }
  connection.Query(
      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE backend_xid = $1::xid8::xid",
      {id});
  return std::nullopt;
}

}  // namespace mastic
