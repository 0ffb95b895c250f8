#pragma once

#include <set>

#include "engine/derived/derived_source.h"
#include "eval/term.h"
#include "sql/duckdb/api.h"

namespace mastic {

/// SQL for DuckDB that reads our frames and calls back for our terms.
struct EngineQuery {
  struct Call {
    TermPtr term;
    /// The columns of the term, in the order of the call's arguments.
    Terms parameters;
  };

  std::string sql;
  /// Of the result.
  Field schema;
  std::vector<FramePtr> inputs;
  std::vector<Call> calls;
};

// What stands in the SQL for one of the inputs, or one of the calls.
std::string ScanCall(size_t input, bool is_filtered);
std::string FunctionCall(const Term& term, size_t call, const Names& arguments);

/// One run's DuckDB, which is opened when the first query needs it. It keeps within the run's
/// budgets, spills to the scratch folder, and reaches nothing else. Safe from several threads.
class QueryEngine : public std::enable_shared_from_this<QueryEngine> {
 public:
  explicit QueryEngine(Session& session) : session_(session) {}

  /// The frame of the query's result. Each pass over it runs the query.
  FramePtr Run(EngineQuery query);

  /// A connection on which the query's functions exist.
  duck::OwnedConnection Connect(const EngineQuery& query);

 private:
  void Open();

  Session& session_;
  std::mutex mutex_;
  std::optional<duck::Owned<duck::Database, &duck::Functions::close>> database_;
  std::set<std::string> functions_;
};

}  // namespace mastic
