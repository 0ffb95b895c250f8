#pragma once

#include <optional>
#include <string>

#include "base/options.h"
#include "catalog/catalog.h"
#include "engine/files/file_sink.h"
#include "engine/files/file_source.h"
#include "eval/partition_filter.h"

namespace mastic {

// Glue's options for files, read into settings. A table's own settings are added to `options`.

FileSourceSettings PathSourceSettings(const std::string& format, const Options& options);
/// Lists the table's registered partitions that pass the filter.
FileSourceSettings TableSourceSettings(Catalog& catalog, const Json& table,
                                       const std::string& format, Options& options,
                                       PartitionFilter filter);

/// `table` is set for from_catalog. Otherwise `database` and `name` are those of setCatalogInfo, if
/// any.
FileSinkSettings SinkSettings(Catalog& catalog, const std::string& database,
                              const std::string& name, std::optional<Json> table,
                              const std::string& format, Options& options);

}  // namespace mastic
