#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/table_update.h"
#include "engine/session.h"
#include "storage/store.h"

namespace mastic {

// The journal's record of a write of files. Any later run can act on it.

Json FileManifest(const StagingArea& area, const std::vector<StagedReceipt>& files,
                  const std::optional<TableUpdate>& update,
                  const std::vector<std::string>& overwritten = {});
bool IsFileManifest(const Json& manifest);
StagingArea AreaOf(const Json& manifest);

/// Publishes the files, updates the catalog, then removes overwritten files. May be repeated.
/// Returns the partitions added.
int64_t PublishFiles(Session& session, const Json& manifest);
void DiscardFiles(Session& session, const Json& manifest,
                  const std::vector<std::string>& staged_uris);

}  // namespace mastic
