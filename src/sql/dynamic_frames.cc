#include "sql/dynamic_frames.h"

#include "base/text.h"
#include "engine/derived/frames.h"
#include "frame/merge.h"
#include "frame/type_names.h"
#include "sql/resolver/resolver.h"
#include "sql/results.h"

namespace mastic {
namespace {

struct Side {
  Side(const FramePtr& frame, std::string own_name)
      : name(std::move(own_name)),
        schema(frame->SchemaForQueries()),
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

FramePtr Unite(const FramePtr& first, Field schema, const FramePtr& second,
               const Field& second_schema) {
  MergeType(second_schema, schema);
  return UnionFrame({first->Then(MakeConform(schema)), second->Then(MakeConform(schema))});
}

}  // namespace

FramePtr JoinFrames(SqlContext& context, const FramePtr& left, const Names& left_keys,
                    const FramePtr& right, const Names& right_keys) {
  const Side first(left, "first");
  const Side second(right, "second");
  Field schema = first.schema;
  for (Field field : second.schema.children) {
    while (FindChild(schema, field.name) != nullptr) field.name.insert(0, ".");
    schema.children.push_back(std::move(field));
  }
  return RowsOf(context, JoinOnKeys(context, first, left_keys, second, right_keys, "inner"), schema,
                false);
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
