#pragma once

#include <functional>
#include <string>
#include <vector>

#include "databases/postgres/tables.h"
#include "databases/table_snapshot.h"

namespace mastic {

/// A column as it is read: its type in the frame, and the SQL that selects it in a form we decode.
struct ReadColumn {
  Field field;
  std::string expression;
};

/// Types that have no counterpart in a frame are read as their text.
std::vector<ReadColumn> DescribeColumns(PgConnection& connection, const std::string& relation);

/// Selects `columns` through binary COPY.
void CopyRowsOut(PgConnection& connection, const std::vector<ReadColumn>& columns,
                 const RowQuery& query, TaskLog& log, const std::function<void(Batch)>& emit);

}  // namespace mastic
