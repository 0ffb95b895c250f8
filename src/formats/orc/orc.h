#pragma once

#include <memory>

#include "formats/reader.h"
#include "formats/writer.h"

namespace mastic {

/// A table's `columns` name those that old versions of Hive wrote as _col0, _col1 and so on.
std::shared_ptr<ReadFormat> MakeOrcReadFormat(const Options& options, const Field& columns);
std::unique_ptr<WriteFormat> MakeOrcWriteFormat(const Options& options);

}  // namespace mastic
