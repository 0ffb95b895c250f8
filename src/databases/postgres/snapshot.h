#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "databases/postgres/connection.h"

namespace mastic {

/// One moment of a database, which any number of threads can read for as long as this lives.
class PgSnapshot {
 public:
  /// `shared` is "" for the present moment, or else another's Share().
  PgSnapshot(DatabaseAddress address, const std::string& shared);

  std::string Share() const { return name_ + " " + owner_; }

  /// Lends `use` a connection that sees the snapshot and cannot write. Its locks end with the call.
  void Use(const std::function<void(PgConnection&)>& use);
  /// Closes the connections that are not in use.
  void CloseIdle();

  /// Every transaction below this ID had ended by the snapshot's moment.
  int64_t horizon() const { return horizon_; }

 private:
  /// The server sees no deadlock when a write waits for rows that wait for its lock.
  void RefuseToWaitForOurselves(int reader);

  DatabaseAddress address_;
  /// Its open transaction keeps the snapshot alive.
  PgConnection keeper_;
  std::string name_;
  /// The application_name of the process that took it.
  std::string owner_;
  int64_t horizon_ = 0;
  std::mutex mutex_;
  std::vector<std::unique_ptr<PgConnection>> idle_;
};

}  // namespace mastic
