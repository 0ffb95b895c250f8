#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "databases/address.h"

namespace mastic {

// Reading the SQL of preactions and postactions, as far as a write's guarantees depend on it.

/// The statements of `sql`. BEGIN and COMMIT are dropped, since the write has one transaction
/// already; statements that would abandon it are refused.
std::vector<std::string> StatementsInTransaction(std::string_view sql);

struct MyActions {
  /// The CREATE statements at the start, which must come before the transaction.
  std::vector<std::string> creations;
  /// The rest, with DELETE in place of TRUNCATE.
  std::vector<std::string> statements;
};
/// The same for MySQL, where most statements that do not change rows commit.
MyActions ReadMyActions(std::string_view sql, bool may_create);

bool CreatesTable(std::string_view sql, std::string_view table);

enum class Removal { kNone, kSomeRows, kAllRows };
/// Which rows of `table` the statements remove.
Removal RemovalOf(std::string_view sql, std::string_view table, DatabaseAddress::Vendor vendor);

/// Whether the statements take rows from `table`, as they do from a staging table.
bool ReadsFrom(std::string_view sql, std::string_view table, DatabaseAddress::Vendor vendor);

}  // namespace mastic
