#pragma once

#include <memory>
#include <string>
#include <vector>

#include "databases/postgres/connection.h"
#include "frame/field.h"

namespace mastic {

/// A type of the server's, with any domain resolved.
struct PgType {
  /// How its values are laid out in binary COPY, as far as we know it.
  enum class Wire {
    kOther,
    kBool,
    kInt2,
    kInt4,
    kInt8,
    kFloat4,
    kFloat8,
    kNumeric,
    kText,
    kJson,
    kJsonb,
    kBytea,
    kUuid,
    kInet,
    kCidr,
    kDate,
    kTimestamp,
    kArray
  };

  Wire wire = Wire::kOther;
  /// Before resolving a domain.
  unsigned id = 0;
  std::string name;
  /// For arrays.
  std::shared_ptr<const PgType> element;
};

PgType LoadType(PgConnection& connection, unsigned id);

/// The SQL type of a new column for values of `type`.
std::string SqlTypeFor(const Field& type);

/// A table or view, which need not exist.
struct PgTable {
  std::string schema;
  std::string name;
  /// pg_class.relkind: "r" for a plain table; "" if there is none.
  std::string kind;

  bool exists() const { return !kind.empty(); }
  std::string Quoted() const { return QuoteName(schema) + "." + QuoteName(name); }
};

/// Finds "table" or "schema.table". PostgreSQL's quoting rules come first; failing those, a name
/// that is not quoted also matches the only one that differs from it by case.
PgTable FindTable(PgConnection& connection, const std::string& text);

std::vector<std::string> PrimaryKeyOf(PgConnection& connection, const PgTable& table);

}  // namespace mastic
