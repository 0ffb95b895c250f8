#pragma once

#include "databases/database.h"

// The members of Database, for PostgreSQL.

namespace mastic {

std::vector<std::vector<std::string>> PgListTables(const DatabaseAddress& address);
bool PgHasTable(const DatabaseAddress& address, const std::string& table);
std::unique_ptr<TableSnapshot> OpenPgSnapshot(const TableRequest& request);
std::unique_ptr<TableLoad> StartPgLoad(const LoadSettings& settings, const Field& schema);
std::optional<bool> AskPgOutcome(const Json& identity, const DatabaseAddress& address);

}  // namespace mastic
