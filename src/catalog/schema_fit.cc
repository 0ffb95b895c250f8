#include "catalog/schema_fit.h"

#include <algorithm>
#include <optional>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "formats/reader.h"
#include "frame/merge.h"
#include "frame/type_names.h"

namespace mastic {
namespace {

bool AllNumbers(const Field& choice) {
  return std::ranges::all_of(choice.children, IsNumber, &Field::kind);
}

/// Text files hold a choice's values as they are, so its column must be able to read them all.
Field TypeInText(Field type, const std::string& classification) {
  if (type.kind == Kind::kChoice)
    return MakeField(type.name, AllNumbers(type) ? Kind::kDouble : Kind::kString);
  if (classification == "csv" && IsNested(type.kind)) return MakeField(type.name, Kind::kString);
  for (Field& child : type.children) child = TypeInText(std::move(child), classification);
  return type;
}

/// `type` without the parts whose type is not known yet, or nothing if that is all of it.
std::optional<Field> TypedPart(Field type) {
  if (type.kind == Kind::kNull) return std::nullopt;
  std::vector<Field> children;
  for (Field& child : type.children) {
    if (auto part = TypedPart(std::move(child))) children.push_back(std::move(*part));
  }
  if (IsNested(type.kind) &&
      children.size() < (IsList(type.kind) ? std::max<size_t>(1, type.children.size()) : 1))
    return std::nullopt;
  type.children = std::move(children);
  return type;
}

class Widener {
 public:
  Widener(bool typed_files, bool may_widen) : typed_files_(typed_files), may_widen_(may_widen) {}

  /// The narrowest type that holds both, under the frame's names; nothing if there is none.
  std::optional<Field> Widen(Field table, const Field& frame) const {
    table.name = frame.name;
    if (frame.kind == Kind::kNull) return table;
    if (IsNested(table.kind) && table.children.empty() && table.kind == frame.kind) return frame;
    if (frame.kind == Kind::kChoice && table.kind != Kind::kStruct) {
      std::optional<Field> type = std::move(table);
      for (Field alternative : frame.children) {
        alternative.name = frame.name;
        if (type) type = Widen(std::move(*type), alternative);
      }
      return type;
    }
    if (IsNested(frame.kind)) return WidenChildren(std::move(table), frame);
    if (IsNumber(table.kind) && IsNumber(frame.kind)) return WidenNumber(std::move(table), frame);
    if (table.kind == frame.kind || (IsTimestamp(table.kind) && IsTimestamp(frame.kind)))
      return frame;
    const bool temporal = table.kind == Kind::kDate || IsTimestamp(table.kind);
    if (!typed_files_ && temporal && frame.kind == Kind::kString) return table;
    return std::nullopt;
  }

 private:
  std::optional<Field> WidenChildren(Field table, const Field& frame) const {
    const bool object_as_map = table.kind == Kind::kMap && frame.kind == Kind::kStruct;
    if (table.kind != frame.kind && frame.kind != Kind::kChoice && !object_as_map)
      return std::nullopt;
    for (Field child : frame.children) {
      if (object_as_map) child.name = "value";
      const int place = FindIgnoringCase(table, child.name);
      auto type = place < 0 ? child : Widen(table.children[place], child);
      if (!type) return std::nullopt;
      (place < 0 ? table.children.emplace_back() : table.children[place]) = std::move(*type);
    }
    if (frame.kind != Kind::kChoice) return table;
    // The table's struct came from a choice, so its fields are named after their kinds.
    if (!std::ranges::all_of(table.children,
                             [](const Field& child) { return child.name == KindName(child.kind); }))
      return std::nullopt;
    table.kind = Kind::kChoice;
    return table;
  }

  std::optional<Field> WidenNumber(Field table, const Field& frame) const {
    if (IsInteger(table.kind) && IsInteger(frame.kind)) {
      // Where the table stays as it is, writing checks that each value fits.
      if (may_widen_) table.kind = std::max(table.kind, frame.kind);
    } else if (table.kind == Kind::kDecimal && frame.kind == Kind::kDecimal) {
      WidenDecimal(frame, table);
    } else if (table.kind == Kind::kDecimal || frame.kind == Kind::kDecimal) {
      if (!IsInteger(frame.kind)) return std::nullopt;
    } else if (table.kind != frame.kind) {
      table.kind = Kind::kDouble;
    }
    return table;
  }

  bool typed_files_;
  bool may_widen_;
};

std::string TypeText(const Field& type) {
  return Lower(HiveTypeName(TypedPart(type).value_or(type)));
}

}  // namespace

SchemaFit FitSchema(const Field& frame, const Field& table, const std::string& classification,
                    SchemaPolicy policy) {
  const bool typed_files = DeclaresTypes(classification);
  const Widener widener(typed_files, policy == SchemaPolicy::kUpdate);
  SchemaFit fit{MakeSchema(), table, {}};
  std::set<std::string> names;
  for (const Field& column : frame.children) {
    if (!names.insert(Lower(column.name)).second) {
      throw BadInput(
          "The frame has two columns named {} but for case, which a table cannot tell apart",
          column.name)
          .Hint("Merge or rename them with ApplyMapping.");
    }
    Field type = typed_files ? column : TypeInText(column, classification);
    const int place = FindIgnoringCase(table, column.name);
    if (place < 0) {
      // CSV is read by position, so even a column of nulls must take its place.
      if (auto typed = classification == "csv" && type.kind == Kind::kNull
                           ? MakeField("", Kind::kString)
                           : TypedPart(type)) {
        typed->name = Lower(column.name);
        fit.changes.push_back(
            fmt::format("added the column {} ({})", typed->name, HiveTypeName(*typed)));
        fit.table_columns.children.push_back(std::move(*typed));
      }
    } else if (typed_files || policy != SchemaPolicy::kLeave) {
      const Field& old = table.children[place];
      const auto widened = widener.Widen(old, type);
      const bool changed = widened && TypeText(*widened) != TypeText(old);
      if (!widened || (changed && policy != SchemaPolicy::kUpdate)) {
        throw BadInput("The column {} is {} in the table, but {} in the frame", old.name,
                       HiveTypeName(old), HiveTypeName(type))
            .Hint("Cast it with ApplyMapping, or write to another table.");
      }
      type = *widened;
      if (changed) {
        fit.changes.push_back(fmt::format("widened the column {} from {} to {}", old.name,
                                          HiveTypeName(old), TypeText(type)));
        fit.table_columns.children[place] = TypedPart(type).value_or(type);
        fit.table_columns.children[place].name = old.name;
      }
    }
    // Stored without a type, a column of nulls would clash with the type that it later gets.
    if (type.kind != Kind::kNull || !typed_files)
      fit.file_schema.children.push_back(typed_files ? type : column);
  }
  if (policy == SchemaPolicy::kKeep && fit.table_columns.children.size() > table.children.size()) {
    std::vector<std::string> added = ChildNames(fit.table_columns);
    added.erase(added.begin(), added.begin() + std::ssize(table.children));
    throw BadInput("The table lacks the columns {}, and updateBehavior LOG keeps its schema",
                   Join(added))
        .Hint("Drop them with ApplyMapping, or use UPDATE_IN_DATABASE.");
  }
  if (classification == "csv") {
    fit.file_schema = fit.table_columns;
    for (Field& column : fit.file_schema.children) {
      const int place = FindIgnoringCase(frame, column.name);
      column = place < 0 ? MakeField(column.name, Kind::kNull) : frame.children[place];
    }
  }
  return fit;
}

}  // namespace mastic
