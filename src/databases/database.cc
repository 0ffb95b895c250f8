#include "databases/database.h"

#include <nlohmann/json.hpp>
#include <thread>

#include "base/clock.h"
#include "base/stop.h"
#include "databases/mysql/mysql.h"
#include "databases/postgres/postgres.h"

namespace mastic {

const Database& DatabaseAt(const DatabaseAddress& address) {
  static constexpr Database kPostgres = {PgHasTable, PgListTables, OpenPgSnapshot, StartPgLoad,
                                         AskPgOutcome};
  static constexpr Database kMySql = {MyHasTable, MyListTables, OpenMySnapshot, StartMyLoad,
                                      AskMyOutcome};
  return address.vendor == DatabaseAddress::kMySql ? kMySql : kPostgres;
}

bool DidCommit(const Json& identity, const DatabaseAddress& address) {
  if (identity.contains("obstacle"))
    throw OutcomeUnknown("The transaction could not be made traceable ({})",
                         identity.value("obstacle", ""));
  const int64_t deadline = NowMicros() + 15 * kMicrosPerSecond;
  std::string obstacle = "The transaction is still open";
  while (NowMicros() < deadline && !StopRequested()) {
    try {
      if (const auto committed = DatabaseAt(address).ask_outcome(identity, address))
        return *committed;
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::kOutcomeUnknown) throw;
      obstacle = error.what();
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  throw OutcomeUnknown("{}", obstacle);
}

}  // namespace mastic
