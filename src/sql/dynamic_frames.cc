#include "sql/dynamic_frames.h"

#include <ranges>

#include "base/text.h"
#include "engine/cluster.h"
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

  /// The fields of which the first that is not null holds the key. None if the frame has no fields,
  /// as when it has no rows.
  std::vector<Names> KeyFields(const std::string& path) const {
    if (schema.children.empty()) return {};
    Names parts = FindIgnoringCase(schema, path) >= 0 ? Names{path} : ParseFieldPath(path);
    const Field* type = &schema;
    for (const std::string& part : parts) {
      const int place = type->kind == Kind::kStruct ? FindIgnoringCase(*type, part) : -1;
      if (place < 0)
        throw BadInput("The {} frame has no field {} to use as a key", name, path)
            .Hint(fmt::format("Its fields are {}.", Join(ChildNames(schema))));
      type = &type->children[place];
    }
    if (type->kind != Kind::kChoice) return {parts};
    if (WrittenType(*type).kind == Kind::kChoice)
      throw BadInput("The key {} of the {} frame is a choice of {}", path, name,
                     Join(ChildNames(*type)))
          .Hint("Give it one type with resolveChoice.");
    std::vector<Names> fields(type->children.size(), parts);
    for (size_t i = 0; i < fields.size(); ++i) fields[i].push_back(type->children[i].name);
    return fields;
  }

  ExprPtr Key(const std::string& path) const {
    Exprs values;
    for (Names& parts : KeyFields(path)) {
      parts.insert(parts.begin(), name);
      values.push_back(NameExpr(parts));
    }
    if (values.empty()) return NullExpr();
    return values.size() == 1 ? values[0] : CallExpr("coalesce", values);
  }

  /// The same for Cluster::Join().
  std::string KeySql(const std::string& path, const char* alias) const {
    Names values;
    for (Names& parts : KeyFields(path)) {
      parts[0] = std::to_string(FindIgnoringCase(schema, parts[0]));
      std::string& value = values.emplace_back(alias);
      for (const std::string& part : parts) value += "." + InBackticks(part);
    }
    return values.empty() ? "NULL" : "coalesce(" + Join(values) + ")";
  }

  std::string name;
  Field schema;
  Relation relation;
};

/// `type` is inner or anti, and `schema` that of the result.
FramePtr JoinOnKeys(SqlContext& context, const Side& left, const Names& left_keys,
                    const Side& right, const Names& right_keys, const std::string& type,
                    const Field& schema) {
  if (left_keys.empty() || left_keys.size() != right_keys.size())
    throw BadInput(
        "Each frame needs the same number of keys, and at least one; they have {} and {}",
        left_keys.size(), right_keys.size());
  if (const auto& cluster = context.session().cluster) {
    Names tests;
    for (const auto& [left_key, right_key] : std::views::zip(left_keys, right_keys))
      tests.push_back(left.KeySql(left_key, "l") + " = " + right.KeySql(right_key, "r"));
    return cluster->Join(OrderedRows(context, left.relation), OrderedRows(context, right.relation),
                         type, Join(tests, " AND "), schema);
  }
  ExprPtr condition;
  for (size_t i = 0; i < left_keys.size(); ++i) {
    const ExprPtr equal = CallExpr("=", {left.Key(left_keys[i]), right.Key(right_keys[i])});
    condition = condition ? CallExpr("and", {condition, equal}) : equal;
  }
  return RowsOf(context, Resolver(context).Join(left.relation, right.relation, type, condition, {}),
                schema, false);
}

/// Those of `names` that some record of the frame lacks.
std::vector<SharedName> SometimesAbsent(const FramePtr& frame, std::vector<SharedName> names) {
  if (names.empty() || frame->has_one_schema()) return {};
  // Looking would take a pass on the driver.
  if (frame->source().session().cluster && frame->PartitionCount() > 1) return names;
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
  const FramePtr joined =
      JoinOnKeys(context, first, left_keys, second, right_keys, "inner", schema);
  return shared.empty() ? joined : joined->Then(MakeNameSharing(shared));
}

FramePtr UniteFrames(const FramePtr& first, const FramePtr& second) {
  return Unite(first, first->SchemaForQueries(), second, second->SchemaForQueries());
}

FramePtr MergeFrames(SqlContext& context, const FramePtr& source, const FramePtr& staging,
                     const Names& keys) {
  const Side old_rows(source, "source");
  const Side new_rows(staging, "staging");
  const FramePtr kept =
      JoinOnKeys(context, old_rows, keys, new_rows, keys, "anti", old_rows.schema);
  return Unite(kept, old_rows.schema, staging, new_rows.schema);
}

}  // namespace mastic
