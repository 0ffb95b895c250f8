#pragma once

#include <map>
#include <memory>
#include <string>

#include "base/text.h"
#include "base/utf8.h"
#include "expr/syntax.h"
#include "frame/time/time_zone.h"

namespace mastic {

/// What the meaning of an expression depends on, apart from its columns.
struct SqlSettings {
  Dialect dialect = Dialect::kSpark;
  const TimeZone* zone = &TimeZone::Utc();
  /// spark.sql.legacy.timeParserPolicy is LEGACY.
  bool legacy_time_parser = false;
  /// spark.sql.mapKeyDedupPolicy is LAST_WIN.
  bool last_map_key_wins = false;
  bool case_sensitive = false;
  std::string database = "default";
  /// The user's, by lower-case name.
  std::map<std::string, std::shared_ptr<const Callback>> functions;

  bool SameName(std::string_view left, std::string_view right) const {
    if (case_sensitive || left == right) return left == right;
    return IsAscii(left) ? EqualsIgnoringCase(left, right)
                         : UnicodeLower(left) == UnicodeLower(right);
  }

  /// The zone that a value of a type with instants is seen in.
  const TimeZone& ZoneOf(const TypeHead& type) const {
    return type.kind == Kind::kTimestamp && type.precision != 0 ? TimeZone::Numbered(type.precision)
                                                                : *zone;
  }
};

using SettingsPtr = std::shared_ptr<const SqlSettings>;

}  // namespace mastic
