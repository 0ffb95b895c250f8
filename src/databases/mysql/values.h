#pragma once

#include <string>
#include <vector>

#include "databases/mysql/connection.h"
#include "databases/row_batches.h"

// Values in the text of MySQL's protocol.

namespace mastic {

/// A column as it is read.
struct MyColumn {
  Field field;
  /// The SQL that selects it in a form that we decode.
  std::string expression;
  /// Whether its text compares with it as its values sort.
  bool can_be_key = false;
};

/// Types that have no counterpart in a frame are read as their text.
MyColumn ColumnFor(const MyConnection::ResultColumn& result, const DatabaseAddress& address);

/// Adds a cell that is not null.
void AddMyCell(std::string_view cell, bool zero_date_is_null, Column& column, RowBatches& rows);

/// A column of a table that is written to.
struct MyTarget {
  /// The frame's column.
  std::string source;
  std::string name;
  /// As information_schema names it, without length.
  std::string type;
};

/// Appends a line "(a,b)," for each row.
void AppendMyRows(const std::vector<MyTarget>& targets, const Batch& batch, Buffer& out);

}  // namespace mastic
