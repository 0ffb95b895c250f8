#include "sql/planner/lowering.h"

#include <cmath>

#include "base/text.h"
#include "eval/value_text.h"
#include "sql/duckdb/vectors.h"
#include "sql/planner/first_rows.h"

namespace mastic {
namespace {

std::string NameOf(ColumnId id) { return fmt::format("c{}", id); }

/// Nothing for a value that has no simple literal.
std::optional<std::string> LiteralOf(const Term& constant) {
  Column value = *constant.value;
  if (value.IsNull(0)) return "NULL";
  if (value.kind == Kind::kString) {
    if (std::ranges::any_of(value.Bytes(0), [](unsigned char c) { return c < ' '; }))
      return std::nullopt;
    return "'" + ReplaceAll(value.Bytes(0), "'", "''") + "'";
  }
  if (ValueWidth(value.kind) == 0) return std::nullopt;
  if (IsFloating(value.kind)) return fmt::format("'{}'", value.Floating(0));
  return fmt::format("'{}'",
                     value.kind == Kind::kDecimal ? value.Value<Int128>(0) : value.Integer(0));
}

/// With any filters on it.
bool IsInnerJoin(const Plan& plan) {
  if (plan.step == Plan::kFilter) return plan.is_streamed && IsInnerJoin(*plan.input());
  return plan.step == Plan::kJoin && plan.operation == "inner" && plan.lateral_columns.empty();
}

/// What a join needs of its left and its right input.
std::array<ColumnSet, 2> NeededOfSides(const Plan& join, const ColumnSet& needed) {
  std::array<ColumnSet, 2> of_side;
  for (const auto& [id, type] : NeededOfInputs(join, needed))
    of_side.at(Gives(*join.inputs[1], id) ? 1 : 0).emplace(id, type);
  return of_side;
}

class Lowering {
 public:
  explicit Lowering(const Planning& planning) : planning_(planning) {}

  EngineQuery Run(const PlanPtr& plan, const ColumnSet& needed) {
    query_.schema = CarriedSchema(needed);
    query_.sql = SelectInEngine(plan, needed);
    return std::move(query_);
  }

 private:
  /// A SELECT of just the needed columns, by rising ID.
  std::string Select(const PlanPtr& plan, const ColumnSet& needed) {
    const PlanPtr first_rows =
        correlations_ == 0 ? FirstRowsPlan(planning_, *plan, needed) : nullptr;
    return SelectInEngine(first_rows ? first_rows : plan, needed);
  }

  /// The same for a plan that may use the columns of the query around it.
  std::string SelectCorrelated(const PlanPtr& plan, const ColumnSet& needed) {
    ++correlations_;
    std::string sql = Select(plan, needed);
    --correlations_;
    return sql;
  }

  std::string SelectInEngine(const PlanPtr& plan, const ColumnSet& needed) {
    if (plan->all_streamed) return Scan(plan, needed);
    if (IsInnerJoin(*plan)) return InnerJoins(plan, needed);
    if (plan->step == Plan::kJoin) return Join(*plan, needed);
    if (plan->step == Plan::kCombine) return Combine(*plan, needed);
    const std::string from = " FROM (" + Select(plan->input(), NeededOfInputs(*plan, needed)) + ")";
    return Above(*plan, needed, from);
  }

  [[gnu::noinline]] std::string Above(const Plan& plan, const ColumnSet& needed,
                                      const std::string& from) {
    switch (plan.step) {
      case Plan::kUnnest: return Unnest(plan, needed, from);
      case Plan::kFilter: return List(plan, needed) + from + " WHERE " + Conjunction(plan.tests);
      case Plan::kSort: return List(plan, needed) + from + " ORDER BY " + Order(plan.order);
      case Plan::kLimit:
        return fmt::format(
            "{}{} ORDER BY {}{} OFFSET {}", List(plan, needed), from, Order(plan.order),
            plan.limit == kNoEnd ? "" : fmt::format(" LIMIT {}", plan.limit), plan.offset);
      case Plan::kAggregate: return List(plan, needed) + from + GroupBy(plan);
      default: return List(plan, needed) + from;
    }
  }

