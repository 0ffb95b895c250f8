#include "eval/regex.h"
#include "expr/parser.h"
#include "sql/resolver/scope.h"
#include "sql/verbs/verbs.h"

namespace mastic {
namespace {

/// `value`, with the fields of `model` in its order; those that it lacks are null.
ExprPtr Arranged(const Resolver& resolver, const ExprPtr& value, const Field& type,
                 const Field& model, bool allows_missing) {
  if (type.kind != model.kind || !Holds(type, Kind::kStruct) || type.children == model.children ||
      type.kind == Kind::kMap)
    return value;
  if (type.kind == Kind::kArray) {
    const std::string name = fmt::format("element{}", value->depth);
    const ExprPtr element =
        Arranged(resolver, NameExpr({name}), type.children[0], model.children[0], allows_missing);
    return CallExpr("transform",
                    {value, MakeExpr({.form = Expr::kLambda, .args = {element}, .parts = {name}})});
  }
  Exprs fields;
  for (const Field& wanted : model.children) {
    const int place = FindIgnoringCase(type, wanted.name);
    if (place < 0 && !allows_missing)
      throw BadQuery("[FIELD_NOT_FOUND] There is no field {} among {}", wanted.name,
                     Join(ChildNames(type)));
    const ExprPtr field = place < 0
                              ? CastExpr(NullExpr(), wanted)
                              : Arranged(resolver, CallExpr(".", {value, TextExpr(wanted.name)}),
                                         type.children[place], wanted, allows_missing);
    fields.push_back(AliasExpr(field, wanted.name));
  }
  return CallExpr("case", {CallExpr("isnotnull", {value}), CallExpr("struct", fields)});
}

/// `type` with the fields of `other` that it lacks added last, at any depth.
Field WithFieldsOf(Field type, const Field& other) {
  if (type.kind != other.kind) return type;
  for (const Field& field : other.children) {
    const int place = FindIgnoringCase(type, field.name);
    if (place < 0) type.children.push_back(field);
    if (place >= 0) type.children[place] = WithFieldsOf(type.children[place], field);
  }
  return type;
}

Relation ArrangedAs(const Resolver& resolver, const Relation& input, const Field& schema,
                    bool allows_missing) {
  Exprs items;
  for (const Field& wanted : schema.children) {
    if (allows_missing && resolver.Places(input, wanted.name).empty()) {
      items.push_back(AliasExpr(CastExpr(NullExpr(), wanted), wanted.name));
      continue;
    }
    const Attribute& column = input.columns[resolver.Place(input, wanted.name)];
    const ExprPtr plain = Refer(column);
    const ExprPtr arranged = Arranged(resolver, plain, column.column->type, wanted, allows_missing);
    items.push_back(arranged == plain ? plain : AliasExpr(arranged, wanted.name));
  }
  return resolver.Select(input, {.items = std::move(items)});
}

}  // namespace

ExprPtr ColumnOf(const Resolver& resolver, const Relation& input, const std::string& name) {
  Expr expr = *ParseColumnName(name);
  if (expr.form == Expr::kStar)
    return expr.parts.empty() ? ColumnsMatching(resolver, input, "`(?s).*`")
                              : MakeExpr(std::move(expr));
  RelationScope scope(resolver, input);
  Binder(resolver.settings(), scope).Bind(MakeExpr(expr));
  for (size_t taken = expr.parts.size(); taken > 0; --taken) {
    const auto last = expr.parts.begin() + static_cast<int>(taken);
    if (const Attribute* column = scope.FindAttribute(*NameExpr({expr.parts.begin(), last})))
      return MakeExpr({.form = Expr::kName,
                       .parts = {last - 1, expr.parts.end()},
                       .frame = input.frame,
                       .column = column->identity});
  }
  throw UnknownColumn(name, scope.ColumnNames());
}

ExprPtr ColumnsMatching(const Resolver& resolver, const Relation& input,
                        const std::string& pattern) {
  if (pattern.size() < 2 || !pattern.starts_with('`') || !pattern.ends_with('`'))
    return ColumnOf(resolver, input, pattern);
  const Regex regex("(?i)^(?:" + pattern.substr(1, pattern.size() - 2) + ")$",
                    *resolver.settings());
  Exprs columns;
  for (const Attribute& column : input.columns) {
    if (regex.Contains(column.name))
      columns.push_back(MakeExpr({.form = Expr::kName,
                                  .parts = {column.name},
                                  .frame = input.frame,
                                  .column = column.identity}));
  }
  return MakeExpr({.form = Expr::kStar, .frame = input.frame, .members = std::move(columns)});
}

Relation WithColumns(const Resolver& resolver, const Relation& input, const NamedExprs& columns) {
  Exprs items = ReferAll(input.columns);
  for (const auto& [name, value] : columns) {
    const ExprPtr item = AliasExpr(value, name);
    const std::vector<size_t> places = resolver.Places(input, name);
    for (const size_t place : places) items[place] = item;
    if (places.empty()) items.push_back(item);
  }
  return resolver.Select(input, {.items = std::move(items)});
}

Relation WithColumnsRenamed(const Resolver& resolver, Relation input,
                            const std::vector<std::pair<std::string, std::string>>& names) {
  for (const auto& [old_name, name] : names) {
    for (const size_t place : resolver.Places(input, old_name))
      input.dropped.push_back(
          std::exchange(input.columns[place], {name, input.columns[place].column}));
  }
  return input;
}

Relation Drop(const Resolver& resolver, Relation input, const Names& names, const Exprs& columns) {
  std::set<const Attribute*> chosen;
  for (const std::string& name : names) {
    for (const size_t place : resolver.Places(input, name)) chosen.insert(&input.columns[place]);
  }
  for (const ExprPtr& column : columns)
    chosen.insert(RelationScope(resolver, input).FindAttribute(*column));
  Attributes kept;
  for (const Attribute& column : input.columns)
    (chosen.contains(&column) ? input.dropped : kept).push_back(column);
  input.columns = std::move(kept);
  return input;
}

Relation UnionByName(const Resolver& resolver, const Relation& left, const Relation& right,
                     bool allows_missing) {
  const Field schema = allows_missing ? WithFieldsOf(left.Schema(), right.Schema()) : left.Schema();
  if (!allows_missing && right.columns.size() > left.columns.size())
    return resolver.Combine({left, right}, "union all");
  return resolver.Combine({ArrangedAs(resolver, left, schema, allows_missing),
                           ArrangedAs(resolver, right, schema, allows_missing)},
                          "union all");
}

Relation Conform(const Resolver& resolver, const Relation& input, const Field& schema) {
  const Relation arranged = ArrangedAs(resolver, input, schema, true);
  Exprs items;
  for (size_t i = 0; i < schema.children.size(); ++i) {
    const Field& wanted = schema.children[i];
    items.push_back(AliasExpr(MakeExpr({.form = Expr::kCast,
                                        .name = "strict",
                                        .args = {Refer(arranged.columns[i])},
                                        .type = wanted}),
                              wanted.name));
  }
  return resolver.Select(arranged, {.items = std::move(items)});
}

}  // namespace mastic
