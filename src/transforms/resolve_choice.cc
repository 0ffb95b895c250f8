#include <algorithm>

#include "base/error.h"
#include "base/packing.h"
#include "base/text.h"
#include "frame/type_names.h"
#include "transforms/conversion.h"
#include "transforms/fields.h"
#include "transforms/transform.h"

namespace mastic {
namespace {

struct Resolution {
  enum Action { kCast, kProject, kMakeColumns, kMakeStruct };

  std::string label;
  FieldPath path;
  Action action = kCast;
  Field type;
};

Resolution Parse(const std::string& path, const std::string& text) try {
  Resolution resolution{path, ParseNestedPath(path)};
  const size_t colon = text.find(':');
  const std::string action = Lower(Trim(text.substr(0, colon)));
  if (colon != std::string::npos && IsAmong(action, "cast project")) {
    resolution.action = action == "cast" ? Resolution::kCast : Resolution::kProject;
    resolution.type = ParseType(text.substr(colon + 1));
  } else if (colon == std::string::npos && IsAmong(action, "make_cols make_struct")) {
    resolution.action = action == "make_cols" ? Resolution::kMakeColumns : Resolution::kMakeStruct;
  } else {
    throw BadInput("{} is not an action", Excerpt(text))
        .Hint("The actions are cast:TYPE, project:TYPE, make_cols and make_struct.");
  }
  return resolution;
} catch (const Error& error) {
  throw error.At(fmt::format("ResolveChoice, field {}", path));
}

/// Gives rows of `losses`, which are those of `inner`, as rows of `outer`. False if it is not
/// inside.
bool LiftRows(const Column& outer, const Column* inner, CastLosses& losses) {
  if (&outer == inner) return true;
  if (std::ranges::none_of(outer.children,
                           [&](const Column& child) { return LiftRows(child, inner, losses); }))
    return false;
  if (!IsList(outer.kind)) return true;
  for (auto& [element, text] : std::exchange(losses.overflows, {}))
    losses.overflows.try_emplace(outer.RowOfElement(element), std::move(text));
  return true;
}

/// The values of one kind. A bare "struct" or "array" keeps what is inside them.
Column Project(Column column, const Field& type, Tally& tally, const std::string& label) {
  const int64_t nulls = column.valid.CountClear(column.length);
  Column* chosen = column.kind == Kind::kChoice ? FindChild(column, KindName(type.kind)) : &column;
  const bool is_bare = IsNested(type.kind) && type.children.empty();
  Column kept = chosen != nullptr && chosen->kind == type.kind
                    ? std::move(*chosen)
                    : MakeColumn(is_bare ? MakeField("", Kind::kNull) : type, column.length);
  tally.Add(fmt::format("ResolveChoice: values of {} that are not {} were left out", label,
                        KindName(type.kind)),
            kept.valid.CountClear(kept.length) - nulls);
  return kept;
}

class ResolveChoice : public Transform {
 public:
  explicit ResolveChoice(const ChoiceSpecs& specs) {
    for (const auto& [path, action] : specs)
      paths_.push_back(resolutions_.emplace_back(Parse(path, action)).path);
  }

  Projection Needs(const Projection& later) const override { return WholeFields(later, paths_); }

  void Apply(Batch& batch, TaskLog& log) const override {
    RemarkOnCase(batch.records, paths_, log.tally);
    const Column input = log.keep_bad_record ? batch.records : Column();
    BadRows bad_rows;
    for (const Resolution& resolution : resolutions_) {
      ForEachField(batch.records, resolution.path, [&](Column& parent, size_t place) {
        if (resolution.action >= Resolution::kMakeColumns) return Spread(resolution, parent, place);
        Column& field = parent.children[place];
        CastLosses losses;
        Convert(resolution, field, losses, log.tally);
        if (!losses.overflows.empty()) LiftRows(batch.records, &field, losses);
        ReportLosses(losses, "ResolveChoice", resolution.label, resolution.type, log.tally,
                     bad_rows);
      });
    }
    // The types are now those that were asked for, whichever rows are dropped.
    batch.types_follow_values = false;
    RejectRows(bad_rows, input, batch, log);
  }

 private:
  static void Convert(const Resolution& resolution, Column& field, CastLosses& losses,
                      Tally& tally) {
    Field type = resolution.type;
    type.name = field.name;
    if (resolution.action == Resolution::kCast && !(IsNested(type.kind) && type.children.empty())) {
      field = Cast(std::move(field), type, losses);
      return;
    }
    Bitmap present = field.present;
    field = Project(std::move(field), type, tally, resolution.label);
    field.name = type.name;
    field.present = std::move(present);
  }

  static void Spread(const Resolution& resolution, Column& parent, size_t place) {
    Column& field = parent.children[place];
    if (field.kind != Kind::kChoice) return;
    for (Column& alternative : field.children) alternative.present = field.valid;
    // An array's element has no name to make columns of.
    if (resolution.action == Resolution::kMakeStruct || parent.kind != Kind::kStruct) {
      field.kind = Kind::kStruct;
      return;
    }
    std::vector<Column> columns = std::move(field.children);
    for (Column& column : columns) {
      column.name = field.name + "_" + column.name;
      column.present = field.present;
    }
    parent.children.insert(parent.children.erase(parent.children.begin() + place),
                           std::make_move_iterator(columns.begin()),
                           std::make_move_iterator(columns.end()));
    RequireDistinctNames(parent, "make_cols");
  }

  std::vector<Resolution> resolutions_;
  std::vector<FieldPath> paths_;
};

/// `wanted` is the type that a table has at this place, if it has one.
void FindChoices(const Field& type, const std::string& path, const Field* wanted,
                 const std::string& action, ChoiceSpecs& specs) {
  for (const Field& child : type.children) {
    if (type.kind == Kind::kMap) break;
    const int place = wanted == nullptr ? -1 : FindIgnoringCase(*wanted, child.name);
    const Field* inner = place >= 0 ? &wanted->children[place] : nullptr;
    if (type.kind == Kind::kChoice) {
      FindChoices(child, path, nullptr, action, specs);
    } else if (type.kind == Kind::kArray) {
      FindChoices(child, path + std::string(kElements), inner, action, specs);
    } else {
      FindChoices(child, fmt::format("{}{}`{}`", path, path.empty() ? "" : ".", child.name), inner,
                  action, specs);
    }
  }
  if (type.kind != Kind::kChoice || (action.empty() && wanted == nullptr)) return;
  specs.emplace_back(path, action.empty() ? "cast:" + HiveTypeName(*wanted) : action);
}

}  // namespace

TransformPtr MakeResolveChoice(const ChoiceSpecs& specs) {
  return WithRecipe(std::make_shared<ResolveChoice>(specs), "ResolveChoice", specs);
}

bool NeedsWholeSchema(const ChoiceSpecs& specs) {
  return std::ranges::any_of(specs, [](const auto& spec) {
    return Parse(spec.first, spec.second).action >= Resolution::kMakeColumns;
  });
}

ChoiceSpecs SpecsForAllChoices(const Field& schema, const std::string& action) {
  Parse("*", action);
  ChoiceSpecs specs;
  FindChoices(schema, "", nullptr, action, specs);
  return specs;
}

ChoiceSpecs SpecsToMatch(const Field& schema, const Field& columns) {
  ChoiceSpecs specs;
  FindChoices(schema, "", &columns, "", specs);
  return specs;
}

}  // namespace mastic
