#pragma once

#include <memory>

#include "formats/reader.h"
#include "formats/writer.h"

namespace mastic {

/// Which of Avro's logical types count; the option version chooses, as it does in Glue.
enum class AvroVersion {
  /// None: they are read as what they are stored in, and written as text.
  k17,
  /// All, except that times in microseconds are read as numbers.
  k18,
  kLatest,
};

AvroVersion AvroVersionOf(const Options& options, AvroVersion otherwise);

/// `version` counts unless the options name one.
std::shared_ptr<ReadFormat> MakeAvroReadFormat(const Options& options, AvroVersion version);
std::unique_ptr<WriteFormat> MakeAvroWriteFormat(const Options& options);

}  // namespace mastic
