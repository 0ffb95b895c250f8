#pragma once

#include "base/json.h"
#include "databases/postgres/connection.h"

namespace mastic {

/// Gives what is needed to learn later whether the connection's open transaction committed.
/// It holds no credentials.
Json IdentifyTransaction(PgConnection& connection, const DatabaseAddress& address);

}  // namespace mastic
