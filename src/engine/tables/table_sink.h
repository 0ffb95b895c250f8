#pragma once

#include <memory>

#include "base/options.h"
#include "databases/address.h"
#include "engine/sink.h"

namespace mastic {

/// Loads the table that the option dbtable names, in one transaction.
std::unique_ptr<Sink> MakeTableSink(Session& session, DatabaseAddress address,
                                    const Options& options, bool overwrites);

/// "postgresql://host:port/database/table".
std::string DescribeTable(const DatabaseAddress& address, const std::string& table);

}  // namespace mastic
