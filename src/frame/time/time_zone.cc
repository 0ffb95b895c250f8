#include "frame/time/time_zone.h"

#include <deque>
#include <map>
#include <mutex>

#include "base/error.h"
#include "base/text_cursor.h"
#include "frame/time/calendar.h"

namespace mastic {
namespace {

/// The start of 2100.
constexpr int64_t kTableEnd = 4'102'444'800;

std::chrono::sys_seconds SecondOf(int64_t instant) {
  // The library's calendar ends at the year 32767.
  constexpr int64_t kFarthest = 900'000'000'000;
  return std::chrono::sys_seconds(std::chrono::seconds(
      std::clamp(FloorDivide(instant, kMicrosPerSecond), -kFarthest, kFarthest)));
}

/// "Z", "UTC", "+5", "GMT-08:00", "+0530".
std::optional<int64_t> ParseOffset(std::string_view name) {
  if (name == "Z") return 0;
  TextCursor text(name);
  if ((text.Take("UTC") || text.Take("GMT") || text.Take("UT")) && text.done()) return 0;
  const int sign = text.TakeSign();
  const int64_t hours = text.TakeNumber(1, 2);
  const auto part = [&] { return text.done() ? 0 : text.TakeNumber(text.Take(":") ? 1 : 2, 2); };
  const int64_t minutes = part();
  const int64_t seconds = part();
  const int64_t total = hours * 3600 + minutes * 60 + seconds;
  if (sign == 0 || !text.done() || std::min({hours, minutes, seconds}) < 0 || minutes > 59 ||
      seconds > 59 || total > 18 * 3600)
    return std::nullopt;
  return sign * total * kMicrosPerSecond;
}

const std::chrono::time_zone* FindRules(std::string_view name) {
  // Java's three-letter names.
  static const std::map<std::string_view, std::string_view> kShortNames = {
      {"ACT", "Australia/Darwin"},
      {"AET", "Australia/Sydney"},
      {"AGT", "America/Argentina/Buenos_Aires"},
      {"ART", "Africa/Cairo"},
      {"AST", "America/Anchorage"},
      {"BET", "America/Sao_Paulo"},
      {"BST", "Asia/Dhaka"},
      {"CAT", "Africa/Harare"},
      {"CNT", "America/St_Johns"},
      {"CST", "America/Chicago"},
      {"CTT", "Asia/Shanghai"},
      {"EAT", "Africa/Addis_Ababa"},
      {"ECT", "Europe/Paris"},
      {"IET", "America/Indiana/Indianapolis"},
      {"IST", "Asia/Kolkata"},
      {"JST", "Asia/Tokyo"},
      {"MIT", "Pacific/Apia"},
      {"NET", "Asia/Yerevan"},
      {"NST", "Pacific/Auckland"},
      {"PLT", "Asia/Karachi"},
      {"PNT", "America/Phoenix"},
      {"PRT", "America/Puerto_Rico"},
      {"PST", "America/Los_Angeles"},
      {"SST", "Pacific/Guadalcanal"},
      {"VST", "Asia/Ho_Chi_Minh"},
      {"EST", "Etc/GMT+5"},
      {"MST", "Etc/GMT+7"},
      {"HST", "Etc/GMT+10"}};
  if (name.empty() || name[0] < 'A' || name[0] > 'Z') return nullptr;
  if (kShortNames.contains(name)) name = kShortNames.at(name);
  try {
    return std::chrono::locate_zone(name);
  } catch (const std::runtime_error&) {
    return nullptr;
  }
}

struct Registry {
  std::mutex mutex;
  std::deque<TimeZone> zones;
  std::map<std::string, const TimeZone*, std::less<>> by_name;
};

Registry& Zones() {
  // Never destroyed, as threads may outlive main().
  static Registry& registry = *new Registry();
  return registry;
}

}  // namespace

TimeZone::TimeZone(std::string name, int number, const std::chrono::time_zone* rules,
                   int64_t fixed_offset)
    : name_(std::move(name)), number_(number), rules_(rules), fixed_offset_(fixed_offset) {
  for (int64_t second = 0; rules != nullptr && second < kTableEnd;) {
    const std::chrono::sys_info period = rules->get_info(SecondOf(second * kMicrosPerSecond));
    starts_.push_back(second);
    offsets_.push_back(period.offset.count() * kMicrosPerSecond);
    second = period.end.time_since_epoch().count();
  }
}

const TimeZone* TimeZone::Find(std::string_view name) {
  thread_local const TimeZone* last = nullptr;
  if (last != nullptr && last->name_ == name) return last;
  Registry& registry = Zones();
  const std::scoped_lock lock(registry.mutex);
  if (const auto found = registry.by_name.find(name); found != registry.by_name.end())
    return last = found->second;
  const auto offset = ParseOffset(name);
  const std::chrono::time_zone* rules = offset ? nullptr : FindRules(name);
  if (!offset && rules == nullptr) return nullptr;
  const int number = static_cast<int>(registry.zones.size()) + 1;
  registry.zones.push_back(TimeZone(std::string(name), number, rules, offset.value_or(0)));
  return last = registry.by_name[std::string(name)] = &registry.zones.back();
}

const TimeZone& TimeZone::Named(std::string_view name) {
  if (const TimeZone* zone = Find(name)) return *zone;
  throw BadInput("{} is not a time zone", Excerpt(name))
      .Hint("Use a name such as Europe/Paris, or an offset such as +05:30.");
}

const TimeZone& TimeZone::Utc() {
  static const TimeZone& utc = Named("UTC");
  return utc;
}

const TimeZone& TimeZone::OfOffset(int64_t seconds) {
  return Named(OffsetText(seconds * kMicrosPerSecond));
}

const TimeZone& TimeZone::Numbered(int number) {
  Registry& registry = Zones();
  const std::scoped_lock lock(registry.mutex);
  return registry.zones.at(number - 1);
}

int64_t TimeZone::LookUp(int64_t instant) const {
  const int64_t second = FloorDivide(instant, kMicrosPerSecond);
  if (second < 0 || second >= kTableEnd)
    return rules_->get_info(SecondOf(instant)).offset.count() * kMicrosPerSecond;
  return offsets_[std::ranges::upper_bound(starts_, second) - starts_.begin() - 1];
}

int64_t TimeZone::ToInstant(int64_t local) const {
  if (rules_ == nullptr) return local - fixed_offset_;
  const int64_t before = LookUp(local - kMicrosPerDay);
  const int64_t then = LookUp(local - before);
  return then != before && LookUp(local - then) == then ? local - then : local - before;
}

std::string TimeZone::Abbreviation(int64_t instant) const {
  return rules_ == nullptr ? name_ : rules_->get_info(SecondOf(instant)).abbrev;
}

std::string OffsetText(int64_t micros, std::string_view separator) {
  const int64_t minutes = std::abs(micros) / kMicrosPerMinute;
  return fmt::format("{}{:02}{}{:02}", micros < 0 ? '-' : '+', minutes / 60, separator,
                     minutes % 60);
}

}  // namespace mastic
