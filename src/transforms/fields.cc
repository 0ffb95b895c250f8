#include "transforms/fields.h"

#include <algorithm>
#include <unordered_set>

#include "base/error.h"
#include "base/text.h"
#include "frame/cast.h"
#include "frame/column_builder.h"
#include "frame/merge.h"
#include "frame/type_names.h"

namespace mastic {
namespace {

bool HasNoValue(const Column& column) {
  return column.valid.CountClear(column.length) == column.length;
}

/// Leaves the type that reading just these values would give.
void Narrow(Column& column) {
  if (column.kind == Kind::kChoice) std::erase_if(column.children, HasNoValue);
  if (column.kind == Kind::kStruct) {
    std::erase_if(column.children, [](const Column& field) {
      return field.present.CountClear(field.length) == field.length;
    });
  }
  for (Column& child : column.children) Narrow(child);
  if (column.kind != Kind::kChoice && !HasNoValue(column)) return;
  if (column.kind != Kind::kChoice) column.children.clear();
  Bitmap present = std::move(column.present);
  column = JoinAlternatives(column.name, std::move(column.children), column.length);
  column.present = std::move(present);
}

bool IsOnePerRecord(const Column& outer, const Column& inner) {
  return !IsList(outer.kind) &&
         (&outer == &inner || std::ranges::any_of(outer.children, [&](const Column& child) {
           return IsOnePerRecord(child, inner);
         }));
}

}  // namespace

FieldPath ParseNestedPath(std::string_view text) {
  FieldPath path;
  for (std::string& name : ParseFieldPath(text)) {
    size_t levels = 0;
    const bool is_quoted = text.find("`" + name + "`") != std::string_view::npos;
    for (; !is_quoted && name.ends_with(kElements); ++levels)
      name.resize(name.size() - kElements.size());
    path.push_back(std::move(name));
    path.insert(path.end(), levels, std::string(kElements));
  }
  return path;
}

std::vector<FieldPath> ParseNestedPaths(const std::vector<std::string>& texts) {
  std::vector<FieldPath> paths(texts.size());
  std::ranges::transform(texts, paths.begin(), ParseNestedPath);
  return paths;
}

void ForEachField(Column& parent, std::span<const std::string> path,
                  const std::function<void(Column&, size_t)>& visit) {
  const auto enter = [&](size_t place, size_t steps) {
    if (steps == path.size()) return visit(parent, place);
    ForEachField(parent.children[place], path.subspan(steps), visit);
  };
  if (parent.kind == Kind::kArray) return enter(0, path.front() == kElements ? 1 : 0);
  if (parent.kind == Kind::kChoice) {
    for (size_t place = 0; place < parent.children.size(); ++place) enter(place, 0);
  }
  if (parent.kind != Kind::kStruct) return;
  std::string name;
  for (size_t steps = 1; steps <= path.size(); ++steps, name += '.') {
    name += path[steps - 1];
    if (const Column* field = FindChild(parent, name)) enter(field - parent.children.data(), steps);
  }
}

void RequireOnePerRecord(const Column& records, const Column& parent, std::string_view transform,
                         std::string_view path) {
  if (!IsOnePerRecord(records, parent))
    throw Unsupported("{} cannot use {}, which is inside an array", transform, path)
        .Hint("Relationalize first.");
}

Projection WholeFields(const Projection& later, const std::vector<FieldPath>& paths) {
  if (later.whole) return {};
  Projection needs = Projection::Nothing();
  for (const auto& [name, part] : later.fields) needs.fields[name] = {};
  for (const FieldPath& path : paths) {
    std::string name;
    for (const std::string& step : path)
      needs.fields[name += (name.empty() ? "" : ".") + Lower(step)] = {};
  }
  return needs;
}

void RemarkOnCase(const Column& records, const std::vector<FieldPath>& paths, Tally& tally) {
  for (const Column& field : records.children) {
    const auto first_name = [](const FieldPath& path) { return std::string_view(path.front()); };
    if (std::ranges::count(paths, field.name, first_name) > 0) continue;
    for (const FieldPath& path : paths) {
      if (!EqualsIgnoringCase(path.front(), field.name)) continue;
      tally.Add(fmt::format("The name {} did not match the field {}, whose case differs",
                            path.front(), field.name),
                field.length - field.present.CountClear(field.length));
    }
  }
}

void KeepRows(Batch& batch, const std::vector<char>& kept) {
  const int64_t before = batch.rows();
  batch.Filter([&](int32_t row) { return kept[row] != 0; });
  if (batch.types_follow_values && batch.rows() < before && batch.rows() > 0) Narrow(batch.records);
}

void RequireDistinctNames(const Column& parent, std::string_view maker) {
  std::unordered_set<std::string_view> names;
  for (const Column& field : parent.children) {
    if (!names.insert(field.name).second)
      throw BadInput("{} would give two fields the name {}", maker, field.name)
          .Hint("Rename or drop one of them first.");
  }
}

}  // namespace mastic
