// What stands after FROM.

#include "base/text.h"
#include "expr/parser.h"

namespace mastic {

QueryPtr Parser::From() {
  QueryPtr left = Joins(Relation());
  for (Place place = Here(); Take(","); place = Here()) {
    const bool lateral = Sees("unnest (") || Sees("lateral");
    const QueryPtr right = lateral ? Relation() : Joins(Relation());
    left = Joins(MakeQuery(
        {.form = Query::kJoin, .inputs = {left, right}, .operation = "cross", .place = place}));
  }
  return left;
}

std::string Parser::JoinType() {
  std::string type;
  if (Sees("join")) type = "inner";
  if (IsAmong(Peek().key, "inner cross left right full")) type = Next().key;
  if ((type.empty() || type == "left") && (Sees("semi") || Sees("anti"))) type = Next().key;
  if (type.empty()) return type;
  Take("outer");
  Expect("join");
  return type;
}

QueryPtr Parser::Joins(QueryPtr left) {
  while (true) {
    if (Sees("lateral view")) {
      left = LateralView(left);
    } else if (Sees("pivot (")) {
      left = Aliased(Pivot(left));
    } else if (Sees("unpivot")) {
      left = Aliased(Unpivot(left));
    } else {
      Query join{.form = Query::kJoin, .place = Here()};
      join.natural = Take("natural");
      join.operation = JoinType();
      if (join.operation.empty() && join.natural) Fail("JOIN");
      if (join.operation.empty()) return left;
      join.inputs = {left, Relation()};
      if (Take("on")) {
        join.condition = Expression();
      } else if (Take("using")) {
        join.columns = NameList();
      } else if (!spark() && !join.natural && join.operation != "cross") {
        Fail("ON or USING");
      }
      left = MakeQuery(std::move(join));
    }
  }
}

QueryPtr Parser::Relation() {
  const Nested nested(*this);
  const bool lateral = Take("lateral");
  const Place place = Here();
  QueryPtr query;
  if (Take("(")) {
    query = SeesQuery() ? FullQuery() : From();
    Expect(")");
    if (lateral)
      query = MakeQuery(
          {.form = Query::kAlias, .inputs = {query}, .operation = "lateral", .place = place});
  } else if (Sees("values")) {
    query = Values();
  } else if (SeesName() && Peek(1).key == "(") {
    Expr call = *Call();
    if (Take("with ordinality")) call.name += "_with_ordinality";
    query = MakeQuery(
        {.form = Query::kGenerator, .condition = MakeExpr(std::move(call)), .place = place});
  } else {
    if (!SeesName()) Fail("a table");
    query = MakeQuery({.form = Query::kTable, .name = DottedName(), .place = place});
    if (Sees("for") || Sees("version as") || Sees("timestamp as"))
      throw Here().Mark(Unsupported("Time travel needs a lake format, which is not supported"));
  }
  return Sample(Aliased(Sample(query)));
}

QueryPtr Parser::Aliased(QueryPtr query) {
  Query alias{.form = Query::kAlias, .inputs = {query}, .place = Here()};
  alias.name = {OptionalAlias()};
  if (alias.name[0].empty()) return query;
  if (Sees("(")) alias.columns = NameList();
  return MakeQuery(std::move(alias));
}

QueryPtr Parser::LateralView(QueryPtr left) {
  const Place place = Here();
  Expect("lateral view");
  const bool outer = Take("outer");
  const QueryPtr rows = MakeQuery({.form = Query::kGenerator, .condition = Call(), .place = place});
  Query alias{.form = Query::kAlias, .inputs = {rows}, .place = Here()};
  alias.name = {Sees("as") ? "" : OptionalAlias()};
  if (std::string first = OptionalAlias(); !first.empty()) {
    alias.columns = {std::move(first)};
    while (Take(",")) alias.columns.push_back(Name());
  }
  return MakeQuery({.form = Query::kJoin,
                    .inputs = {std::move(left), MakeQuery(std::move(alias))},
                    .operation = outer ? "left" : "cross",
                    .place = place});
}

QueryPtr Parser::Pivot(QueryPtr input) {
  Query pivot{.form = Query::kPivot, .inputs = {std::move(input)}, .place = Here()};
  Expect("pivot (");
  pivot.select.items = List([&] { return SelectItem(); });
  Expect("for");
  pivot.condition = Primary();
  Expect("in (");
  pivot.rows = {List([&] { return SelectItem(); })};
  Expect(") )");
  return MakeQuery(std::move(pivot));
}

QueryPtr Parser::Unpivot(QueryPtr input) {
  Query unpivot{.form = Query::kUnpivot, .inputs = {std::move(input)}, .place = Here()};
  Expect("unpivot");
  if (!Take("exclude nulls") && Take("include nulls")) unpivot.operation = "include nulls";
  Expect("(");
  const std::string value = Name();
  Expect("for");
  unpivot.columns = {Name(), value};
  Expect("in (");
  unpivot.select.items = List([&] { return SelectItem(); });
  Expect(") )");
  return MakeQuery(std::move(unpivot));
}

QueryPtr Parser::Sample(QueryPtr input) {
  const Place place = Here();
  if (!Take("tablesample")) return input;
  if (!Take("bernoulli")) Take("system");
  Expect("(");
  const ExprPtr amount = Binary(1);
  Query sample{.inputs = {std::move(input)}, .place = place};
  if (Take("rows")) {
    sample.form = Query::kLimit;
    sample.limit = amount;
  } else {
    Take("percent");
    sample.form = Query::kSample;
    sample.condition = amount;
  }
  Expect(")");
  return MakeQuery(std::move(sample));
}

}  // namespace mastic
