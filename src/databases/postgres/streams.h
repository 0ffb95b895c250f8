#pragma once

#include <deque>
#include <string>

#include "base/json.h"
#include "databases/postgres/connection.h"

namespace mastic {

/// Connections that take a load's rows side by side, each in a transaction of its own. These end by
/// two-phase commit. The load's own transaction decides for all, and its ID is in their names, so
/// that anyone can finish them after a crash.
class PgStreams {
 public:
  PgStreams(const DatabaseAddress& address, int count);
  PgStreams(const PgStreams&) = delete;
  /// Rolls back, unless Entrust() has been called.
  ~PgStreams();

  std::deque<PgConnection>& connections() { return connections_; }
  /// `identity` is that of the deciding transaction.
  void Prepare(const Json& identity);
  /// Says that the deciding transaction is about to commit.
  void Entrust() { is_entrusted_ = true; }
  /// Follows that commit.
  void Commit();

 private:
  std::deque<PgConnection> connections_;
  /// The quoted names of those that are prepared.
  std::vector<std::string> prepared_;
  bool is_entrusted_ = false;
};

/// Ends the streams that crashed loads have left, as their deciding transactions did. `decider` is
/// a regular expression for the IDs of those. Not within a transaction.
void FinishStreams(PgConnection& connection, const std::string& decider);

}  // namespace mastic
