#include "databases/postgres/tables.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "databases/postgres/postgres.h"

namespace mastic {
namespace {

using Wire = PgType::Wire;

/// The IDs of built-in types never change.
const std::map<unsigned, std::pair<const char*, Wire>>& BuiltInTypes() {
  static const std::map<unsigned, std::pair<const char*, Wire>> kTypes = {
      {16, {"boolean", Wire::kBool}},
      {17, {"bytea", Wire::kBytea}},
      {19, {"name", Wire::kText}},
      {20, {"bigint", Wire::kInt8}},
      {21, {"smallint", Wire::kInt2}},
      {23, {"integer", Wire::kInt4}},
      {25, {"text", Wire::kText}},
      {114, {"json", Wire::kJson}},
      {650, {"cidr", Wire::kCidr}},
      {700, {"real", Wire::kFloat4}},
      {701, {"double precision", Wire::kFloat8}},
      {869, {"inet", Wire::kInet}},
      {1042, {"char", Wire::kText}},
      {1043, {"varchar", Wire::kText}},
      {1082, {"date", Wire::kDate}},
      {1114, {"timestamp", Wire::kTimestamp}},
      {1184, {"timestamptz", Wire::kTimestamp}},
      {1700, {"numeric", Wire::kNumeric}},
      {2950, {"uuid", Wire::kUuid}},
      {3802, {"jsonb", Wire::kJsonb}}};
  return kTypes;
}

/// Picks the row whose first cell `part` names. Earlier rows win among equal names.
const std::vector<std::string>* Choose(const PgRows& rows, const NamePart& part) {
  const std::string spelling = part.quoted ? part.text : Lower(part.text);
  for (const auto& row : rows) {
    if (row[0] == spelling) return &row;
  }
  if (part.quoted || rows.empty()) return nullptr;
  for (const auto& row : rows) {
    if (row[0] != rows[0][0]) {
      throw BadInput("{} could mean {} or {}", part.text, QuoteName(rows[0][0]), QuoteName(row[0]))
          .Hint("Put the name in double quotes.");
    }
  }
  return rows.data();
}

}  // namespace

PgType LoadType(PgConnection& connection, unsigned id) {
  if (const auto known = BuiltInTypes().find(id); known != BuiltInTypes().end())
    return {known->second.second, id, known->second.first, nullptr};
  const auto row = connection
                       .Query(
                           "SELECT format_type(oid, NULL), typtype, typbasetype, typelem, typinput "
                           "= 'array_in'::regproc FROM pg_type WHERE oid = $1",
                           {std::to_string(id)})
                       .at(0);
  PgType type{Wire::kOther, id, row[0], nullptr};
  if (row[1] == "d") {
    type = LoadType(connection, std::stoul(row[2]));
    type.id = id;
  } else if (row[1] == "e") {
    type.wire = Wire::kText;
  } else if (row[4] == "t") {
    type.wire = Wire::kArray;
    type.element = std::make_shared<PgType>(LoadType(connection, std::stoul(row[3])));
  }
  return type;
}

std::string SqlTypeFor(const Field& type) {
  switch (type.kind) {
    case Kind::kBoolean: return "boolean";
    case Kind::kByte:
    case Kind::kShort: return "smallint";
    case Kind::kInt: return "integer";
    case Kind::kLong: return "bigint";
    case Kind::kFloat: return "real";
    case Kind::kDouble: return "double precision";
    case Kind::kDecimal: return fmt::format("numeric({},{})", type.precision, type.scale);
    case Kind::kDate: return "date";
    case Kind::kTimestamp:
    case Kind::kTimestampNtz: return "timestamp";
    case Kind::kBinary: return "bytea";
    case Kind::kArray:
      return IsNested(type.children[0].kind) ? "jsonb" : SqlTypeFor(type.children[0]) + "[]";
    case Kind::kMap:
    case Kind::kStruct: return "jsonb";
    case Kind::kChoice:
      return std::ranges::all_of(type.children, IsNumber, &Field::kind) ? "numeric" : "text";
    default: return "text";
  }
}

PgTable FindTable(PgConnection& connection, const std::string& text) {
  const std::vector<NamePart> parts = ParseTableName(text);
  std::string schema;
  if (parts.size() > 1) {
    const NamePart& part = parts[parts.size() - 2];
    const PgRows schemas = connection.Query(
        "SELECT nspname FROM pg_namespace WHERE lower(nspname) = lower($1)", {part.text});
    const auto* found = Choose(schemas, part);
    if (found == nullptr)
      throw NotFound("The database has no schema {}", part.text).Hint("Create it first.");
    schema = (*found)[0];
  }
  const PgRows tables = connection.Query(
      "SELECT relname, nspname, relkind FROM pg_class c JOIN pg_namespace n ON n.oid = "
      "relnamespace "
      "WHERE lower(relname) = lower($1::name) AND relkind IN ('r', 'p', 'v', 'm', 'f') "
      "AND CASE $2 WHEN '' THEN nspname = ANY (current_schemas(true)) ELSE nspname = $2 END "
      "ORDER BY array_position(current_schemas(true), nspname)",
      {parts.back().text, schema});
  if (const auto* found = Choose(tables, parts.back()))
    return {(*found)[1], (*found)[0], (*found)[2]};
  if (schema.empty()) schema = connection.QueryOne("SELECT current_schema()");
  if (schema.empty())
    throw NotFound("No schema on the search path exists").Hint("Name the table as schema.table.");
  return {schema, parts.back().quoted ? parts.back().text : Lower(parts.back().text), ""};
}

std::vector<std::string> PrimaryKeyOf(PgConnection& connection, const PgTable& table) {
  std::vector<std::string> names;
  for (const auto& row : connection.Query("SELECT attname FROM pg_constraint JOIN pg_attribute ON "
                                          "attrelid = conrelid AND attnum = ANY (conkey) "
                                          "WHERE conrelid = $1::regclass AND contype = 'p' ORDER "
                                          "BY array_position(conkey, attnum)",
                                          {table.Quoted()})) {
    names.push_back(row[0]);
  }
  return names;
}

PgRows PgListTables(const DatabaseAddress& address) {
  return PgConnection(address).Query(
      "SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE "
      "relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT relispartition AND nspname !~ "
      "'^(pg_|information_schema$)' AND has_schema_privilege(n.oid, 'USAGE') AND "
      "has_table_privilege(c.oid, 'SELECT') ORDER BY 1, 2");
}

}  // namespace mastic
