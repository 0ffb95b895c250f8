// Transforms that choose and rename fields.

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/packing.h"
#include "base/text.h"
#include "transforms/fields.h"
#include "transforms/transform.h"

namespace mastic {
namespace {

class SelectFields : public Transform {
 public:
  explicit SelectFields(std::vector<FieldPath> paths) : paths_(std::move(paths)) {}

  Projection Needs(const Projection& /*later*/) const override {
    return WholeFields(Projection::Nothing(), paths_);
  }

  void Apply(Batch& batch, TaskLog& log) const override {
    RemarkOnCase(batch.records, paths_, log.tally);
    std::set<const Column*> chosen;
    // A struct on the way stays even where no record of this batch has the field inside it.
    std::set<const Column*> on_the_way;
    for (const FieldPath& path : paths_) {
      for (size_t steps = 1; steps <= path.size(); ++steps) {
        ForEachField(batch.records, {path.data(), steps}, [&](Column& parent, size_t place) {
          (steps == path.size() ? chosen : on_the_way).insert(&parent.children[place]);
        });
      }
    }
    Prune(batch.records, chosen, on_the_way);
  }

 private:
  static void Prune(Column& parent, const std::set<const Column*>& chosen,
                    const std::set<const Column*>& on_the_way) {
    std::vector<Column> kept;
    for (Column& child : parent.children) {
      if (!chosen.contains(&child)) {
        if (parent.kind == Kind::kStruct && !on_the_way.contains(&child)) continue;
        Prune(child, chosen, on_the_way);
      }
      kept.push_back(std::move(child));
    }
    parent.children = std::move(kept);
  }

  std::vector<FieldPath> paths_;
};

class DropFields : public Transform {
 public:
  explicit DropFields(std::vector<FieldPath> paths) : paths_(std::move(paths)) {}

  Projection Needs(const Projection& later) const override { return WholeFields(later); }

  void Apply(Batch& batch, TaskLog& log) const override {
    RemarkOnCase(batch.records, paths_, log.tally);
    for (const FieldPath& path : paths_) {
      ForEachField(batch.records, path, [](Column& parent, size_t place) {
        if (parent.kind == Kind::kStruct) parent.children.erase(parent.children.begin() + place);
      });
    }
  }

 private:
  std::vector<FieldPath> paths_;
};

class RenameField : public Transform {
 public:
  RenameField(FieldPath from, FieldPath to) : from_(std::move(from)), to_(std::move(to)) {
    const auto [own, other] = std::ranges::mismatch(from_, to_);
    shared_ = std::min<size_t>(own - from_.begin(), std::min(from_.size(), to_.size()) - 1);
  }

  Projection Needs(const Projection& later) const override {
    return WholeFields(later, {from_, to_});
  }

  void Apply(Batch& batch, TaskLog& log) const override {
    RemarkOnCase(batch.records, {from_}, log.tally);
    if (shared_ > 0) {
      ForEachField(batch.records, {from_.data(), shared_},
                   [&](Column& parent, size_t place) { MoveWithin(parent.children[place]); });
    }
    // The whole path may also be one name that holds dots.
    if (Column* flat = FindChild(batch.records, Join(from_, ".")); flat && from_.size() > 1) {
      flat->name = Join(to_, ".");
      RequireDistinctNames(batch.records, "RenameField");
    } else if (shared_ == 0) {
      MoveWithin(batch.records);
    }
  }

 private:
  /// `common` is the innermost column that holds both the old and the new field.
  void MoveWithin(Column& common) const {
    if (common.kind != Kind::kStruct) {
      if (common.kind == Kind::kMap) return;
      for (Column& child : common.children) MoveWithin(child);
      return;
    }
    Column* parent = &common;
    for (size_t step = shared_; parent != nullptr && step + 1 < from_.size(); ++step)
      parent = Inner(*parent, from_[step]);
    Column* field = parent != nullptr ? FindChild(*parent, from_.back()) : nullptr;
    if (field == nullptr) return;
    field->name = to_.back();
    if (parent == &common && to_.size() == shared_ + 1)
      return RequireDistinctNames(common, "RenameField");
    Column moved = std::move(*field);
    parent->children.erase(parent->children.begin() + (field - parent->children.data()));
    Place(std::move(moved), common, shared_);
  }

  /// The struct called `name`, or null.
  Column* Inner(Column& parent, const std::string& name) const {
    Column* inner = FindChild(parent, name);
    if (inner != nullptr && inner->kind == Kind::kChoice) inner = FindChild(*inner, "struct");
    if (inner != nullptr && inner->kind == Kind::kArray)
      throw BadInput("RenameField cannot move {} out of the array {}", Join(from_, "."), name);
    return inner != nullptr && inner->kind == Kind::kStruct ? inner : nullptr;
  }

  void Place(Column moved, Column& parent, size_t step) const {
    if (step + 1 == to_.size()) {
      parent.children.push_back(std::move(moved));
      return RequireDistinctNames(parent, "RenameField");
    }
    Column* inner = FindChild(parent, to_[step]);
    if (inner == nullptr) {
      inner = &parent.children.emplace_back(
          MakeColumn(MakeField(to_[step], Kind::kNull), parent.length));
      inner->present.ClearRange(0, parent.length);
    }
    if (inner->kind == Kind::kNull) inner->kind = Kind::kStruct;
    if (inner->kind != Kind::kStruct)
      throw BadInput("RenameField cannot move {} into {}, which is not a struct", Join(from_, "."),
                     inner->name);
    // The struct comes to be wherever there is a field to put in it.
    Bitmap held = moved.present;
    held.ClearWhereClear(parent.valid);
    inner->valid.SetWhereSet(held, parent.length);
    inner->present.SetWhereSet(held, parent.length);
    Place(std::move(moved), *inner, step + 1);
  }

  FieldPath from_;
  FieldPath to_;
  /// How many steps lead to both.
  size_t shared_;
};

void FindNullFields(const Field& type, const std::string& path, std::vector<std::string>& found) {
  if (type.kind == Kind::kArray) return FindNullFields(type.children[0], path, found);
  if (type.kind != Kind::kStruct) return;
  for (const Field& field : type.children) {
    const bool is_plain = field.name.find_first_of(".[") == std::string::npos;
    const std::string inner = path + (is_plain ? field.name : "`" + field.name + "`");
    if (field.kind == Kind::kNull) found.push_back(inner);
    FindNullFields(field, inner + ".", found);
  }
}

}  // namespace

TransformPtr MakeSelectFields(const std::vector<std::string>& paths) {
  return WithRecipe(std::make_shared<SelectFields>(ParseNestedPaths(paths)), "SelectFields", paths);
}

TransformPtr MakeDropFields(const std::vector<std::string>& paths) {
  return WithRecipe(std::make_shared<DropFields>(ParseNestedPaths(paths)), "DropFields", paths);
}

TransformPtr MakeRenameField(const std::string& old_path, const std::string& new_path) {
  const auto parse = [](const std::string& text) {
    FieldPath path = ParseNestedPath(text);
    std::erase(path, kElements);
    return path;
  };
  return WithRecipe(std::make_shared<RenameField>(parse(old_path), parse(new_path)), "RenameField",
                    old_path, new_path);
}

std::vector<std::string> NullFields(const Field& schema) {
  std::vector<std::string> found;
  FindNullFields(schema, "", found);
  return found;
}

}  // namespace mastic
