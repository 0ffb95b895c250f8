#include "databases/mysql/staging.h"

#include "base/text.h"
#include "databases/mysql/tables.h"
#include "databases/table_load.h"

namespace mastic {

MyStaging::MyStaging(const DatabaseAddress& address, const std::string& database,
                     const std::string& columns)
    : connection_(address) {
  const MyTable table{database, "mastic_staging_" + RandomHex(16)};
  name_ = table.Quoted();
  // A task that has lost its driver may still hold a lock.
  connection_.Query("SET lock_wait_timeout = 5");
  for (const auto& row :
       connection_.Query("SELECT table_name FROM information_schema.tables WHERE table_name REGEXP "
                         "'^mastic_staging_[0-9a-f]{16}$' AND table_schema = " +
                         MyLiteral(database))) {
    if (connection_.QueryOne(fmt::format("SELECT IS_FREE_LOCK({})", MyLiteral(row[0]))) == "1")
      TryToDrop(MyTable{database, row[0]}.Quoted());
  }
  connection_.Query(fmt::format("DO GET_LOCK({}, 0)", MyLiteral(table.name)));
  connection_.Query(fmt::format(
      "CREATE TABLE {0} ({1}, {2} bigint, {3} bigint, PRIMARY KEY ({2}, {3})) ENGINE InnoDB", name_,
      columns, kPartColumn, kRowColumn));
}

MyStaging::~MyStaging() { TryToDrop(name_); }

void MyStaging::TryToDrop(const std::string& name) try {
  connection_.Query("DROP TABLE IF EXISTS " + name);
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): a later load tries again.
}

}  // namespace mastic
