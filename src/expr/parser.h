#pragma once

#include <map>
#include <string>
#include <vector>

#include "expr/lexer.h"
#include "expr/syntax.h"

namespace mastic {

/// How deeply parentheses, calls and subqueries may nest in SQL.
inline constexpr int kMaxSqlNesting = 200;

/// What stands for `:name` and, under "0", "1" and so on, for each `?`.
using Parameters = std::map<std::string, ExprPtr>;

/// Reads SQL of either dialect. Faults are kSyntax errors that give their place.
class Parser {
 public:
  Parser(std::string text, Dialect dialect, Parameters parameters = {});

  ExprPtr Expression();
  /// An expression with an optional alias, or a star.
  ExprPtr SelectItem();
  QueryPtr FullQuery();
  Field Type();
  /// A type's name and what may follow it in a list of columns. `comment` gets its COMMENT.
  Field ColumnDefinition(std::string* comment = nullptr);

  // Tokens. Keys are words in lower case, or symbols; several are separated by blanks.

  const Token& Peek(size_t ahead = 0) const;
  const Token& Next();
  bool Sees(std::string_view keys) const;
  bool Take(std::string_view keys);
  void Expect(std::string_view keys);
  /// Allows a semicolon first.
  void ExpectEnd();
  [[noreturn]] void Fail(std::string_view expected) const;
  Place Here() const { return {text_, Peek().offset}; }
  /// The text from the next token on.
  std::string_view Rest() const { return std::string_view(*text_).substr(Peek().offset); }
  Dialect dialect() const { return dialect_; }
  bool SeesQuery() const;

  std::string Name();
  Names DottedName();
  /// Names in parentheses.
  Names NameList();
  std::string String();

  /// What `read` gives, once or more, with commas between.
  template <typename Read>
  auto List(Read read) {
    std::vector<decltype(read())> items;
    do items.push_back(read());
    while (Take(","));
    return items;
  }

 private:
  /// Counts one level of nesting for as long as it lives.
  class Nested;

  bool spark() const { return dialect_ == Dialect::kSpark; }
  bool SeesName(size_t ahead = 0) const;
  /// The alias that follows, with or without AS, or "".
  std::string OptionalAlias();
  Exprs Expressions();

  // expression_parser.cc
  ExprPtr Negation();
  ExprPtr Predicate();
  ExprPtr IsTest(const ExprPtr& value, const Place& place);
  ExprPtr InTest(const ExprPtr& value, const Place& place);
  ExprPtr LikeTest(const ExprPtr& value, const Place& place);
  ExprPtr Binary(int least_precedence);
  ExprPtr Unary();
  ExprPtr Postfix(ExprPtr value);
  ExprPtr Primary();
  ExprPtr Parenthesized();
  ExprPtr Case();
  ExprPtr Subquery(std::string name, Exprs args, const Place& place);
  ExprPtr Parameter();
  bool SeesLambda() const;

  // call_parser.cc
  ExprPtr Call();
  bool SpecialArguments(Expr& call);
  void TrimArguments(Expr& call);
  void CallSuffixes(Expr& call);
  WindowSpec Window();
  FrameBound Bound();
  ExprPtr SortKey();

  // literal_parser.cc
  ExprPtr Number(bool negative);
  ExprPtr TypedLiteral();
  ExprPtr Interval();
  std::optional<int> TakeUnit();
  Field NestedType(const std::string& name);
  void CloseAngle();

  // query_parser.cc
  QueryPtr SetOperations(bool only_intersections);
  QueryPtr QueryTerm();
  QueryPtr Select();
  QueryPtr Values();
  QueryPtr OrderAndLimit(QueryPtr query, bool owns_select);
  Grouping GroupBy();
  std::vector<Exprs> GroupingElement();
  Exprs GroupingSet();

  // from_parser.cc
  QueryPtr From();
  QueryPtr Joins(QueryPtr left);
  std::string JoinType();
  QueryPtr Relation();
  QueryPtr Aliased(QueryPtr query);
  QueryPtr LateralView(QueryPtr left);
  QueryPtr Pivot(QueryPtr input);
  QueryPtr Unpivot(QueryPtr input);
  QueryPtr Sample(QueryPtr input);

  std::shared_ptr<const std::string> text_;
  Dialect dialect_;
  Parameters parameters_;
  std::vector<Token> tokens_;
  size_t at_ = 0;
  int nesting_ = 0;
  int next_parameter_ = 0;
};

class Parser::Nested {
 public:
  explicit Nested(Parser& parser);
  Nested(const Nested&) = delete;
  ~Nested() { --parser_.nesting_; }

 private:
  Parser& parser_;
};

/// A whole text that is one expression, perhaps with an alias.
ExprPtr ParseExpression(std::string text, Dialect dialect = Dialect::kSpark);

/// A type or, as a struct, a list of columns: "a INT, b STRING".
Field ParseSparkType(std::string text);

/// What a DataFrame takes for a column's name: "a", "s.b", "`a.b`", "t.*".
ExprPtr ParseColumnName(std::string_view name);

/// The parts of a table's name: "db.`a b`".
Names ParseDottedName(std::string text);
/// The months or microseconds in a text such as "1-6" or "2 03:04", whose units `type` gives.
std::optional<int64_t> ParseIntervalFields(std::string_view text, const Field& type);

}  // namespace mastic
