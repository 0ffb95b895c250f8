#pragma once

#include "databases/table_load.h"
#include "engine/sink.h"

namespace mastic {

/// Loads rows in one transaction. `settings` must outlive it.
std::unique_ptr<StagedWrite> StartTableWrite(Session& session, const LoadSettings& settings,
                                             std::string target, const Field& schema);

std::unique_ptr<Deputy> MakeTableDeputy(Session& session, const Recipe& recipe, TaskPlace place);

}  // namespace mastic
