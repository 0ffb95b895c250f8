// Calls of functions, with the special forms of their arguments, and windows.

#include "base/text.h"
#include "expr/parser.h"

namespace mastic {

ExprPtr Parser::Call() {
  Expr call{.form = Expr::kCall, .place = Here()};
  call.name = Lower(Name());
  Expect("(");
  if (call.name == "cast" || call.name == "try_cast") {
    call.form = Expr::kCast;
    call.args = {Expression()};
    Expect("as");
    call.type = Type();
    Expect(")");
    return MakeExpr(std::move(call));
  }
  if (!Sees(")") && !SpecialArguments(call)) {
    call.distinct = Take("distinct");
    if (!call.distinct && Sees("all") && Peek(1).key != ")") Next();
    call.args = List([&] {
      const ExprPtr argument = Expression();
      return Take("as") ? AliasExpr(argument, Name()) : argument;
    });
  }
  if (Take("order by")) call.order = List([&] { return SortKey(); });
  call.ignore_nulls = Take("ignore nulls");
  Expect(")");
  CallSuffixes(call);
  return MakeExpr(std::move(call));
}

bool Parser::SpecialArguments(Expr& call) {
  const bool names_unit =
      (call.name == "extract" && Peek(1).key == "from") ||
      (spark() && Peek(1).key == "," &&
       IsAmong(call.name,
               "timestampadd timestampdiff dateadd datediff date_add date_diff timediff") &&
       IsAmong(Peek().key,
               "year quarter month week day dayofyear hour minute second millisecond microsecond"));
  if (names_unit) {
    const size_t start = at_;
    call.args = {TextExpr(Next().text)};
    Next();
    for (const ExprPtr& argument : Expressions()) call.args.push_back(argument);
    if (call.name == "extract") return true;
    if (call.args.size() == 3) {
      call.name = call.name.ends_with("add") ? "timestampadd" : "timestampdiff";
      return true;
    }
    // In date_add(day, 1), day is a column.
    call.args[0] = MakeExpr({.form = Expr::kName,
                             .parts = {tokens_[start].text},
                             .place = {text_, tokens_[start].offset}});
    return true;
  }
  if (call.name == "trim") {
    TrimArguments(call);
    return true;
  }
  if (!IsAmong(call.name, "position substring substr overlay")) return false;
  const auto operand = [&] { return call.name == "position" ? Binary(1) : Expression(); };
  do {
    call.args.push_back(operand());
    if (Sees("in")) call.label = "locate";
  } while (Take(",") || Take("in") || Take("placing") || Take("from") || Take("for"));
  return true;
}

void Parser::TrimArguments(Expr& call) {
  if (IsAmong(Peek().key, "both leading trailing") && !IsAmong(Peek(1).key, ") ,")) {
    const std::string side = Next().key;
    if (side != "both") call.name = side == "leading" ? "ltrim" : "rtrim";
  }
  if (!Sees("from")) call.args = Expressions();
  if (!Take("from")) return;
  // Spark takes the characters first, and Athena last.
  call.args.insert(spark() ? call.args.end() : call.args.begin(), Expression());
}

void Parser::CallSuffixes(Expr& call) {
  if (Take("within group")) {
    Expect("( order by");
    call.order = List([&] { return SortKey(); });
    Expect(")");
  }
  if (Take("filter (")) {
    Expect("where");
    call.filter = Expression();
    Expect(")");
  }
  call.ignore_nulls |= Take("ignore nulls");
  Take("respect nulls");
  if (!Take("over")) return;
  call.window = std::make_shared<WindowSpec>(Sees("(") ? Window() : WindowSpec{.base = Name()});
}

WindowSpec Parser::Window() {
  WindowSpec window;
  Expect("(");
  if (SeesName() && !IsAmong(Peek().key, "partition distribute order sort rows range groups"))
    window.base = Name();
  if (Take("partition by") || Take("distribute by")) window.partition = Expressions();
  if (Take("order by") || Take("sort by")) window.order = List([&] { return SortKey(); });
  if (IsAmong(Peek().key, "rows range groups")) {
    WindowFrame& frame = window.frame.emplace(WindowFrame{.unit = Upper(Next().key)});
    const bool has_end = Take("between");
    frame.start = Bound();
    if (has_end) {
      Expect("and");
      frame.end = Bound();
    }
  }
  Expect(")");
  return window;
}

FrameBound Parser::Bound() {
  if (Take("unbounded preceding")) return {FrameBound::kUnboundedPreceding};
  if (Take("unbounded following")) return {FrameBound::kUnboundedFollowing};
  if (Take("current row")) return {FrameBound::kCurrentRow};
  const ExprPtr offset = Binary(1);
  if (Take("preceding")) return {FrameBound::kPreceding, offset};
  if (!Take("following")) Fail("PRECEDING or FOLLOWING");
  return {FrameBound::kFollowing, offset};
}

ExprPtr Parser::SortKey() {
  Expr key{.form = Expr::kSortKey, .place = Here()};
  key.args = {Expression()};
  key.descending = !Take("asc") && Take("desc");
  if (Take("nulls first")) key.nulls_first = true;
  if (Take("nulls last")) key.nulls_first = false;
  return MakeExpr(std::move(key));
}

}  // namespace mastic
