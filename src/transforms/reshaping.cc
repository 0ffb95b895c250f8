// Transforms that change how fields nest, given the schema of the whole frame.

#include "transforms/reshaping.h"

#include <algorithm>

#include "base/packing.h"
#include "base/text.h"
#include "frame/type_names.h"
#include "transforms/conversion.h"
#include "transforms/fields.h"
#include "transforms/transform.h"

namespace mastic {
namespace {

class Conform : public Transform {
 public:
  explicit Conform(Field schema) : schema_(std::move(schema)) {}

  Projection Needs(const Projection& later) const override { return WholeFields(later); }
  bool fixes_schema() const override { return true; }

  void Apply(Batch& batch, TaskLog& log) const override {
    const Column input = log.keep_bad_record ? batch.records : Column();
    CastLosses losses;
    batch.records = Cast(std::move(batch.records), schema_, losses);
    batch.types_follow_values = false;
    log.tally.Add("Values that are not of the declared schema's type became null",
                  losses.unconvertible, Excerpt(losses.sample));
    BadRows bad_rows;
    for (const auto& [row, text] : losses.overflows)
      bad_rows[row] = "The value " + text + " is too large for its type in the declared schema";
    RejectRows(bad_rows, input, batch, log);
  }

 private:
  Field schema_;
};

class Reshape : public Transform {
 public:
  explicit Reshape(std::function<Column(Column)> reshape) : reshape_(std::move(reshape)) {}

  Projection Needs(const Projection& /*later*/) const override { return {}; }
  void Apply(Batch& batch, TaskLog& /*log*/) const override {
    batch.records = reshape_(std::move(batch.records));
  }

 private:
  std::function<Column(Column)> reshape_;
};

void AddLeaves(Column column, const std::string& name, Flattening what, Column& to) {
  if (column.kind == Kind::kStruct ||
      (column.kind == Kind::kChoice && what == Flattening::kStructsAndChoices)) {
    for (Column& child : column.children) {
      child.present.ClearWhereClear(column.valid);
      const std::string inner = name.empty() ? child.name : name + "." + child.name;
      AddLeaves(std::move(child), inner, what, to);
    }
    return;
  }
  column.name = name;
  to.children.push_back(std::move(column));
}

Column Unnested(Column records, const std::string& prefix) {
  Column flat = Flattened(std::move(records), prefix, Flattening::kStructs);
  for (Column& field : flat.children) {
    if (field.kind == Kind::kArray && field.children[0].kind == Kind::kStruct)
      field.children[0] = Unnested(std::move(field.children[0]), field.name + ".val");
  }
  return flat;
}

bool IsDynamoValue(const Column& column) {
  return column.kind == Kind::kStruct && !column.children.empty() &&
         std::ranges::all_of(column.children, [](const Column& wrapper) {
           return IsAmong(wrapper.name, "S N B BOOL NULL M L SS NS BS");
         });
}

/// {"S": "a"} becomes "a". Unless `deeply`, what is inside M and L stays wrapped.
void UnwrapDynamoValue(Column& column, bool deeply) {
  if (!IsDynamoValue(column)) return;
  std::vector<Column> values = std::move(column.children);
  for (Column& value : values) {
    if (value.name == "NULL") value = MakeColumn(MakeField("", Kind::kNull), value.length);
    if (!deeply || !IsAmong(value.name, "M L")) continue;
    for (Column& inner : value.children) UnwrapDynamoValue(inner, deeply);
  }
  Column value = Overlay(std::move(values));
  value.name = column.name;
  value.present = std::move(column.present);
  column = std::move(value);
}

Column WithoutDynamoWrappers(Column records, bool deeply) {
  if (Column* item = FindChild(records, "Item"); item != nullptr && item->kind == Kind::kStruct)
    records.children = std::exchange(item->children, {});
  for (Column& field : records.children) UnwrapDynamoValue(field, deeply);
  return records;
}

}  // namespace

Column Flattened(Column column, const std::string& prefix, Flattening what) {
  Column flat = MakeColumn(MakeField(column.name, Kind::kStruct));
  flat.length = column.length;
  flat.valid = column.valid;
  AddLeaves(std::move(column), prefix, what, flat);
  RequireDistinctNames(flat, "Flattening");
  return flat;
}

TransformPtr MakeConform(const Field& schema) {
  return WithRecipe(std::make_shared<Conform>(schema), "Conform", schema);
}

TransformPtr MakeUnnest() {
  return WithRecipe(
      std::make_shared<Reshape>([](Column records) { return Unnested(std::move(records), ""); }),
      "Unnest");
}

TransformPtr MakeDynamoUnwrap(bool deeply) {
  return WithRecipe(std::make_shared<Reshape>([deeply](Column records) {
                      return WithoutDynamoWrappers(std::move(records), deeply);
                    }),
                    "DynamoUnwrap", deeply);
}

}  // namespace mastic
