#pragma once

#include <map>
#include <string>
#include <vector>

#include "databases/mysql/connection.h"
#include "frame/field.h"

namespace mastic {

/// Where each load leaves a row, by which its outcome can be told.
inline constexpr const char* kMarkerTable = "mastic_writes";

/// A table or view, which need not exist.
struct MyTable {
  std::string database;
  std::string name;
  bool exists = false;
  /// "" for a view.
  std::string engine;

  std::string Quoted() const { return MyName(database) + "." + MyName(name); }
  /// A condition for the tables of information_schema.
  std::string Condition() const;
};

/// Finds "table" or "database.table". A name that is not quoted also matches the only one that
/// differs from it by case.
MyTable FindMyTable(MyConnection& connection, const std::string& text);

/// The columns of each unique index, by its name; that of the primary key is PRIMARY.
std::map<std::string, std::vector<std::string>> UniqueKeysOf(MyConnection& connection,
                                                             const MyTable& table);

/// The SQL type of a new column for values of `type`. One that `is_key` must have a length.
std::string MyTypeFor(const Field& type, bool is_key);

}  // namespace mastic