  std::string List(const Plan& plan, const ColumnSet& needed) {
    Names items;
    for (const auto& [id, type] : needed) {
      const Definition* made = FindDefinition(plan.columns, id);
      items.push_back(made == nullptr ? NameOf(id)
                                      : Value(made->term, &plan) + " AS " + NameOf(id));
    }
    return "SELECT " + (!items.empty()                  ? mastic::Join(items)
                        : plan.step == Plan::kAggregate ? "count(*)"
                                                        : "true");
  }

  [[gnu::noinline]] std::string Scan(const PlanPtr& plan, const ColumnSet& needed) {
    bool is_filtered = false;
    for (const Plan* step = plan.get(); step->inputs.size() == 1; step = step->input().get())
      is_filtered |= !step->tests.empty();
    query_.inputs.push_back(
        PlanFrame(planning_, plan, CarriedColumns(needed), CarriedSchema(needed)));
    return fmt::format("{} FROM {}", List({}, needed),
                       ScanCall(query_.inputs.size() - 1, is_filtered));
  }

  /// DuckDB finds the best order only for the tables of one FROM.
  [[gnu::noinline]] std::string InnerJoins(const PlanPtr& plan, const ColumnSet& needed) {
    Names tables;
    Terms tests;
    AddJoined(plan, needed, tables, tests);
    return fmt::format("{} FROM {} WHERE {}", List({}, needed), mastic::Join(tables),
                       Conjunction(tests));
  }

  void AddJoined(const PlanPtr& plan, const ColumnSet& needed, Names& tables, Terms& tests) {
    if (!IsInnerJoin(*plan)) return tables.push_back("(" + Select(plan, needed) + ")");
    if (plan->step == Plan::kFilter) {
      AddJoined(plan->input(), NeededOfInputs(*plan, needed), tables, tests);
    } else {
      const std::array<ColumnSet, 2> of_side = NeededOfSides(*plan, needed);
      for (const size_t side : {0, 1})
        AddJoined(plan->inputs[side], of_side.at(side), tables, tests);
    }
    tests.insert(tests.end(), plan->tests.begin(), plan->tests.end());
  }

  [[gnu::noinline]] std::string Join(const Plan& plan, const ColumnSet& needed) {
    const std::array<ColumnSet, 2> of_side = NeededOfSides(plan, needed);
    const std::string left = Select(plan.inputs[0], of_side[0]);
    const std::string right = plan.lateral_columns.empty()
                                  ? Select(plan.inputs[1], of_side[1])
                                  : SelectCorrelated(plan.inputs[1], of_side[1]);
    return fmt::format("{} FROM ({}) {} JOIN {}({}) ON {}", List(plan, needed), left,
                       Upper(plan.operation), plan.lateral_columns.empty() ? "" : "LATERAL ", right,
                       Conjunction(plan.tests));
  }

  [[gnu::noinline]] std::string Combine(const Plan& plan, const ColumnSet& needed) {
    Names parts;
    for (size_t input = 0; input < plan.inputs.size(); ++input) {
      Plan renaming{.step = Plan::kRename};
      ColumnSet given;
      for (size_t i = 0; i < plan.columns.size(); ++i) {
        // Only a union's result does not depend on the columns that are not needed.
        if (plan.operation == "union all" && !needed.contains(plan.columns[i].id)) continue;
        renaming.columns.push_back({plan.columns[i].id, plan.input_columns[input][i]});
        given.emplace(plan.columns[i].id, plan.columns[i].term->type);
      }
      parts.push_back(fmt::format("({} FROM ({}))", List(renaming, given),
                                  Select(plan.inputs[input], NeededOfInputs(renaming, given))));
    }
    return fmt::format("{} FROM ({})", List({}, needed),
                       mastic::Join(parts, " " + Upper(plan.operation) + " "));
  }

  std::string Unnest(const Plan& plan, ColumnSet needed, const std::string& from) {
    const std::string list = Value(plan.columns[0].term);
    const std::string elements =
        plan.operation == "outer"
            ? fmt::format("CASE WHEN len({0}) > 0 THEN {0} ELSE [NULL] END", list)
            : list;
    const std::string outer = List({}, needed);
    needed.erase(plan.columns[0].id);
    needed.erase(plan.index);
    return fmt::format("{} FROM ({}, unnest({}) AS {}{}{})", outer, List({}, needed), elements,
                       NameOf(plan.columns[0].id),
                       plan.index == 0 ? ""
                                       : fmt::format(", unnest(range(len({}))) AS {}", elements,
                                                     NameOf(plan.index)),
                       from);
  }

