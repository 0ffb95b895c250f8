#pragma once

#include "base/options.h"
#include "sql/context.h"

namespace mastic {

struct ReadCall {
  /// In lower case.
  std::string format;
  Names paths;
  std::optional<Field> schema;
  Options options;
};

/// spark.read for files. They are listed at once; without a schema, CSV and JSON are read once to
/// find it.
Relation ReadFiles(SqlContext& context, ReadCall call);

/// spark.read for JDBC, with Spark's options.
Relation ReadDatabase(SqlContext& context, const Json& options);

/// Adds the session's settings that the options of formats default to.
void AddSessionOptions(const SqlContext& context, Options& options);

/// "csv" for "com.databricks.spark.csv". Throws for a format that is not supported.
std::string SparkFormatName(const std::string& format);

}  // namespace mastic
