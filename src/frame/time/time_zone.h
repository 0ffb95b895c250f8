#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

namespace mastic {

/// A zone's rules. Zones last as long as the process, and are safe from several threads.
/// Times are microseconds: instants count from 1970 in UTC, local times from 1970 on the wall.
class TimeZone {
 public:
  /// By a name such as "Europe/Paris", "UTC", "+05:30" or "PST"; null if there is none.
  static const TimeZone* Find(std::string_view name);
  /// Throws kBadInput if there is none.
  static const TimeZone& Named(std::string_view name);
  static const TimeZone& Utc();
  static const TimeZone& OfOffset(int64_t seconds);
  static const TimeZone& Numbered(int number);

  const std::string& name() const { return name_; }
  /// From 1, and valid in this process only.
  int number() const { return number_; }
  bool is_utc() const { return rules_ == nullptr && fixed_offset_ == 0; }

  int64_t OffsetAt(int64_t instant) const {
    return rules_ == nullptr ? fixed_offset_ : LookUp(instant);
  }
  int64_t ToLocal(int64_t instant) const { return instant + OffsetAt(instant); }
  /// A time that occurs twice is the earlier one; one that is skipped moves forward by the gap.
  int64_t ToInstant(int64_t local) const;
  /// "CET".
  std::string Abbreviation(int64_t instant) const;

 private:
  TimeZone(std::string name, int number, const std::chrono::time_zone* rules, int64_t fixed_offset);
  int64_t LookUp(int64_t instant) const;

  std::string name_;
  int number_;
  const std::chrono::time_zone* rules_;
  int64_t fixed_offset_;
  /// When each offset starts, in seconds, for the years that most data falls in.
  std::vector<int64_t> starts_;
  std::vector<int64_t> offsets_;
};

/// "+05:30", or with an empty separator "+0530".
std::string OffsetText(int64_t micros, std::string_view separator = ":");

}  // namespace mastic
