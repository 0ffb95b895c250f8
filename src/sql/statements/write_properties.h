#pragma once

#include "sql/io/writing.h"
#include "sql/statements/statement.h"

namespace mastic {

/// Sets the format that STORED AS or Athena's property `format` names.
void SetStoredFormat(const std::string& name, WriteCall& write);

/// Reads the WITH (...) of Athena's CREATE TABLE AS and UNLOAD.
void ReadWriteProperties(Statement& statement, WriteCall& write);

/// Athena writes only columns that have names, with the partition keys last.
void CheckAthenaColumns(const Resolver& resolver, const Relation& rows, const Names& keys);

}  // namespace mastic
