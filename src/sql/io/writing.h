#pragma once

#include "base/options.h"
#include "sql/io/table_names.h"

// df.write and SQL's statements that write. They go through the sinks and the journal that
// DynamicFrames do.

namespace mastic {

enum class SaveMode { kAppend, kOverwrite, kErrorIfExists, kIgnore };

SaveMode ParseSaveMode(const std::string& name);

struct WriteCall {
  /// In lower case; "" for a table's own, or else Parquet.
  std::string format;
  std::string path;
  SaveMode mode = SaveMode::kErrorIfExists;
  Names partition_keys;
  Options options;
};

// Each gives the number of rows written.

/// Files by Spark's rules, or by Athena's for UNLOAD.
int64_t SaveFiles(SqlContext& context, const Relation& rows, WriteCall call);

/// `options` are Spark's for JDBC.
void SaveToDatabase(SqlContext& context, const Relation& rows, const Json& options, SaveMode mode);

/// Creates the table with the rows, or adds them to it by their columns' names.
int64_t SaveTable(SqlContext& context, const Relation& rows, const TableId& id, WriteCall call);

struct Insertion {
  /// The table's columns that the rows' stand for; all, if it is empty.
  Names columns;
  /// Partition keys that have one value for all rows.
  std::vector<std::pair<std::string, ExprPtr>> fixed_keys;
  bool overwrites = false;
  /// Spark's partitionOverwriteMode.
  Options options;
};

/// Values are converted to the columns' types, and one that does not convert fails the write.
int64_t Insert(SqlContext& context, const Relation& rows, const TableId& id, Insertion insertion);

}  // namespace mastic
