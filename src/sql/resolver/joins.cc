// Joins, generators in FROM, and set operations.

#include "eval/coercion.h"
#include "sql/resolver/scope.h"
#include "sql/resolver/steps.h"

namespace mastic {
namespace {

std::string JoinOperation(const std::string& type) {
  const std::string word = ReplaceAll(Lower(type), "_", "");
  if (IsAmong(word, "inner cross")) return "inner";
  if (IsAmong(word, "outer full fullouter")) return "full";
  if (IsAmong(word, "left leftouter right rightouter")) return ReplaceAll(word, "outer", "");
  if (IsAmong(word, "semi leftsemi anti leftanti")) return ReplaceAll(word, "left", "");
  throw BadQuery("{} is not a type of join", Excerpt(type))
      .Hint("The types are inner, cross, left, right, full, semi and anti.");
}

void MakeNullable(Relation& side) {
  for (Attributes* attributes : {&side.columns, &side.hidden, &side.dropped}) {
    for (Attribute& attribute : *attributes)
      attribute.column =
          ColumnTerm(attribute.column->column, WithNullable(attribute.column->type, true));
  }
}

void AppendAttributes(const Attributes& more, Attributes& attributes) {
  attributes.insert(attributes.end(), more.begin(), more.end());
}

/// In a join of a DataFrame with one made from it, df.id == df.id means one side's and the other's.
ExprPtr TellSidesApart(const ExprPtr& condition, const Relation& left, const Relation& right) {
  if (condition->form == Expr::kCall && condition->args.size() == 2 &&
      condition->args[0]->column != 0 && condition->args[0]->column == condition->args[1]->column &&
      IsAmong(condition->name, "= <=>") && condition->args[0]->parts.size() == 1) {
    const auto on_left =
        std::ranges::find(left.columns, condition->args[0]->column, &Attribute::identity);
    const auto on_right =
        std::ranges::find(right.columns, condition->args[0]->column, &Attribute::identity);
    const bool is_plain =
        std::ranges::count(left.columns, condition->args[0]->column, &Attribute::identity) == 1;
    if (is_plain && on_right != right.columns.end())
      return CallExpr(condition->name, {Refer(*on_left), Refer(*on_right)});
  }
  return MapArguments(
      condition, [&](const ExprPtr& argument) { return TellSidesApart(argument, left, right); });
}

const Query& WithoutAlias(const Query& query) {
  return *(query.form == Query::kAlias && query.operation.empty() ? query.inputs[0].get() : &query);
}

}  // namespace

Relation Resolver::Join(const Relation& left, const Relation& right, const std::string& type,
                        const ExprPtr& condition, const Names& using_names) const {
  return JoinRelations(left, right, type, condition, using_names, {});
}

Relation Resolver::JoinRelations(const Relation& left, const Relation& right,
                                 const std::string& type, const ExprPtr& condition,
                                 const Names& using_names, Terms lateral_columns) const {
  Plan join{.step = Plan::kJoin,
            .operation = JoinOperation(type),
            .lateral_columns = std::move(lateral_columns)};
  std::array<Relation, 2> sides = {left, Renumbered(right)};
  join.inputs = {sides[0].plan, sides[1].plan};
  std::array<std::vector<size_t>, 2> keys;
  ExprPtr test = condition ? TellSidesApart(condition, sides[0], sides[1]) : nullptr;
  for (const std::string& name : using_names) {
    Exprs pair;
    for (const size_t side : {0, 1})
      pair.push_back(
          Refer(sides.at(side).columns[keys.at(side).emplace_back(Place(sides.at(side), name))]));
    test = test ? CallExpr("and", {test, CallExpr("=", pair)}) : CallExpr("=", pair);
  }
  const auto both = [&] {
    Relation all{.columns = sides[0].columns, .hidden = sides[0].hidden};
    AppendAttributes(sides[1].columns, all.columns);
    AppendAttributes(sides[1].hidden, all.hidden);
    return all;
  };
  if (test) {
    const Relation all = both();
    RelationScope scope(*this, all);
    const TermPtr term = Binder(settings_, scope).BindCondition(test);
    RequireRowByRow(term, "a join's condition");
    if (term->Has(Term::kRowNumber) || term->Has(Term::kFileName))
      throw BadQuery("A join's condition must not depend on where a row is");
    join.tests = Conjuncts(term);
  }
  if (IsAmong(join.operation, "right full")) MakeNullable(sides[0]);
  if (IsAmong(join.operation, "left full")) MakeNullable(sides[1]);
  const bool has_right = !IsAmong(join.operation, "semi anti");
  const std::string operation = join.operation;
  Relation joined = has_right ? both() : Relation{.columns = left.columns, .hidden = left.hidden};
  joined.plan = MakePlan(std::move(join));
  if (using_names.empty()) return joined;

  // Each key comes first and once; the other side's stays known by its qualified name.
  Exprs items;
  Attributes hidden;
  for (size_t i = 0; i < using_names.size(); ++i) {
    const Attribute& on_left = sides[0].columns[keys[0][i]];
    const Attribute& on_right = sides[1].columns[keys[1][i]];
    items.push_back(
        operation == "full"
            ? AliasExpr(CallExpr("coalesce", {Refer(on_left), Refer(on_right)}), on_left.name)
            : Refer(operation == "right" ? on_right : on_left));
    if (operation == "full" || operation == "right") hidden.push_back(on_left);
    if (operation != "right" && has_right) hidden.push_back(on_right);
  }
  for (size_t side = 0; side < (has_right ? 2 : 1); ++side) {
    for (size_t i = 0; i < sides.at(side).columns.size(); ++i) {
      if (std::ranges::count(keys.at(side), i) == 0)
        items.push_back(Refer(sides.at(side).columns[i]));
    }
  }
  Relation result = Select(joined, {.items = std::move(items)});
  result.dropped.clear();
  AppendAttributes(hidden, result.hidden);
  return result;
}

Relation Resolver::JoinQuery(const Query& join) const {
  const Relation left = Resolve(*join.inputs[0]);
  const Query& second = *join.inputs[1];
  if (WithoutAlias(second).form == Query::kGenerator &&
      WithoutAlias(second).condition->name != "range") {
    const bool is_unconditional =
        !join.condition ||
        (join.condition->value && join.condition->value->values.view() == "\x01");
    if (!IsAmong(join.operation, "inner cross") && (join.operation != "left" || !is_unconditional))
      throw Unsupported(
          "A generator can be joined only by CROSS JOIN, JOIN, or LEFT JOIN ... ON TRUE");
    const Relation rows =
        second.place.Around([&] { return Generate(left, second, join.operation == "left"); });
    return is_unconditional ? rows : Filter(rows, join.condition);
  }
  RelationScope scope(*this, left);
  const Relation right =
      WithoutAlias(second).operation == "lateral" ? Inside(scope).Resolve(second) : Resolve(second);
  Names using_names = join.columns;
  for (const Attribute& column : left.columns) {
    if (join.natural && !Places(right, column.name).empty()) using_names.push_back(column.name);
  }
  return JoinRelations(left, right, join.operation, join.condition, using_names,
                       scope.TakeUsedInside());
}

Relation Resolver::Generate(const Relation& input, const Query& generator, bool outer) const {
  const ExprPtr& call = WithoutAlias(generator).condition;
  Relation added;
  if (call->name == "range" && !athena() && !call->args.empty()) {
    const Exprs& args = call->args;
    added =
        RangeRelation(context_->session(), args.size() > 1 ? Count(args[0]) : 0,
                      Count(args[args.size() > 1 ? 1 : 0]), args.size() > 2 ? Count(args[2]) : 1,
                      args.size() > 3 ? static_cast<int>(Count(args[3])) : 0);
  } else {
    RelationScope scope(*this, input);
    const TermPtr term = Binder(settings_, scope).Bind(call);
    if (term->op != Term::kGenerator) throw BadQuery("{} does not give rows", call->name);
    Steps steps(input.plan);
    const Terms fields = steps.Generate(term, outer);
    const size_t others = call->name.ends_with("ordinality") ? 1 : 0;
    const bool as_one =
        generator.columns.size() == 1 + others && FindChild(term->type, "$row") != nullptr;
    for (size_t i = 0; i < fields.size(); ++i) {
      const std::string& name = term->type.children[i].name;
      if (i + others >= fields.size() || (name == "$row") == as_one)
        added.columns.push_back({name, steps.Column(fields[i])});
    }
    added.plan = steps.plan();
  }
  if (!generator.columns.empty()) added = WithNames(added, generator.columns);
  Relation result = input;
  result.plan = added.plan;
  AppendAttributes(Qualified(added, generator.name).columns, result.columns);
  return result;
}

Relation Resolver::Combine(const std::vector<Relation>& inputs,
                           const std::string& operation) const {
  if (inputs.size() == 1) return inputs[0];
  Field schema = inputs[0].Schema();
  for (const Relation& input : inputs) {
    if (input.columns.size() != schema.children.size())
      throw BadQuery("[NUM_COLUMNS_MISMATCH] The inputs of {} have {} and {} columns",
                     Upper(operation), schema.children.size(), input.columns.size());
    for (size_t i = 0; i < input.columns.size(); ++i) {
      Field& type = schema.children[i];
      const auto common = CommonType(type, input.columns[i].column->type, settings_->dialect);
      if (!common) {
        throw BadQuery("[INCOMPATIBLE_COLUMN_TYPE] In {}, the column {} is both {} and {}",
                       Upper(operation), type.name, TypeName(type, settings_->dialect),
                       TypeName(input.columns[i].column->type, settings_->dialect));
      }
      type = operation.starts_with("except") ? WithNullable(*common, type.nullable) : *common;
    }
  }
  Plan combined{.step = Plan::kCombine,
                .operation = operation == "union" ? "union all" : operation};
  EmptyScope no_names;
  Binder binder(settings_, no_names);
  for (const Relation& input : inputs) {
    Steps steps(input.plan);
    Terms columns;
    for (size_t i = 0; i < input.columns.size(); ++i)
      columns.push_back(steps.Column(binder.Cast(input.columns[i].column, schema.children[i])));
    const PlanPtr plan = steps.plan();
    // A union that grows in a loop stays one step.
    const bool is_union = plan->step == Plan::kCombine && plan->operation == "union all" &&
                          combined.operation == "union all";
    if (is_union &&
        std::ranges::equal(columns, plan->columns, {}, &Term::column, &Definition::id)) {
      std::ranges::copy(plan->inputs, std::back_inserter(combined.inputs));
      std::ranges::copy(plan->input_columns, std::back_inserter(combined.input_columns));
    } else {
      combined.inputs.push_back(plan);
      combined.input_columns.push_back(std::move(columns));
    }
  }
  Relation result{.columns = inputs[0].columns};
  for (size_t i = 0; i < result.columns.size(); ++i) {
    const ColumnId id = NewColumnId();
    result.columns[i].column =
        combined.columns.emplace_back(Definition{id, ColumnTerm(id, schema.children[i])}).term;
  }
  result.plan = MakePlan(std::move(combined));
  return operation == "union" ? Distinct(result) : result;
}

}  // namespace mastic
