#include "transforms/shared_names.h"

#include <algorithm>

#include "base/packing.h"
#include "transforms/fields.h"

namespace mastic {
namespace {

class SharedNamesStep : public Transform {
 public:
  explicit SharedNamesStep(std::vector<SharedName> names) : names_(std::move(names)) {}

  Projection Needs(const Projection& later) const override {
    std::vector<FieldPath> paths;
    for (const SharedName& shared : names_)
      paths.insert(paths.end(), {{shared.name}, {shared.other_name}, {shared.flag()}});
    return WholeFields(later, paths);
  }

 protected:
  std::vector<SharedName> names_;
};

class PresenceFlags : public SharedNamesStep {
 public:
  using SharedNamesStep::SharedNamesStep;

  void Apply(Batch& batch, TaskLog& /*log*/) const override {
    for (const SharedName& shared : names_) {
      const Column* field = FindChild(batch.records, shared.name);
      Column flags = MakeColumn(MakeField(shared.flag(), Kind::kBoolean));
      for (int64_t row = 0; row < batch.rows(); ++row)
        flags.Push(static_cast<uint8_t>(field != nullptr && field->present.Get(row)));
      batch.records.children.push_back(std::move(flags));
    }
  }
};

class NameSharing : public SharedNamesStep {
 public:
  using SharedNamesStep::SharedNamesStep;

  bool follows_values() const override { return true; }

  void Apply(Batch& batch, TaskLog& /*log*/) const override {
    for (const SharedName& shared : names_) {
      const Column& flags = *FindChild(batch.records, shared.flag());
      Column& plain = *FindChild(batch.records, shared.name);
      Column& other = *FindChild(batch.records, shared.other_name);
      std::vector<int32_t> moved(batch.rows(), -1);
      std::vector<int32_t> kept(batch.rows(), -1);
      for (int32_t row = 0; row < batch.rows(); ++row)
        (flags.Integer(row) != 0 ? kept : moved)[row] = row;
      const bool keeps_any = std::ranges::count(kept, -1) < batch.rows();
      std::vector<Column> values;
      values.push_back(std::move(plain));
      values.push_back(TakeOrNull(other, moved));
      plain = Overlay(std::move(values));
      other = TakeOrNull(other, kept);
      for (int32_t row = 0; row < batch.rows(); ++row) {
        if (kept[row] < 0) other.present.Clear(row);
      }
      std::erase_if(batch.records.children, [&](const Column& field) {
        return field.name == shared.flag() || (field.name == shared.other_name && !keeps_any);
      });
    }
  }
};

}  // namespace

TransformPtr MakePresenceFlags(const std::vector<SharedName>& names) {
  return WithRecipe(std::make_shared<PresenceFlags>(names), "PresenceFlags", names);
}

TransformPtr MakeNameSharing(const std::vector<SharedName>& names) {
  return WithRecipe(std::make_shared<NameSharing>(names), "NameSharing", names);
}

}  // namespace mastic
