#include "frame/merge.h"

#include <algorithm>
#include <unordered_map>

#include "base/error.h"
#include "frame/cast.h"

namespace mastic {
namespace {

template <typename Node>
bool Merge(const Node& other, Field& type);

template <typename Node>
bool MergeFields(const Node& other, Field& type) {
  bool changed = false;
  // Filled only once the two orders part.
  std::unordered_map<std::string, size_t> places;
  size_t next = 0;
  for (const Node& child : other.children) {
    if (next >= type.children.size() || type.children[next].name != child.name) {
      for (size_t i = places.size(); i < type.children.size(); ++i)
        places[type.children[i].name] = i;
      next = places.try_emplace(child.name, type.children.size()).first->second;
    }
    if (next == type.children.size()) {
      if (next == kMaxFields) {
        throw BadInput("The records have more than {} different fields in one object", kMaxFields)
            .Hint("Use ApplyMapping to read only the fields that you need.");
      }
      type.children.push_back(MakeField(child.name, Kind::kNull));
      changed = true;
    }
    changed |= Merge(child, type.children[next++]);
  }
  return changed;
}

template <typename Node>
bool MergeAlternative(const Node& other, Field& choice) {
  const std::string name(KindName(other.kind));
  auto place = std::ranges::lower_bound(choice.children, name, {}, &Field::name);
  if (place == choice.children.end() || place->name != name) {
    place = choice.children.insert(place, MakeField(name, Kind::kNull));
  }
  return Merge(other, *place);
}

template <typename Node>
bool Merge(const Node& other, Field& type) {
  bool changed = false;
  if (other.kind == Kind::kNull) return false;
  if (other.kind == Kind::kChoice) {
    for (const Node& alternative : other.children) changed |= Merge(alternative, type);
    return changed;
  }
  if (type.kind == Kind::kNull) {
    type.kind = other.kind;
    changed = true;
  } else if (type.kind != other.kind) {
    if (type.kind != Kind::kChoice) {
      Field only = std::move(type);
      type = MakeField(std::exchange(only.name, KindName(only.kind)), Kind::kChoice);
      type.children.push_back(std::move(only));
    }
    return MergeAlternative(other, type);
  }
  if (type.kind == Kind::kDecimal) {
    const auto before = std::pair(type.precision, type.scale);
    WidenDecimal(other, type);
    changed |= before != std::pair(type.precision, type.scale);
  }
  return MergeFields(other, type) || changed;
}

}  // namespace

bool MergeType(const Field& other, Field& type) { return Merge(other, type); }
bool MergeType(const Column& other, Field& type) { return Merge(other, type); }

void WidenDecimal(const TypeHead& other, TypeHead& type) {
  const int whole_digits = std::max(type.precision - type.scale, other.precision - other.scale);
  type.scale = std::max(type.scale, other.scale);
  type.precision = std::min(kMaxDecimalDigits, whole_digits + type.scale);
}

Field WrittenType(Field type) {
  for (Field& child : type.children) child = WrittenType(std::move(child));
  if (type.kind != Kind::kChoice) return type;
  Kind widest = Kind::kNull;
  for (const Field& child : type.children) {
    if (IsInteger(child.kind)) widest = std::max(widest, child.kind);
  }
  std::erase_if(type.children, [widest](const Field& child) {
    return IsInteger(child.kind) && child.kind != widest;
  });
  return type.children.size() == 1 && widest != Kind::kNull ? MakeField(type.name, widest) : type;
}

void MergeTypes(std::vector<Column>& parts, const std::string& name) {
  Field type = MakeField(name, Kind::kNull);
  for (const Column& part : parts) MergeType(part, type);
  CastLosses none;
  for (Column& part : parts) part = Cast(std::move(part), type, none);
}

Column Overlay(std::vector<Column> columns) {
  if (columns.size() == 1) return std::move(columns.front());
  Bitmap present = columns.front().present;
  for (const Column& column : columns) present.SetWhereSet(column.present, column.length);
  MergeTypes(columns, std::string(columns.front().name));
  Column all = FirstValid(std::move(columns));
  all.present = std::move(present);
  return all;
}

}  // namespace mastic
