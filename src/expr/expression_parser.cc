// Operators and predicates, from the loosest to the tightest.

#include "base/text.h"
#include "expr/parser.h"

namespace mastic {
namespace {

/// How tightly a binary operator binds, or 0.
int Precedence(std::string_view key, Dialect dialect) {
  if (IsAmong(key, "* / %")) return 6;
  if (IsAmong(key, "+ -")) return 5;
  if (dialect == Dialect::kAthena) return key == "||" ? 4 : 0;
  if (key == "div") return 6;
  if (key == "||") return 5;
  if (IsAmong(key, "<< >> >>>")) return 4;
  if (key == "&") return 3;
  if (key == "^") return 2;
  return key == "|" ? 1 : 0;
}

/// (a, b) IN (query) as EXISTS, which compares field by field. For NOT IN, a row that might match
/// counts as one that does.
ExprPtr RowIn(const Expr& in, bool for_not_in) {
  Query rows{.form = Query::kAlias, .inputs = {in.query}, .name = {"$rows"}, .place = in.place};
  ExprPtr all;
  for (const ExprPtr& field : in.args[0]->args) {
    ExprPtr test = CallExpr(
        "=",
        {field,
         NameExpr({rows.columns.emplace_back(fmt::format("$field{}", rows.columns.size()))})},
        in.place);
    if (for_not_in) test = CallExpr("coalesce", {test, BoolExpr(true)});
    all = all ? CallExpr("and", {all, test}) : test;
  }
  Query matching{.form = Query::kSelect,
                 .inputs = {MakeQuery(std::move(rows))},
                 .condition = all,
                 .select = {.items = {IntExpr(1)}}};
  return MakeExpr({.form = Expr::kSubquery,
                   .name = "EXISTS",
                   .query = MakeQuery(std::move(matching)),
                   .place = in.place});
}

ExprPtr NegatedIf(bool negated, ExprPtr test, const Place& place) {
  return negated ? CallExpr("not", {std::move(test)}, place) : test;
}

}  // namespace

bool Parser::SeesLambda() const {
  if (SeesName()) return Peek(1).key == "->";
  if (!Sees("(")) return false;
  size_t ahead = 1;
  while (SeesName(ahead) && Peek(ahead + 1).key == ",") ahead += 2;
  return SeesName(ahead) && Peek(ahead + 1).key == ")" && Peek(ahead + 2).key == "->";
}

ExprPtr Parser::Expression() {
  const Nested nested(*this);
  if (SeesLambda()) {
    Expr lambda{.form = Expr::kLambda, .place = Here()};
    lambda.parts = Sees("(") ? NameList() : Names{Name()};
    Expect("->");
    lambda.args = {Expression()};
    return MakeExpr(std::move(lambda));
  }
  const auto chain = [&](const char* word, const auto& operand) {
    ExprPtr left = operand();
    for (Place place = Here(); Take(word); place = Here())
      left = CallExpr(word, {left, operand()}, place);
    return left;
  };
  return chain("or", [&] { return chain("and", [&] { return Negation(); }); });
}

ExprPtr Parser::Negation() {
  const Place place = Here();
  if (!Take("not") && !Take("!")) return Predicate();
  const Nested nested(*this);
  return CallExpr("not", {Negation()}, place);
}

ExprPtr Parser::Predicate() {
  ExprPtr value = Binary(1);
  while (true) {
    const Place place = Here();
    if (IsAmong(Peek().key, "= == <> != < <= > >= <=>")) {
      std::string name = Next().key;
      if (name == "==") name = "=";
      if (name == "<>") name = "!=";
      if (IsAmong(Peek().key, "any some all") && Peek(1).key == "(") {
        name += Next().key == "all" ? " ALL" : " ANY";
        value = Subquery(name, {value}, place);
      } else {
        value = CallExpr(name, {value, Binary(1)}, place);
      }
      continue;
    }
    if (Take("is")) {
      value = IsTest(value, place);
      continue;
    }
    const bool negated = Sees("not");
    if (!IsAmong(Peek(negated ? 1 : 0).key, "between in like ilike rlike regexp")) return value;
    // In position(a IN b), IN is no test.
    if (Sees("in") && Peek(1).key != "(") return value;
    Take("not");
    if (Take("between")) {
      const ExprPtr low = Binary(1);
      Expect("and");
      value = CallExpr("between", {value, low, Binary(1)}, place);
    } else {
      const bool is_row = value->form == Expr::kCall && IsAmong(value->name, "struct row") &&
                          value->args.size() > 1;
      value = Take("in") ? InTest(value, place) : LikeTest(value, place);
      if (is_row && value->form == Expr::kSubquery) value = RowIn(*value, negated);
    }
    value = NegatedIf(negated, value, place);
  }
}

ExprPtr Parser::IsTest(const ExprPtr& value, const Place& place) {
  const bool negated = Take("not");
  if (Take("null") || Take("unknown"))
    return CallExpr(negated ? "isnotnull" : "isnull", {value}, place);
  if (Take("distinct from"))
    return NegatedIf(!negated, CallExpr("<=>", {value, Binary(1)}, place), place);
  if (!Sees("true") && !Sees("false")) Fail("NULL, TRUE, FALSE or DISTINCT FROM");
  return NegatedIf(negated, CallExpr("<=>", {value, Primary()}, place), place);
}

ExprPtr Parser::InTest(const ExprPtr& value, const Place& place) {
  Expect("(");
  const bool has_query = SeesQuery();
  --at_;
  if (has_query) return Subquery("= ANY", {value}, place);
  Expect("(");
  Exprs args = Expressions();
  Expect(")");
  args.insert(args.begin(), value);
  return CallExpr("in", std::move(args), place);
}

ExprPtr Parser::LikeTest(const ExprPtr& value, const Place& place) {
  const std::string name = Sees("regexp") ? (Next(), "rlike") : Next().key;
  if (IsAmong(Peek().key, "any some all") && Peek(1).key == "(") {
    const char* joiner = Next().key == "all" ? "and" : "or";
    Expect("(");
    ExprPtr all;
    for (const ExprPtr& pattern : Expressions()) {
      const ExprPtr test = CallExpr(name, {value, pattern}, place);
      all = all ? CallExpr(joiner, {all, test}, place) : test;
    }
    Expect(")");
    return all;
  }
  Exprs args = {value, Binary(1)};
  if (Take("escape")) args.push_back(Binary(1));
  return CallExpr(name, std::move(args), place);
}

ExprPtr Parser::Binary(int least_precedence) {
  ExprPtr left = Unary();
  for (int precedence = 0; (precedence = Precedence(Peek().key, dialect_)) >= least_precedence;) {
    const Place place = Here();
    const std::string name = Next().key;
    left = CallExpr(name == "||" ? "concat" : name, {left, Binary(precedence + 1)}, place);
  }
  return left;
}

ExprPtr Parser::Unary() {
  const Place place = Here();
  if (!IsAmong(Peek().key, "- + ~")) return Postfix(Primary());
  const std::string sign = Next().key;
  if (sign == "-" && Peek().type == Token::kNumber) return Postfix(Number(/*negative=*/true));
  const Nested nested(*this);
  return CallExpr(sign == "~" ? sign : "unary" + sign, {Unary()}, place);
}

ExprPtr Parser::Postfix(ExprPtr value) {
  while (true) {
    const Place place = Here();
    if (Take("[")) {
      value = CallExpr("[]", {value, Expression()}, place);
      Expect("]");
    } else if (Take(".")) {
      value = CallExpr(".", {value, TextExpr(Name())}, place);
    } else if (Take("::")) {
      value = MakeExpr(
          {.form = Expr::kCast, .name = "cast", .args = {value}, .type = Type(), .place = place});
    } else if (!spark() && Take("at time zone")) {
      value = CallExpr("at_timezone", {value, Primary()}, place);
    } else {
      return value;
    }
  }
}

ExprPtr Parser::Primary() {
  const Place place = Here();
  const Token& token = Peek();
  if (token.type == Token::kNumber) return Number(/*negative=*/false);
  if (token.type == Token::kString) return TextExpr(String());
  if (token.type == Token::kBinary)
    return LiteralExpr(OneValue(Scalar(Kind::kBinary), Next().text));
  if (Sees("(")) return Parenthesized();
  if (IsAmong(token.key, "? : $")) return Parameter();
  if (Take("*")) return MakeExpr({.form = Expr::kStar, .place = place});
  if (!SeesName() || IsAmong(token.key, "from select where and or when then as"))
    Fail("an expression");
  if (Take("null")) return NullExpr();
  if (Sees("true") || Sees("false")) return BoolExpr(Next().key == "true");
  if (Sees("case") && (Peek(1).type != Token::kSymbol || IsAmong(Peek(1).key, "( - $")) &&
      Peek(1).key != "from" && Peek(1).type != Token::kEnd)
    return Case();
  if (ExprPtr literal = TypedLiteral()) return literal;
  if (Take("array [")) {
    Exprs elements = Sees("]") ? Exprs() : Expressions();
    Expect("]");
    return CallExpr("array", std::move(elements), place);
  }
  if (Take("exists (")) {
    const bool has_query = SeesQuery();
    at_ -= has_query ? 1 : 2;
    if (has_query) return Subquery("EXISTS", {}, place);
  }
  if (Peek(1).key == "(") return Call();
  Names parts = {Name()};
  while (Sees(".") && SeesName(1)) parts.push_back((Next(), Name()));
  const Expr::Form form = Take(". *") ? Expr::kStar : Expr::kName;
  return MakeExpr({.form = form, .parts = std::move(parts), .place = place});
}

ExprPtr Parser::Parameter() {
  const Place place = Here();
  const std::string mark = Next().key;
  if (mark == "$") {
    // An argument of a function that is defined in SQL, which may be a lambda.
    if (Peek().type != Token::kNumber) Fail("a number");
    const std::string name = "$" + Next().text;
    if (!Take("(")) return MakeExpr({.form = Expr::kName, .parts = {name}, .place = place});
    Exprs args = Expressions();
    Expect(")");
    return CallExpr(name, std::move(args), place);
  }
  const auto found = parameters_.find(mark == "?" ? std::to_string(next_parameter_++) : Name());
  if (found == parameters_.end()) throw place.Mark(BadQuery("The parameter has no value"));
  return found->second;
}

ExprPtr Parser::Subquery(std::string name, Exprs args, const Place& place) {
  Expect("(");
  QueryPtr query = FullQuery();
  Expect(")");
  return MakeExpr({.form = Expr::kSubquery,
                   .name = std::move(name),
                   .args = std::move(args),
                   .query = std::move(query),
                   .place = place});
}

ExprPtr Parser::Parenthesized() {
  const Place place = Here();
  Expect("(");
  if (SeesQuery()) {
    --at_;
    return Subquery("", {}, place);
  }
  Exprs items = List([&] { return SelectItem(); });
  Expect(")");
  if (items.size() == 1) return items[0];
  Names labels;
  for (const ExprPtr& item : items) {
    const size_t index = labels.size();
    labels.push_back(fmt::format(
        "{}, {{{}}}", item->parts.empty() ? fmt::format("col{}", index + 1) : item->parts.back(),
        index));
  }
  return MakeExpr({.form = Expr::kCall,
                   .name = spark() ? "struct" : "row",
                   .args = std::move(items),
                   .label = "named_struct(" + Join(labels) + ")",
                   .place = place});
}

ExprPtr Parser::Case() {
  const Place place = Here();
  Expect("case");
  const ExprPtr subject = Sees("when") ? nullptr : Expression();
  Exprs args;
  do {
    Expect("when");
    const Place test_place = Here();
    const ExprPtr test = Expression();
    args.push_back(subject ? CallExpr("=", {subject, test}, test_place) : test);
    Expect("then");
    args.push_back(Expression());
  } while (Sees("when"));
  if (Take("else")) args.push_back(Expression());
  Expect("end");
  return CallExpr("case", std::move(args), place);
}

ExprPtr Parser::SelectItem() {
  const Place place = Here();
  ExprPtr item = Expression();
  if (item->form == Expr::kStar) {
    if (!Sees("except (") || IsAmong(Peek(2).key, "select (")) return item;
    Expr star = *item;
    Expect("except (");
    star.args = Expressions();
    Expect(")");
    return MakeExpr(std::move(star));
  }
  Names names;
  if (Sees("as (")) {
    Next();
    names = NameList();
  } else if (std::string alias = OptionalAlias(); !alias.empty()) {
    names = {std::move(alias)};
  }
  if (names.empty()) return item;
  return MakeExpr(
      {.form = Expr::kAlias, .args = {item}, .parts = std::move(names), .place = place});
}

}  // namespace mastic
