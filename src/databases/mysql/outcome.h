#pragma once

#include "databases/mysql/tables.h"

// MySQL does not remember transactions, so a write leaves a row of its own in a marker table.

namespace mastic {

/// Call before the transaction starts, since creating a table would commit it. Returns the identity
/// for DidCommit(), which says what stands in the way if the table cannot be had.
Json PrepareMarker(MyConnection& connection, const std::string& database);

/// Call inside the transaction. Changes `identity` if the marker is refused.
void LeaveMarker(MyConnection& connection, Json& identity);

}  // namespace mastic
