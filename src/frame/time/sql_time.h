#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "frame/time/time_zone.h"

// Dates and times as SQL's casts read and print them.

namespace mastic {

/// A time on the wall, with the zone that its text named, if any.
struct WallTime {
  int64_t local = 0;
  const TimeZone* zone = nullptr;

  int64_t InstantIn(const TimeZone& otherwise) const {
    return (zone != nullptr ? *zone : otherwise).ToInstant(local);
  }
};

/// yyyy, yyyy-M or yyyy-M-d; after the last, anything may follow a blank or T.
std::optional<int32_t> ParseSqlDate(std::string_view text);

/// Such a date, then H, H:m or H:m:s[.f][zone]; or a time alone, which is today's.
/// With `zone_anywhere`, a zone may follow minutes or a date too.
std::optional<WallTime> ParseSqlTimestamp(std::string_view text, bool zone_anywhere = false);

/// "2024-05-06"; years past 9999 have a plus.
void AppendSqlDate(int64_t days, std::string& out);
/// "2024-05-06 07:08:09". The fraction has the digits that it needs, and at least `digits`.
void AppendSqlTimestamp(int64_t local, int digits, std::string& out);

void AppendPadded(int64_t value, int width, std::string& out);

}  // namespace mastic
