#include "sql/dynamic_frames.h"

#include "base/text.h"
#include "engine/derived/frames.h"
#include "frame/merge.h"
#include "frame/type_names.h"
#include "sql/resolver/resolver.h"
#include "sql/results.h"
#include "transforms/shared_names.h"

namespace mastic {
namespace {

struct Side {
  Side(const FramePtr& frame, std::string own_name)
      : Side(frame, std::move(own_name), frame->SchemaForQueries()) {}
  Side(const FramePtr& frame, std::string own_name, Field known_schema)
      : name(std::move(own_name)),
        schema(std::move(known_schema)),
        relation(Qualified(FromFrame(frame, schema), {name})) {}

  /// Null if the frame has no fields, as when it has no rows.
  ExprPtr Key(const std::string& path) const {
    if (schema.children.empty()) return NullExpr();
    Names parts = FindIgnoringCase(schema, path) >= 0 ? Names{path} : ParseFieldPath(path);
    const Field* type = &schema;
    for (const std::string& part : parts) {
      const int place = type->kind == Kind::kStruct ? FindIgnoringCase(*type, part) : -1;
      if (place < 0)
        throw BadInput("The {} frame has no field {} to use as a key", name, path)
            .Hint(fmt::format("Its fields are {}.", Join(ChildNames(schema))));
      type = &type->children[place];
    }
    parts.insert(parts.begin(), name);
    if (type->kind != Kind::kChoice) return NameExpr(parts);
    if (WrittenType(*type).kind == Kind::kChoice)
      throw BadInput("The key {} of the {} frame is a choice of {}", path, name,
                     Join(ChildNames(*type)))
          .Hint("Give it one type with resolveChoice.");
    Exprs alternatives;
    for (const Field& alternative : type->children) {
      Names inner = parts;
      inner.push_back(alternative.name);
      alternatives.push_back(NameExpr(inner));
    }
    return CallExpr("coalesce", alternatives);
  }

  std::string name;
  Field schema;
  Relation relation;
};

Relation JoinOnKeys(SqlContext& context, const Side& left, const Names& left_keys,
                    const Side& right, const Names& right_keys, const std::string& type) {
  if (left_keys.empty() || left_keys.size() != right_keys.size())
    throw BadInput(
        "Each frame needs the same number of keys, and at least one; they have {} and {}",
        left_keys.size(), right_keys.size());
  ExprPtr condition;
  for (size_t i = 0; i < left_keys.size(); ++i) {
    const ExprPtr equal = CallExpr("=", {left.Key(left_keys[i]), right.Key(right_keys[i])});
    condition = condition ? CallExpr("and", {condition, equal}) : equal;
  }
  return Resolver(context).Join(left.relation, right.relation, type, condition, {});
}

/// Those of `names` that some record of the frame lacks.
std::vector<SharedName> SometimesAbsent(const FramePtr& frame, std::vector<SharedName> names) {
  if (names.empty() || frame->has_one_schema()) return {};
  Names paths;
  for (const SharedName& shared : names) paths.push_back("`" + shared.name + "`");
  Feed feed(frame->Then(MakeSelectFields(paths)), frame->source().Plan({}), Feed::kAnyOrder);
  std::set<std::string> absent;
  while (const std::optional<Batch> batch = feed.Next()) {
    for (const SharedName& shared : names) {
      const Column* field = FindChild(batch->records, shared.name);
      if (field == nullptr || field->present.CountClear(batch->rows()) > 0)
        absent.insert(shared.name);
    }
  }
  std::erase_if(names, [&](const SharedName& shared) { return !absent.contains(shared.name); });
  return names;
}

FramePtr Unite(const FramePtr& first, Field schema, const FramePtr& second,
               const Field& second_schema) {
  MergeType(second_schema, schema);
  return UnionFrame({first->Then(MakeConform(schema)), second->Then(MakeConform(schema))});
}

}  // namespace

FramePtr JoinFrames(SqlContext& context, const FramePtr& left, const Names& left_keys,
                    const FramePtr& right, const Names& right_keys) {
  Field schema = left->SchemaForQueries();
  const Side second(right, "second");
  std::vector<Field> right_fields;
  std::vector<SharedName> shared;
  for (const Field& field : second.schema.children) {
    std::string& name = right_fields.emplace_back(field).name;
    while (FindChild(schema, name) != nullptr ||
           (name != field.name && FindChild(second.schema, name) != nullptr))
      name.insert(0, ".");
    if (name != field.name && std::ranges::count(left_keys, field.name) == 0)
      shared.push_back({field.name, name});
  }
  shared = SometimesAbsent(left, shared);
  for (const SharedName& name : shared)
    schema.children.push_back(MakeField(name.flag(), Kind::kBoolean));
  const Side first(shared.empty() ? left : left->Then(MakePresenceFlags(shared)), "first", schema);
  schema.children.insert(schema.children.end(), right_fields.begin(), right_fields.end());
  const FramePtr joined = RowsOf(
      context, JoinOnKeys(context, first, left_keys, second, right_keys, "inner"), schema, false);
  return shared.empty() ? joined : joined->Then(MakeNameSharing(shared));
}

FramePtr UniteFrames(const FramePtr& first, const FramePtr& second) {
  return Unite(first, first->SchemaForQueries(), second, second->SchemaForQueries());
}

FramePtr MergeFrames(SqlContext& context, const FramePtr& source, const FramePtr& staging,
                     const Names& keys) {
  const Side old_rows(source, "source");
  const Side new_rows(staging, "staging");
  const Relation kept = JoinOnKeys(context, old_rows, keys, new_rows, keys, "left_anti");
  return Unite(RowsOf(context, kept, old_rows.schema, false), old_rows.schema, staging,
               new_rows.schema);
}

}  // namespace mastic
