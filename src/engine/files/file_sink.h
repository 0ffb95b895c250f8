#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "catalog/schema_fit.h"
#include "engine/sink.h"
#include "formats/writer.h"

namespace mastic {

struct FileSinkSettings {
  /// The folder, as the script gave it.
  std::string path;
  std::unique_ptr<WriteFormat> format;
  std::vector<std::string> partition_keys;

  /// The catalog table that the files belong to.
  struct Table {
    std::string database;
    std::string name;
    /// With kLeave the catalog is not touched at all.
    SchemaPolicy policy = SchemaPolicy::kLeave;
    /// Empty if the table is yet to be made.
    Field columns = MakeSchema();
    /// Whether a table of that name gives way, and this one is made even if there are no rows.
    bool is_made_anew = false;
    bool is_managed = false;
  };
  std::optional<Table> table;

  enum Overwrite { kAppend, kOverwriteAll, kOverwriteWrittenPartitions };
  Overwrite overwrite = kAppend;
  /// The script's own word on whether a purge before this write removes earlier runs' rows.
  std::optional<bool> replaces_rows;
  /// With kOverwriteAll, the values of the first keys, which narrow what is overwritten.
  std::vector<std::string> overwritten_values;
  /// Files are named as Spark names them and, outside tables, no rows give a file without rows.
  bool as_spark = false;
  /// Whether an empty _SUCCESS comes with the files.
  bool marks_success = false;
  /// A column that is not written, and numbers the file of its partition that each row goes to.
  std::string file_key;
};

/// Writes files to a folder, in Hive's layout, and keeps their table up to date. An overwrite
/// removes the old files last.
std::unique_ptr<Sink> MakeFileSink(Session& session, FileSinkSettings settings);

}  // namespace mastic
