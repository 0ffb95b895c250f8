#pragma once

#include "databases/database.h"

// The members of Database, for MySQL.

namespace mastic {

std::vector<std::vector<std::string>> MyListTables(const DatabaseAddress& address);
bool MyHasTable(const DatabaseAddress& address, const std::string& table);
std::unique_ptr<TableSnapshot> OpenMySnapshot(const TableRequest& request);
std::unique_ptr<TableLoad> StartMyLoad(const LoadSettings& settings, const Field& schema);
std::optional<bool> AskMyOutcome(const Json& identity, const DatabaseAddress& address);

}  // namespace mastic
