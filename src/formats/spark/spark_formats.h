#pragma once

#include <memory>
#include <string>

#include "base/options.h"
#include "formats/reader.h"
#include "formats/writer.h"

// CSV, JSON and text by the rules of spark.read and df.write, which differ from Glue's: records
// are read into a schema, and what does not fit it becomes null. `options` are Spark's.

namespace mastic {

/// Every batch has the columns of `schema` that the projection asks for.
std::shared_ptr<ReadFormat> MakeSparkReadFormat(const std::string& format, const Options& options,
                                                const Field& schema);

/// Finds the schema of the files that are read through it.
class SchemaFinder {
 public:
  virtual ~SchemaFinder() = default;
  /// Tells it the first file's DeclaredSchema(), and says whether all rows must be read as well.
  virtual bool NeedsRows(const Field& declared) = 0;
  /// Gives rows without columns. It must not outlive the finder.
  virtual std::shared_ptr<ReadFormat> format() = 0;
  virtual Field schema() const = 0;
};

std::unique_ptr<SchemaFinder> MakeSchemaFinder(const std::string& format, const Options& options);

std::unique_ptr<WriteFormat> MakeSparkWriteFormat(const std::string& format,
                                                  const Options& options);

}  // namespace mastic
