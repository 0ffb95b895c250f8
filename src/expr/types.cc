#include "expr/types.h"

#include <fmt/format.h>

#include <array>

#include "base/clock.h"
#include "base/text.h"
#include "frame/type_names.h"

namespace mastic {
namespace {

/// The name of a type that has no children.
std::string SparkName(const Field& type) {
  if (type.kind == Kind::kTimestampNtz) return "timestamp_ntz";
  if (!IsInterval(type.kind)) return HiveTypeName(type);
  const std::string first = fmt::format("interval {}", UnitName(type.precision));
  return type.precision == type.scale ? first
                                      : fmt::format("{} to {}", first, UnitName(type.scale));
}

std::string AthenaName(const Field& type) {
  std::vector<std::string> parts;
  for (const Field& child : type.children) {
    const bool named = type.kind == Kind::kStruct;
    parts.push_back((named ? child.name + " " : "") + AthenaName(child));
  }
  switch (type.kind) {
    case Kind::kNull: return "unknown";
    case Kind::kInt: return "integer";
    case Kind::kFloat: return "real";
    case Kind::kString: return IsJson(type) ? "json" : "varchar";
    case Kind::kBinary: return "varbinary";
    case Kind::kTimestamp: return "timestamp with time zone";
    case Kind::kMonthInterval: return "interval year to month";
    case Kind::kDayInterval: return "interval day to second";
    case Kind::kArray:
    case Kind::kMap: return fmt::format("{}({})", KindName(type.kind), Join(parts));
    case Kind::kStruct: return fmt::format("row({})", Join(parts));
    default: return HiveTypeName(type);
  }
}

std::string TreeName(const Field& type) {
  if (type.kind == Kind::kInt) return "integer";
  const bool as_in_glue = IsInteger(type.kind) || IsNested(type.kind);
  return as_in_glue ? std::string(KindName(type.kind)) : SparkName(type);
}

void AppendTree(const Field& parent, const std::string& indent, int levels, std::string& out) {
  if (levels == 0) return;
  for (const Field& child : parent.children) {
    out += fmt::format("{}|-- {}: {}", indent, child.name, TreeName(child));
    const bool is_map = parent.kind == Kind::kMap;
    if (!is_map || &child != parent.children.data()) {
      const char* label = parent.kind == Kind::kArray ? "containsNull" : "nullable";
      out += fmt::format(" ({} = {})", is_map ? "valueContainsNull" : label, child.nullable);
    }
    out += '\n';
    AppendTree(child, indent + "|    ", levels - 1, out);
  }
}

}  // namespace

Field AllNullable(Field type) {
  type.nullable = true;
  for (Field& child : type.children) child = AllNullable(std::move(child));
  return type;
}

std::string_view UnitName(int unit) {
  static constexpr std::array kNames = {"year", "month", "day", "hour", "minute", "second"};
  return kNames.at(unit);
}

int64_t UnitSize(int unit) {
  static constexpr std::array<int64_t, 6> kSizes = {
      12, 1, kMicrosPerDay, 3600 * kMicrosPerSecond, 60 * kMicrosPerSecond, kMicrosPerSecond};
  return kSizes.at(unit);
}

std::string TypeName(const Field& type, Dialect dialect) {
  if (dialect == Dialect::kAthena) return AthenaName(type);
  if (!IsNested(type.kind)) return SparkName(type);
  std::vector<std::string> parts;
  parts.reserve(type.children.size());
  for (const Field& child : type.children)
    parts.push_back((IsList(type.kind) ? "" : child.name + ":") + TypeName(child));
  return fmt::format("{}<{}>", KindName(type.kind), Join(parts, ","));
}

std::string SqlTypeName(const Field& type) {
  if (!IsNested(type.kind)) return Upper(SparkName(type));
  std::vector<std::string> parts;
  for (const Field& child : type.children) {
    const bool plain = !child.name.empty() && !IsDigit(child.name[0]) &&
                       std::ranges::all_of(child.name, [](char c) {
                         return IsLetter(c) || IsDigit(c) || c == '_';
                       });
    const std::string name = plain ? child.name : InBackticks(child.name);
    parts.push_back((IsList(type.kind) ? "" : name + ": ") + SqlTypeName(child));
  }
  return fmt::format("{}<{}>", Upper(KindName(type.kind)), Join(parts));
}

std::string SparkSchemaTree(const Field& schema, int levels) {
  std::string tree = "root\n";
  AppendTree(schema, " ", levels > 0 ? levels : -1, tree);
  return tree;
}

}  // namespace mastic
