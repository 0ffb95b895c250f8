// The quick printers and parsers, against the standard library.

#include <fmt/chrono.h>
#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cmath>
#include <random>

#include "base/clock.h"
#include "base/error.h"
#include "formats/text/text_digest.h"
#include "frame/plain_numbers.h"
#include "frame/type_names.h"
#include "frame/value_hash.h"
#include "frame/value_parser.h"
#include "frame/value_printer.h"

namespace mastic {
namespace {

template <typename Print, typename... Args>
std::string Printed(Print print, Args... args) {
  std::array<char, kMaxPrintedBytes> text{};
  return {text.data(), print(args..., text.data())};
}

TEST(Printing, Integers) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 200'000; ++i) {
    const int64_t value = static_cast<int64_t>(random()) >> (i % 64);
    ASSERT_EQ(Printed(PrintInteger, value), std::to_string(value));
  }
  EXPECT_EQ(Printed(PrintInteger, INT64_MIN), std::to_string(INT64_MIN));
}

TEST(Parsing, PlainNumbersAgreeWithTheFullParsers) {
  std::mt19937_64 random(1);
  int plain = 0;
  for (int i = 0; i < 300'000; ++i) {
    Buffer bytes;
    for (int count = 0; count < 24; ++count)
      bytes.Push("0123456789012345678901234567890123456789.-e "[random() % 44]);
    const std::string_view text = bytes.view().substr(0, random() % 20);
    if (int64_t whole = 0; ReadPlain(text, whole)) {
      ASSERT_EQ(whole, ParseInteger(text)) << text;
    }
    if (double number = 0; ReadPlain(text, number)) {
      ASSERT_EQ(Printed(PrintDouble, number), Printed(PrintDouble, ParseDouble(text).value_or(NAN)))
          << text;
      ++plain;
    }
  }
  EXPECT_GT(plain, 100'000);
}

TEST(Printing, DoublesAreShortestAndReadBack) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 200'000; ++i) {
    const double decimal =
        static_cast<double>(static_cast<int64_t>(random()) >> (i % 60)) / std::pow(10, i % 13);
    const double value = i % 4 == 0 ? std::bit_cast<double>(random()) : decimal;
    if (std::isnan(value)) continue;
    const std::string text = Printed(PrintDouble, value);
    ASSERT_EQ(std::strtod(text.c_str(), nullptr), value) << text;
    if (text.find('E') == std::string::npos) {
      ASSERT_EQ(text, fmt::format("{}{}", value, value == std::floor(value) ? ".0" : ""));
    }
  }
}

TEST(Printing, DoublesAreInJavasNotation) {
  EXPECT_EQ(Printed(PrintDouble, 9999999.0), "9999999.0");
  EXPECT_EQ(Printed(PrintDouble, 1e7), "1.0E7");
  EXPECT_EQ(Printed(PrintDouble, 0.001), "0.001");
  EXPECT_EQ(Printed(PrintDouble, -0.00012), "-1.2E-4");
  EXPECT_EQ(Printed(PrintDouble, -0.0), "-0.0");
  EXPECT_EQ(Printed(PrintFloat, 0.1F), "0.1");
}

TEST(Timestamps, AgreeWithChrono) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 50'000; ++i) {
    const int64_t micros =
        static_cast<int64_t>(random() % (3'600'000 * kMicrosPerDay)) - 700'000 * kMicrosPerDay;
    const std::chrono::sys_days day{std::chrono::days(FloorDivide(micros, kMicrosPerDay))};
    const std::chrono::year_month_day date(day);
    const std::string text = Printed(PrintTimestamp, micros);
    ASSERT_EQ(text.substr(0, 10), fmt::format("{:04}-{:02}-{:02}", int{date.year()},
                                              unsigned{date.month()}, unsigned{date.day()}));
    ASSERT_EQ(ParseTimestamp(text), micros) << text;
  }
  for (const char* bad : {"2024-13-01", "2024-01-01 24:00", "01/02/2024", "2024-01-01x", ""})
    EXPECT_FALSE(ParseTimestamp(bad)) << bad;
}

TEST(Decimals, ReadBackAndRound) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 50'000; ++i) {
    const Int128 value = Int128{static_cast<int64_t>(random()) >> (i % 64)} *
                         static_cast<int64_t>(random() >> (i % 60 + 3));
    const int scale = i % 39;
    ASSERT_TRUE(ParseDecimal(Printed(PrintDecimal, value, scale), scale, Rounding::kHalfUp) ==
                value);
  }
  EXPECT_TRUE(ParseDecimal("-0.005", 2, Rounding::kHalfUp) == -1);
  EXPECT_TRUE(ParseDecimal("4e-9", 2, Rounding::kHalfUp) == 0);
  EXPECT_TRUE(ParseDecimal("1e99", 0, Rounding::kHalfUp) == PowerOfTen(38));
  EXPECT_FALSE(ParseDecimal("1,5", 2, Rounding::kHalfUp).has_value());
}

TEST(Types, ReadBackInHivesSpelling) {
  const std::string text = "map<string,array<struct<`a,b`:decimal(7,2),c:bigint>>>";
  EXPECT_EQ(HiveTypeName(ParseType(text)), text);
  for (const char* bad : {"array<", "decimal(50,2)", "int int", "struct<a>"})
    EXPECT_THROW(ParseType(bad), Error) << bad;
}

// Bookmarks hold these hashes. If one changes, stored bookmarks need a migration.
TEST(StoredHashes, NeverChange) {
  Column records =
      MakeColumn(ParseType("struct<n:int,s:string,x:double,d:decimal(5,2),l:array<boolean>>"));
  records.length = 1;
  records.children[0].Push<int32_t>(7);
  records.children[1].PushBytes("text");
  records.children[2].Push(1.5);
  records.children[3].Push<Int128>(150);
  records.children[4].children[0].Push(true);
  records.children[4].offsets.Push<int32_t>(1);
  records.children[4].length = 1;
  EXPECT_EQ(HashValues(records, 1)[0], 2524958615962965550U);

  const std::string text(3 * TextHasher::kBlockBytes / 2, 'x');
  TextHasher hasher({});
  hasher.Feed(0, text);
  EXPECT_EQ(hasher.Sum(), 1282428173878389851U);
}

}  // namespace
}  // namespace mastic
