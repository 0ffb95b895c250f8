#include "jobs/query_run.h"

#include "base/clock.h"
#include "engine/recovery.h"

namespace mastic {

QueryRun::QueryRun(Workspace& workspace, const std::string& database)
    : session_(workspace, {"query_" + RandomHex(32), NowMicros()}, "(queries)"),
      run_lock_(workspace.home.TryLock(RunLockName(session_.run.id))),
      context_(session_, Dialect::kAthena) {
  RecoverDeadRunsInTurn(session_);
  // The statement may be the one that creates it.
  if (!database.empty()) context_.UseDatabase(database, /*must_exist=*/false);
}

}  // namespace mastic
