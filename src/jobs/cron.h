#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <string>

namespace mastic {

/// A schedule in AWS's form, "cron(minutes hours day-of-month month day-of-week year)", in UTC.
class Cron {
 public:
  /// Throws kBadInput, also if it could be due twice within five minutes, as Glue does.
  explicit Cron(const std::string& expression);

  /// The first time after `micros` at which it is due, if there is one.
  std::optional<int64_t> NextAfter(int64_t micros) const;

 private:
  /// By value, less the field's least.
  using Values = std::bitset<230>;

  void ReadDayOfMonth(const std::string& field);
  void ReadDayOfWeek(const std::string& field);
  void CheckRate() const;
  bool IsDueOn(int64_t day) const;

  Values minutes_;
  Values hours_;
  Values days_;
  Values months_;
  Values weekdays_;
  Values years_;
  /// L: the month's last day, or the last of its weekday.
  bool last_ = false;
  /// W: the working day that is nearest.
  bool nearest_working_day_ = false;
  /// #: which one of its weekday in the month; 0 for all.
  int64_t week_ = 0;
};

}  // namespace mastic