  static std::string GroupBy(const Plan& plan) {
    const auto listed = [&](const std::vector<size_t>& set) {
      Names names;
      for (const size_t key : set) names.push_back(NameOf(plan.keys[key]->column));
      return "(" + mastic::Join(names) + ")";
    };
    Names sets;
    for (const auto& set : plan.grouping_sets) sets.push_back(listed(set));
    if (sets.empty()) sets.push_back(listed(RollupSets(plan.keys.size()).front()));
    return " GROUP BY GROUPING SETS (" + mastic::Join(sets) + ")";
  }

  std::string Conjunction(const Terms& tests) {
    Names parts;
    for (const TermPtr& test : tests) parts.push_back(Value(test));
    return parts.empty() ? "true" : mastic::Join(parts, " AND ");
  }

  std::string Order(const std::vector<SortKey>& keys) {
    Names parts;
    for (const SortKey& key : keys)
      parts.push_back(fmt::format("{} {} NULLS {}", Value(key.value),
                                  key.descending ? "DESC" : "ASC",
                                  key.nulls_first ? "FIRST" : "LAST"));
    return parts.empty() ? "CAST(0 AS INTEGER)" : mastic::Join(parts);
  }

  /// `step` is the one that makes it, if it is an aggregate or window function.
  std::string Value(const TermPtr& term, const Plan* step = nullptr) {
    if (term->op == Term::kColumn || term->op == Term::kOuter) return NameOf(term->column);
    if (term->op == Term::kSubquery) return Subquery(*term);
    if (const auto literal = term->op == Term::kConstant ? LiteralOf(*term) : std::nullopt)
      return fmt::format("CAST({} AS {})", *literal, EngineType(term->type));
    if (term->sql.empty()) return Callback(term);
    std::string sql;
    for (size_t at = 0; at < term->sql.size(); ++at) {
      if (term->sql[at] == '{') {
        sql += Value(term->args[std::stoul(term->sql.substr(at + 1, 8))]);
        at = term->sql.find('}', at);
      } else {
        sql += term->sql[at] == '@' ? Order(step->order) : std::string(1, term->sql[at]);
      }
    }
    const bool may_differ =
        (term->op == Term::kAggregate || term->op == Term::kWindow) && !IsNested(term->type.kind);
    return may_differ ? fmt::format("CAST({} AS {})", sql, EngineType(term->type)) : sql;
  }

  std::string Subquery(const Term& term) {
    ColumnSet needed;
    if (term.subquery->column) AddColumns(term.subquery->column, needed);
    const std::string select = SelectCorrelated(
        SettleOrder(PushFilters(term.subquery->plan, planning_.now), false), needed);
    if (term.name.empty() || term.name == "EXISTS")
      return fmt::format("({}({}))", term.name, select);
    return fmt::format("({} {} ({}))", Value(term.args[0]), term.name, select);
  }

  /// We compute the term, from the columns and subqueries that DuckDB gives us.
  std::string Callback(const TermPtr& term) {
    EngineQuery::Call call;
    Names arguments;
    std::map<uint64_t, TermPtr> parameters;
    call.term = Rewrite(term, [&](const TermPtr& part) -> TermPtr {
      if (part->op != Term::kSubquery && part->op != Term::kOuter &&
          (part->op != Term::kColumn || part->column < 0))
        return nullptr;
      TermPtr& parameter = parameters[part->fingerprint];
      if (parameter) return parameter;
      arguments.push_back(Value(part));
      call.parameters.push_back(parameter = ColumnTerm(NewColumnId(), part->type));
      return parameter;
    });
    // DuckDB must see equal terms as equal, to find the conditions that they share.
    const auto [known, is_new] = calls_.try_emplace(term->fingerprint, query_.calls.size());
    if (is_new) query_.calls.push_back(std::move(call));
    return FunctionCall(*term, known->second, arguments);
  }

  const Planning& planning_;
  EngineQuery query_;
  int correlations_ = 0;
  std::map<uint64_t, size_t> calls_;
};

}  // namespace

EngineQuery Lower(const Planning& planning, const PlanPtr& plan, const ColumnSet& needed) {
  return Lowering(planning).Run(plan, needed);
}

}  // namespace mastic
