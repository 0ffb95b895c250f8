#include "databases/mysql/tables.h"

#include "base/text.h"
#include "databases/mysql/mysql.h"
#include "databases/names.h"

namespace mastic {

std::string MyTable::Condition() const {
  return fmt::format("table_schema = {} AND table_name = {}", MyLiteral(database), MyLiteral(name));
}

MyTable FindMyTable(MyConnection& connection, const std::string& text) {
  const std::vector<NamePart> parts = ParseTableName(text);
  const NamePart& name = parts.back();
  MyTable table{
      parts.size() > 1 ? parts[parts.size() - 2].text : connection.QueryOne("SELECT database()"),
      name.text};
  if (table.database.empty())
    throw BadInput("No database is named for the table {}", name.text)
        .Hint("Put it in the URL, or name the table as database.table.");
  const MyRows found = connection.Query(fmt::format(
      "SELECT table_name, engine FROM information_schema.tables WHERE table_schema = {} AND "
      "lower(table_name) = lower({})",
      MyLiteral(table.database), MyLiteral(name.text)));
  for (const auto& row : found) {
    if (row[0] == name.text || (found.size() == 1 && !name.quoted))
      return {table.database, row[0], true, row[1]};
  }
  if (found.size() > 1 && !name.quoted)
    throw BadInput("{} could mean {} or {}", name.text, MyName(found[0][0]), MyName(found[1][0]));
  return table;
}

std::map<std::string, std::vector<std::string>> UniqueKeysOf(MyConnection& connection,
                                                             const MyTable& table) {
  std::map<std::string, std::vector<std::string>> keys;
  for (const auto& row : connection.Query(
           "SELECT index_name, column_name FROM information_schema.statistics WHERE non_unique = 0 "
           "AND " +
           table.Condition() + " ORDER BY seq_in_index"))
    keys[row[0]].push_back(row[1]);
  return keys;
}

std::string MyTypeFor(const Field& type, bool is_key) {
  switch (type.kind) {
    case Kind::kBoolean: return "BIT(1)";
    case Kind::kByte:
    case Kind::kShort:
    case Kind::kInt: return "INTEGER";
    case Kind::kLong: return "BIGINT";
    case Kind::kFloat: return "FLOAT";
    case Kind::kDouble: return "DOUBLE";
    case Kind::kDecimal: return fmt::format("DECIMAL({},{})", type.precision, type.scale);
    case Kind::kDate: return "DATE";
    // TIMESTAMP ends in 2038.
    case Kind::kTimestamp:
    case Kind::kTimestampNtz: return "DATETIME(6)";
    case Kind::kBinary: return is_key ? "VARBINARY(255)" : "LONGBLOB";
    case Kind::kArray:
    case Kind::kMap:
    case Kind::kStruct: return "JSON";
    // The usual collation would take keys that differ by case or accents for one.
    default: return is_key ? "VARCHAR(255) COLLATE utf8mb4_0900_bin" : "LONGTEXT";
  }
}

bool MyHasTable(const DatabaseAddress& address, const std::string& table) {
  MyConnection connection(address);
  return FindMyTable(connection, table).exists;
}

MyRows MyListTables(const DatabaseAddress& address) {
  return MyConnection(address).Query(
      "SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE() AND "
      "table_name <> " +
      MyLiteral(kMarkerTable) + " ORDER BY 1");
}

}  // namespace mastic
