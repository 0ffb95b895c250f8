#include "jobs/cron.h"

#include <gtest/gtest.h>

#include "base/error.h"
#include "frame/value_parser.h"
#include "frame/value_printer.h"

namespace mastic {
namespace {

std::string Next(const std::string& fields, const char* after) {
  const auto next = Cron("cron(" + fields + ")").NextAfter(ParseTimestamp(after).value());
  return next ? TimeText(*next) : "never";
}

TEST(Cron, FindsTheNextTime) {
  // 6 May 2024 is a Monday, and 1 June a Saturday.
  const std::pair<const char*, const char*> cases[] = {
      {"0/15 * * * ? *", "2024-05-06 10:15:00"},
      {"0 10 * * ? *", "2024-05-07 10:00:00"},
      {"5,35 22-2 * * ? *", "2024-05-06 22:05:00"},
      {"0 8 ? * sat-sun *", "2024-05-11 08:00:00"},
      {"0 8 ? * 1 *", "2024-05-12 08:00:00"},
      {"0 0 L * ? *", "2024-05-31 00:00:00"},
      {"0 0 LW JUN ? *", "2024-06-28 00:00:00"},
      {"0 0 1W * ? *", "2024-06-03 00:00:00"},
      {"0 0 ? * 2L *", "2024-05-27 00:00:00"},
      {"0 0 ? * TUE#2 *", "2024-05-14 00:00:00"},
      {"0 0 29 2 ? *", "2028-02-29 00:00:00"},
      {"0 0 1 1/6 ? 2026-2030", "2026-01-01 00:00:00"},
      {"0 0 30 2 ? *", "never"},
      {"0 0 1 1 ? 2020", "never"}};
  for (const auto& [fields, expected] : cases)
    EXPECT_EQ(Next(fields, "2024-05-06 10:00:00"), expected) << fields;
}

TEST(Cron, RefusesWhatGlueRefuses) {
  for (const char* fields :
       {"0 0 * * *", "0 0 * * * *", "0 0 ? * ? *", "60 0 * * ? *", "0/0 0 * * ? *", "0/4 * * * ? *",
        "0 0 ? * 8 *", "0 0 ? * 2#6 *", "0 0 , * ? *", "0 0 W * ? *"})
    EXPECT_THROW(Next(fields, "2024-05-06"), Error) << fields;
}

}  // namespace
}  // namespace mastic
