#pragma once

#include "engine/frame.h"
#include "sql/plan.h"

namespace mastic {

/// The DataFrames that a column has been in, the latest first.
struct Lineage {
  int64_t frame;
  std::shared_ptr<const Lineage> earlier;
};

/// A column as users see it.
struct Attribute {
  std::string name;
  /// A kColumn term.
  TermPtr column;
  /// What may stand before its name, such as a database and a table.
  Names qualifier;
  /// What df["a"] refers to. It lasts for as long as the column is only passed on.
  int64_t identity = NewColumnId();
  std::shared_ptr<const Lineage> lineage;
  /// The aggregate that made it, which a later filter or sort may spell out again.
  ExprPtr made_by;
};

using Attributes = std::vector<Attribute>;

/// A resolved query, and the value of a DataFrame.
struct Relation {
  PlanPtr plan;
  Attributes columns;
  /// Those that a star leaves out, such as "$path".
  Attributes hidden;
  /// Those that a select has left behind, which a filter or sort may still use; the latest last.
  Attributes dropped;
  FileCount file_count;
  /// Set for a DataFrame.
  int64_t frame = 0;

  Field Schema() const;
  Terms ColumnTerms() const;
};

/// The same as a new DataFrame.
Relation Stamped(Relation relation);

/// An expression for exactly this column.
ExprPtr Refer(const Attribute& attribute);
Exprs ReferAll(const Attributes& attributes);

/// All of the table's columns, as `schema` has them: it has the shape of the table's own.
Relation ReadTable(std::shared_ptr<Table> table, const Field& schema);

/// The rows of a struct column, whose fields may share names.
Relation MemoryRelation(Session& session, Column records);

/// The same columns under new IDs, and no others, so that it can stand beside any relation.
Relation Renumbered(const Relation& relation);

/// With just this before its columns' names.
Relation Qualified(Relation relation, const Names& qualifier);

/// Throws unless there is a name for each column.
Relation WithNames(Relation relation, const Names& names);

Relation Limited(Relation relation, int64_t offset, int64_t limit);

}  // namespace mastic
