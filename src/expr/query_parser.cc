// Queries, apart from what stands after FROM.

#include "base/text.h"
#include "expr/parser.h"

namespace mastic {

QueryPtr Parser::FullQuery() {
  const Nested nested(*this);
  Query with{.form = Query::kWith, .place = Here()};
  if (Take("with")) {
    if (Take("recursive")) with.operation = "recursive";
    with.inputs = List([&] {
      Query named{.form = Query::kAlias, .place = Here()};
      named.name = {Name()};
      if (Sees("(") && !SeesQuery()) named.columns = NameList();
      Take("as");
      Expect("(");
      named.inputs = {FullQuery()};
      Expect(")");
      return MakeQuery(std::move(named));
    });
  }
  const bool starts_with_select = Sees("select");
  QueryPtr body = SetOperations(/*only_intersections=*/false);
  body = OrderAndLimit(body, starts_with_select && body->form == Query::kSelect);
  if (with.inputs.empty()) return body;
  with.inputs.push_back(body);
  return MakeQuery(std::move(with));
}

QueryPtr Parser::SetOperations(bool only_intersections) {
  const auto operand = [&] { return only_intersections ? QueryTerm() : SetOperations(true); };
  QueryPtr left = operand();
  while (IsAmong(Peek().key, only_intersections ? "intersect" : "union except minus")) {
    Query set{.form = Query::kSetOperation, .place = Here()};
    set.operation = Sees("minus") ? (Next(), "except") : Next().key;
    if (!Take("distinct") && Take("all")) set.operation += " all";
    set.inputs = {left, operand()};
    // A long chain of UNION ALL is one operation.
    while (set.operation == "union all" && Take("union all")) set.inputs.push_back(operand());
    left = MakeQuery(std::move(set));
  }
  return left;
}

QueryPtr Parser::QueryTerm() {
  const Place place = Here();
  if (Take("(")) {
    QueryPtr query = FullQuery();
    Expect(")");
    return query;
  }
  if (Sees("values")) return Aliased(Values());
  if (Take("table"))
    return MakeQuery({.form = Query::kTable, .name = DottedName(), .place = place});
  return Select();
}

QueryPtr Parser::Values() {
  Query values{.form = Query::kValues, .place = Here()};
  Expect("values");
  for (const ExprPtr& row : Expressions()) {
    const bool is_tuple = row->form == Expr::kCall && (row->name == "row" || row->name == "struct");
    values.rows.push_back(is_tuple ? row->args : Exprs{row});
  }
  return MakeQuery(std::move(values));
}

QueryPtr Parser::Select() {
  Query query{.form = Query::kSelect, .place = Here()};
  SelectClauses& select = query.select;
  select.is_sql = true;
  Expect("select");
  select.distinct = !Take("all") && Take("distinct");
  select.items = List([&] { return SelectItem(); });
  if (Take("from")) query.inputs = {From()};
  if (Take("where")) query.condition = Expression();
  if (Take("group by")) select.grouping = GroupBy();
  if (Take("having")) select.having = Expression();
  if (Take("window")) {
    select.windows = List([&] {
      std::string name = Name();
      Expect("as");
      return std::pair(std::move(name), Window());
    });
  }
  if (Sees("qualify")) {
    throw Here().Mark(BadSyntax("Neither Spark nor Athena has QUALIFY")
                          .Hint("Select the window function in a subquery, and filter that."));
  }
  return MakeQuery(std::move(query));
}

Exprs Parser::GroupingSet() {
  if (Take("( )")) return {};
  const bool in_parentheses = Sees("(");
  const ExprPtr key = Expression();
  const bool is_tuple =
      in_parentheses && key->form == Expr::kCall && IsAmong(key->name, "row struct");
  return is_tuple ? key->args : Exprs{key};
}

std::vector<Exprs> Parser::GroupingElement() {
  const Nested nested(*this);
  std::vector<Exprs> sets;
  if (Take("grouping sets")) {
    Expect("(");
    for (const auto& element : List([&] { return GroupingElement(); }))
      sets.insert(sets.end(), element.begin(), element.end());
  } else if (Sees("rollup (") || Sees("cube (")) {
    const bool is_cube = Next().key == "cube";
    Expect("(");
    const std::vector<Exprs> parts = List([&] { return GroupingSet(); });
    for (const auto& chosen : is_cube ? CubeSets(parts.size()) : RollupSets(parts.size())) {
      Exprs& set = sets.emplace_back();
      for (const size_t part : chosen)
        set.insert(set.end(), parts[part].begin(), parts[part].end());
    }
  } else {
    return {GroupingSet()};
  }
  Expect(")");
  return sets;
}

Grouping Parser::GroupBy() {
  constexpr size_t kMostSets = 4096;
  Grouping grouping;
  if (spark() && Take("all")) return {.by_all = true};
  const auto indexes_of = [&](const Exprs& set) {
    std::vector<size_t> indexes;
    for (const ExprPtr& key : set) {
      const auto found = std::ranges::find(grouping.keys, key);
      indexes.push_back(found - grouping.keys.begin());
      if (found == grouping.keys.end()) grouping.keys.push_back(key);
    }
    return indexes;
  };
  const auto multiply = [&](const std::vector<Exprs>& element) {
    if (grouping.sets.size() * element.size() > kMostSets)
      Fail(fmt::format("at most {} grouping sets", kMostSets));
    for (const auto& before : std::exchange(grouping.sets, {})) {
      for (const Exprs& set : element)
        std::ranges::copy(indexes_of(set), std::back_inserter(grouping.sets.emplace_back(before)));
    }
  };
  grouping.sets = {{}};
  bool plain = true;
  do {
    plain &= !Sees("grouping sets") && !Sees("rollup (") && !Sees("cube (");
    multiply(GroupingElement());
  } while (Take(","));
  if (Take("with rollup")) return {grouping.keys, RollupSets(grouping.keys.size())};
  if (Take("with cube")) return {grouping.keys, CubeSets(grouping.keys.size())};
  if (Sees("grouping sets")) {
    grouping.sets = {{}};
    multiply(GroupingElement());
  } else if (plain) {
    grouping.sets.clear();
  }
  return grouping;
}

QueryPtr Parser::OrderAndLimit(QueryPtr query, bool owns_select) {
  const Place place = Here();
  // These only place rows in partitions.
  if (Take("distribute by")) Expressions();
  if (Take("order by") || Take("sort by") || Take("cluster by")) {
    Query sorted =
        owns_select ? *query : Query{.form = Query::kSort, .inputs = {query}, .place = place};
    sorted.select.order = List([&] { return SortKey(); });
    sorted.select.is_sql = true;
    query = MakeQuery(std::move(sorted));
  }
  Query cut{.form = Query::kLimit, .inputs = {query}, .place = Here()};
  const auto take_offset = [&] {
    if (!Take("offset")) return;
    cut.offset = Binary(1);
    if (!Take("rows")) Take("row");
  };
  take_offset();
  if (Take("limit") && !Take("all")) cut.limit = Binary(1);
  if (Take("fetch first") || Take("fetch next")) {
    cut.limit = Sees("row") || Sees("rows") ? IntExpr(1) : Binary(1);
    if (!Take("rows")) Expect("row");
    if (Sees("with ties"))
      throw Here().Mark(Unsupported("FETCH WITH TIES is not supported").Hint("Filter by rank()."));
    Expect("only");
  }
  take_offset();
  return cut.limit || cut.offset ? MakeQuery(std::move(cut)) : query;
}

}  // namespace mastic
