#include "databases/postgres/snapshot.h"

#include "base/error.h"

namespace mastic {
namespace {

constexpr const char* kBegin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";

}  // namespace

PgSnapshot::PgSnapshot(DatabaseAddress address, const std::string& shared)
    : address_(std::move(address)),
      keeper_(address_),
      name_(shared.substr(0, shared.find(' '))),
      owner_(shared.empty() ? OwnApplicationName() : shared.substr(name_.size() + 1)) {
  if (!shared.empty()) return;
  keeper_.Execute(kBegin);
  const auto row =
      keeper_.Query("SELECT pg_export_snapshot(), pg_snapshot_xmin(pg_current_snapshot())").at(0);
  name_ = row[0];
  horizon_ = std::stoll(row[1]);
}

void PgSnapshot::Use(const std::function<void(PgConnection&)>& use) {
  std::unique_lock lock(mutex_);
  std::unique_ptr<PgConnection> connection;
  if (!idle_.empty()) {
    connection = std::move(idle_.back());
    idle_.pop_back();
  }
  lock.unlock();
  if (!connection) {
    connection = std::make_unique<PgConnection>(address_);
    connection->OnSilence(
        [this, reader = connection->backend_id()] { RefuseToWaitForOurselves(reader); });
  }
  // A scan that joins another in mid-table would give its rows in another order each time.
  connection->Execute(std::string(kBegin) + "; SET TRANSACTION SNAPSHOT " + QuoteLiteral(name_) +
                      "; SET LOCAL synchronize_seqscans = off");
  use(*connection);
  connection->Execute("ROLLBACK");
  lock.lock();
  idle_.push_back(std::move(connection));
}

void PgSnapshot::RefuseToWaitForOurselves(int reader) {
  const std::scoped_lock lock(mutex_);
  keeper_.Execute("SELECT pg_stat_clear_snapshot()");
  const PgRows blockers = keeper_.Query(
      "SELECT 1 FROM pg_stat_activity WHERE pid = ANY (pg_blocking_pids($1)) AND application_name "
      "= $2",
      {std::to_string(reader), owner_});
  if (blockers.empty()) return;
  throw Conflict("The table cannot be read, as this run's own write has locked it")
      .Hint(
          "Use DELETE in place of TRUNCATE, call localCheckpoint() on a DataFrame first, or write "
          "to another table.");
}

void PgSnapshot::CloseIdle() {
  const std::scoped_lock lock(mutex_);
  idle_.clear();
}

}  // namespace mastic
