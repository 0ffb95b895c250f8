#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <numeric>

#include "base/error.h"
#include "base/parallel.h"
#include "databases/actions.h"
#include "engine/sequencer.h"

namespace mastic {
namespace {

std::vector<size_t> Sequence(size_t most_waiting_bytes, bool strict) {
  constexpr size_t kParts = 7;
  Sequencer sequencer(most_waiting_bytes, strict);
  std::vector<size_t> delivered;
  ParallelFor(500, 6, [&](size_t task) {
    for (size_t part = 0; part < kParts; ++part) {
      sequencer.Submit(
          task, [&delivered, number = task * kParts + part] { delivered.push_back(number); }, 1,
          part + 1 == kParts);
    }
  });
  return delivered;
}

TEST(Sequencer, DeliversEverythingOnceAndInOrderIfAsked) {
  std::vector<size_t> expected(3500);
  std::iota(expected.begin(), expected.end(), 0);
  for (const size_t most_waiting_bytes : {0, 3, 10'000}) {
    EXPECT_EQ(Sequence(most_waiting_bytes, true), expected);
    std::vector<size_t> loose = Sequence(most_waiting_bytes, false);
    std::ranges::sort(loose);
    EXPECT_EQ(loose, expected);
  }
}

TEST(Actions, RemovalIsOfTheTargetOnly) {
  EXPECT_EQ(RemovalOf(R"(truncate table a, s."T")", "t", DatabaseAddress::kPostgres),
            Removal::kAllRows);
  EXPECT_EQ(RemovalOf("DO $x$ BEGIN DELETE FROM t; END $x$", "t", DatabaseAddress::kPostgres),
            Removal::kAllRows);
  EXPECT_EQ(RemovalOf("DELETE FROM t WHERE day = '1'", "t", DatabaseAddress::kPostgres),
            Removal::kSomeRows);
  EXPECT_EQ(RemovalOf("DELETE FROM log USING t; -- TRUNCATE t\nSELECT 'truncate t'", "t",
                      DatabaseAddress::kPostgres),
            Removal::kNone);
  EXPECT_EQ(RemovalOf("DROP INDEX t; TRUNCATE t2", "t", DatabaseAddress::kPostgres),
            Removal::kNone);
  EXPECT_EQ(RemovalOf("ALTER TABLE t DROP CONSTRAINT c; DROP TRIGGER g ON t", "t",
                      DatabaseAddress::kPostgres),
            Removal::kNone);
}

TEST(Actions, CannotEndTheTransaction) {
  EXPECT_EQ(StatementsInTransaction("BEGIN; SELECT ';', $$;$$; COMMIT;"),
            std::vector<std::string>{" SELECT ';', $$;$$"});
  EXPECT_THROW(StatementsInTransaction("ROLLBACK"), Error);
}

}  // namespace
}  // namespace mastic
