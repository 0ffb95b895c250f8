#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/error.h"
#include "catalog/catalog.h"
#include "catalog/schema_fit.h"

namespace mastic {

/// What a write of files asks of the catalog.
struct TableUpdate {
  std::string database;
  std::string table;
  /// Whether columns may be added and widened.
  bool update_schema = true;
  /// As the script gave it.
  std::string location;
  std::string classification;
  std::map<std::string, std::string> read_options;
  Field columns;
  Field partition_keys;
  /// The values of each partition that gets files.
  std::vector<std::vector<std::string>> partitions;
  std::string job;
  std::string run;
  /// Whether a table of that name gives way to a new one.
  bool replaces_table = false;
  /// Whether a new table's files go when Spark SQL drops it.
  bool is_managed = false;
  /// Those that an overwrite leaves without files.
  std::vector<std::vector<std::string>> dropped_partitions;
};

/// The stored form, for the journal.
Json UpdateToJson(const TableUpdate& update);
TableUpdate UpdateFromJson(const Json& json);

/// Throws unless the catalog would read the files that `update` describes. Changes nothing.
void CheckUpdate(Catalog& catalog, const TableUpdate& update);

struct UpdateResult {
  std::vector<std::string> changes;
  int64_t partitions_added = 0;
};

/// Creates or alters the table, then adds its partitions. May be repeated, and may race with
/// others.
UpdateResult ApplyUpdate(Catalog& catalog, const TableUpdate& update);

/// Whether PutTable() failed because another writer had just created or changed the table.
bool LostRace(const Error& error);

}  // namespace mastic
