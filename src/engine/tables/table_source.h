#pragma once

#include <memory>
#include <string>

#include "base/options.h"
#include "databases/address.h"
#include "engine/source.h"

namespace mastic {

/// Reads the table or query that the options name, as it is now. `predicate` is a condition in
/// the server's SQL, or "".
std::shared_ptr<Source> MakeTableSource(Session& session, const std::string& context,
                                        const DatabaseAddress& address, const Options& options,
                                        const std::string& predicate);

std::shared_ptr<Source> OpenTableShare(Session& session, const Recipe& recipe);

}  // namespace mastic
