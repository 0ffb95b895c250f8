#include "databases/mysql/outcome.h"

#include <mariadb/mysqld_error.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "databases/mysql/mysql.h"
#include "databases/mysql/tables.h"

namespace mastic {
namespace {

std::string TableOf(const Json& identity) {
  return MyTable{identity.at("database"), kMarkerTable}.Quoted();
}

std::string IdOf(const Json& identity) {
  return MyLiteral(identity.at("marker").get<std::string>());
}

/// The write itself needs no marker; only a crash during its commit would.
template <typename Work>
void UnlessForbidden(MyConnection& connection, Json& identity, Work work) {
  try {
    work();
  } catch (const Error& error) {
    if (connection.last_error() != ER_TABLEACCESS_DENIED_ERROR) throw;
    identity["obstacle"] = error.what();
  }
}

}  // namespace

Json PrepareMarker(MyConnection& connection, const std::string& database) {
  Json identity = {{"database", database}, {"marker", RandomHex(32)}};
  UnlessForbidden(connection, identity, [&] {
    if (!FindMyTable(connection, TableOf(identity)).exists)
      connection.Query(fmt::format(
          "CREATE TABLE IF NOT EXISTS {} (id CHAR(32) PRIMARY KEY, written TIMESTAMP DEFAULT "
          "CURRENT_TIMESTAMP) ENGINE InnoDB COMMENT 'Tells Mastic which writes were committed'",
          TableOf(identity)));
    // By this lock a later run finds the session, if the server still believes in it.
    connection.Query(fmt::format("SELECT GET_LOCK({}, 0)", IdOf(identity)));
  });
  return identity;
}

void LeaveMarker(MyConnection& connection, Json& identity) {
  if (identity.contains("obstacle")) return;
  UnlessForbidden(connection, identity, [&] {
    connection.Query(
        fmt::format("INSERT INTO {} (id) VALUES ({})", TableOf(identity), IdOf(identity)));
  });
}

std::optional<bool> AskMyOutcome(const Json& identity, const DatabaseAddress& address) {
  // To replace a table once more does no harm.
  if (identity.value("swaps", false)) return false;
  MyConnection connection(address);
  const std::string session =
      connection.QueryOne(fmt::format("SELECT IS_USED_LOCK({})", IdOf(identity)));
  if (!session.empty()) {
    connection.Query("KILL " + session);
    return std::nullopt;
  }
  if (!FindMyTable(connection, TableOf(identity)).exists)
    throw OutcomeUnknown("The table {} is gone", TableOf(identity));
  // A locking read waits for a transaction that is still being committed or rolled back.
  return !connection
              .Query(fmt::format("SELECT 1 FROM {} WHERE id = {} LOCK IN SHARE MODE",
                                 TableOf(identity), IdOf(identity)))
              .empty();
}

}  // namespace mastic
