#pragma once

#include "expr/parser.h"
#include "sql/io/table_names.h"
#include "sql/resolver/resolver.h"

namespace mastic {

struct Outcome {
  /// Of a query they are still to be computed. A command that gives none has no columns.
  Relation rows;
  /// Set by statements that write.
  std::optional<int64_t> rows_written;
};

/// Gives the rows of a query that another engine runs.
using ForeignQuery = std::function<Relation(const std::string& sql)>;

/// Runs one statement of the context's dialect. A command takes effect at once, but only after the
/// whole text has been parsed. `foreign`, if given, runs the query of a statement that writes.
Outcome Execute(SqlContext& context, const std::string& sql, Parameters parameters = {},
                ForeignQuery foreign = nullptr);

/// The statement that is being read, for the functions that run each kind.
struct Statement {
  SqlContext& context;
  Resolver resolver;
  Parser parser;
  ForeignQuery foreign;

  Catalog& catalog() const { return context.catalog(); }
  bool athena() const { return resolver.athena(); }

  TableId TableName() { return {parser.DottedName(), *resolver.settings()}; }
  /// ('key' = 'value', ...)
  Json Properties();
  /// PARTITION (a = 1, b), where a key without a value has null.
  std::vector<std::pair<std::string, ExprPtr>> PartitionClause();

  /// The rows of the query with which the statement ends. `ending` reads any words after it.
  Relation LastQuery(const std::function<void()>& ending = [] {});

  Outcome Done() const { return {TextRelation(context.session(), {}, {})}; }
  Outcome Texts(const Names& columns, const std::vector<Names>& rows) const {
    return {TextRelation(context.session(), columns, rows)};
  }
  Outcome Wrote(int64_t rows) const { return {Done().rows, rows}; }
};

// Each is called after its first word.
Outcome Create(Statement& statement);
Outcome CreateTable(Statement& statement, bool is_external);
Outcome DropObject(Statement& statement);
Outcome Alter(Statement& statement);
Outcome Repair(Statement& statement);
Outcome Show(Statement& statement);
Outcome Describe(Statement& statement);
Outcome InsertInto(Statement& statement);
Outcome Unload(Statement& statement);

/// Registers the partitions that the table's folders stand for, and gives their names.
Names AddFoundPartitions(SqlContext& context, const Json& table);

/// A column as the catalog lists it.
Json ReadColumn(Parser& parser);

}  // namespace mastic
