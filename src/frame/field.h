#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace mastic {

using Int128 = __int128;

enum class Kind : uint8_t {
  kNull,
  kBoolean,
  kByte,
  kShort,
  kInt,
  kLong,
  kFloat,
  kDouble,
  kDecimal,
  kDate,
  kTimestamp,
  kTimestampNtz,
  /// Months, and microseconds. They exist only inside queries.
  kMonthInterval,
  kDayInterval,
  kString,
  kBinary,
  kArray,
  kMap,
  kStruct,
  kChoice,
};

inline constexpr int kMaxDecimalDigits = 38;
/// How deeply values and types may nest.
inline constexpr int kMaxNesting = 100;

/// What a Field and a Column have in common: a name and one level of a type.
struct TypeHead {
  std::string name;
  Kind kind = Kind::kNull;
  /// A decimal's digits. Inside queries they also refine intervals, zones and JSON; see
  /// expr/types.h.
  int precision = 0;
  int scale = 0;
  /// What a DataFrame's schema shows. Nothing relies on it, so it does not tell types apart.
  bool nullable = true;

  bool operator==(const TypeHead& other) const {
    return name == other.name && kind == other.kind && precision == other.precision &&
           scale == other.scale;
  }
};

/// A named type; a schema is a Field of kind struct. The children are an array's "element", a
/// map's "key" and "value", a struct's fields, or a choice's alternatives. Alternatives are named
/// after their kinds, sorted by name, and are neither null nor choices.
struct Field : TypeHead {
  std::vector<Field> children;
  bool operator==(const Field&) const = default;
  void serialize(auto& archive) { archive(name, kind, precision, scale, nullable, children); }
};

inline Field MakeField(std::string name, Kind kind, std::vector<Field> children = {}) {
  return {{std::move(name), kind}, std::move(children)};
}
inline Field MakeSchema(std::vector<Field> fields = {}) {
  return MakeField("", Kind::kStruct, std::move(fields));
}

inline bool IsInteger(Kind kind) { return kind >= Kind::kByte && kind <= Kind::kLong; }
inline bool IsFloating(Kind kind) { return kind == Kind::kFloat || kind == Kind::kDouble; }
inline bool IsNumber(Kind kind) { return kind >= Kind::kByte && kind <= Kind::kDecimal; }
inline bool IsTimestamp(Kind kind) {
  return kind == Kind::kTimestamp || kind == Kind::kTimestampNtz;
}
inline bool IsInterval(Kind kind) {
  return kind == Kind::kMonthInterval || kind == Kind::kDayInterval;
}
inline bool IsBytes(Kind kind) { return kind == Kind::kString || kind == Kind::kBinary; }
inline bool IsList(Kind kind) { return kind == Kind::kArray || kind == Kind::kMap; }
inline bool IsNested(Kind kind) { return kind >= Kind::kArray; }

/// The bytes of one value, or 0 for kinds that have no fixed width.
constexpr size_t ValueWidth(Kind kind) {
  switch (kind) {
    case Kind::kBoolean:
    case Kind::kByte: return 1;
    case Kind::kShort: return 2;
    case Kind::kInt:
    case Kind::kFloat:
    case Kind::kMonthInterval:
    case Kind::kDate: return 4;
    case Kind::kLong:
    case Kind::kDouble:
    case Kind::kTimestamp:
    case Kind::kDayInterval:
    case Kind::kTimestampNtz: return 8;
    case Kind::kDecimal: return 16;
    default: return 0;
  }
}

/// Glue's name for the kind: "long", "struct".
std::string_view KindName(Kind kind);

/// The child of a Field or Column with exactly this name, or null.
template <typename Node>
auto* FindChild(Node& parent, std::string_view name) {
  for (auto& child : parent.children) {
    if (child.name == name) return &child;
  }
  return static_cast<decltype(parent.children.data())>(nullptr);
}

/// The index of the field called `name`, or else of the first that differs only by case, or -1.
int FindIgnoringCase(const Field& parent, std::string_view name);
std::vector<std::string> ChildNames(const Field& parent);

}  // namespace mastic
