#include "databases/postgres/staging.h"

#include "base/text.h"
#include "databases/postgres/connection.h"
#include "databases/table_load.h"

namespace mastic {
namespace {

/// A task that has lost its driver may still hold a lock.
void TryToDrop(const DatabaseAddress& address, const std::string& name) try {
  PgConnection(address).Execute("SET LOCAL lock_timeout = '5s'; DROP TABLE IF EXISTS " + name);
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): a later load tries again.
}

}  // namespace

PgStaging::PgStaging(const DatabaseAddress& address, const std::string& schema,
                     const std::string& owner, const std::string& columns)
    : address_(address),
      name_(fmt::format("{}.mastic_staging_{}_{}", QuoteName(schema), owner, RandomHex(16))) {
  PgConnection connection(address);
  for (const auto& row : connection.Query(
           "SELECT format('%I.%I', schemaname, tablename) FROM pg_tables WHERE schemaname = $1 AND "
           "substring(tablename FROM '^mastic_staging_([0-9]+)_[0-9a-f]{16}$') NOT IN (SELECT "
           "pid::text FROM pg_stat_activity)",
           {schema}))
    TryToDrop(address, row[0]);
  connection.Execute(fmt::format("CREATE UNLOGGED TABLE {} ({}, {} int8, {} int8)", name_, columns,
                                 kPartColumn, kRowColumn));
}

PgStaging::~PgStaging() { TryToDrop(address_, name_); }

}  // namespace mastic
