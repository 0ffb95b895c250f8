#pragma once

#include <memory>

#include "formats/reader.h"
#include "formats/writer.h"

namespace mastic {

/// Reads objects that follow one another, on lines or not, and arrays of objects.
std::shared_ptr<ReadFormat> MakeJsonReadFormat(const Options& options);
/// Reads the objects that a JSONPath leads to.
std::shared_ptr<ReadFormat> MakeJsonPathFormat(const std::string& path);
/// Writes one object on each line.
std::unique_ptr<WriteFormat> MakeJsonWriteFormat(const Options& options);

}  // namespace mastic
