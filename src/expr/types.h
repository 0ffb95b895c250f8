#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "frame/column.h"

namespace mastic {

enum class Dialect { kSpark, kAthena };

// The types of queries are Fields. Three kinds use `precision` and `scale` in a way of their own:
// an interval for its first and last unit; a timestamp for the zone that Athena shows it in (see
// TimeZone::number); and a string, to mark Athena's json.

inline Field Scalar(Kind kind) { return MakeField("", kind); }
inline Field DecimalType(int precision, int scale) {
  return {{"", Kind::kDecimal, precision, scale}, {}};
}
inline Field JsonType() { return {{"", Kind::kString, 0, 1}, {}}; }
inline bool IsJson(const TypeHead& type) { return type.kind == Kind::kString && type.scale == 1; }

inline Field Named(std::string name, Field type) {
  type.name = std::move(name);
  return type;
}
inline Field WithNullable(Field type, bool nullable) {
  type.nullable = nullable;
  return type;
}
inline Field ArrayOf(Field element) {
  return MakeField("", Kind::kArray, {Named("element", std::move(element))});
}
inline Field MapOf(Field key, Field value) {
  return MakeField(
      "", Kind::kMap,
      {WithNullable(Named("key", std::move(key)), false), Named("value", std::move(value))});
}

/// Whether they are alike but for their own names.
inline bool SameType(const Field& left, const Field& right) {
  return left.kind == right.kind && left.precision == right.precision &&
         left.scale == right.scale && left.children == right.children;
}

/// Whether the type, or a type inside it, is of a kind that `matches`.
template <typename Matches>
bool HoldsKind(const Field& type, Matches matches) {
  return matches(type.kind) || std::ranges::any_of(type.children, [&](const Field& child) {
           return HoldsKind(child, matches);
         });
}
inline bool Holds(const Field& type, Kind kind) {
  return HoldsKind(type, [kind](Kind other) { return other == kind; });
}

/// The type with every field and element nullable, as those of files are.
Field AllNullable(Field type);

enum IntervalUnit { kYears, kMonths, kDays, kHours, kMinutes, kSeconds };

inline Field IntervalType(int first, int last) {
  return {{"", first <= kMonths ? Kind::kMonthInterval : Kind::kDayInterval, first, last}, {}};
}
/// "year".
std::string_view UnitName(int unit);
/// How many months or microseconds a unit has.
int64_t UnitSize(int unit);

/// As Spark's dtypes and Athena's typeof give it: "array<bigint>", "array(bigint)".
std::string TypeName(const Field& type, Dialect dialect = Dialect::kSpark);

/// As Spark spells it in SQL: "ARRAY<BIGINT>".
std::string SqlTypeName(const Field& type);

/// The text of DataFrame.printSchema(), down to `levels` if that is positive.
std::string SparkSchemaTree(const Field& schema, int levels);

/// A column of one value.
template <typename T>
Column OneValue(const Field& type, const T& value) {
  Column column = MakeColumn(type);
  column.nullable = false;
  if constexpr (std::is_convertible_v<T, std::string_view>) {
    column.PushBytes(value);
  } else {
    column.Push(value);
  }
  return column;
}

}  // namespace mastic
