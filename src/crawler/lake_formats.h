#pragma once

#include <map>
#include <string>
#include <vector>

#include "storage/store.h"

namespace mastic {

/// By folder, the names of the lake formats whose tables hold any of these files. Such a folder
/// also holds rows that were deleted or replaced, so it must not become a plain table.
std::map<std::string, std::string> FindLakeTables(Store& store,
                                                  const std::vector<std::string_view>& uris,
                                                  size_t threads);

}  // namespace mastic
