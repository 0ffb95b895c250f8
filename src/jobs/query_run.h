#pragma once

#include "sql/statements/statement.h"

namespace mastic {

/// The run in which Athena's statements are executed. Their writes are journaled like a job's, so
/// one that a crash interrupts is completed by the next. Any number may run at once.
class QueryRun {
 public:
  /// `database` is that of tables that are named without one; "" for "default".
  QueryRun(Workspace& workspace, const std::string& database);

  SqlContext& context() { return context_; }

 private:
  Session session_;
  std::optional<File> run_lock_;
  SqlContext context_;
};

}  // namespace mastic
