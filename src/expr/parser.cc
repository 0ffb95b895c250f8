// The parser's tokens and names.

#include "expr/parser.h"

#include "base/text.h"

namespace mastic {
namespace {

/// Words that end an item or a table, and so cannot be its alias without AS.
constexpr std::string_view kClauseWords =
    "from where group having order limit offset fetch union intersect except minus window qualify "
    "join inner left right full cross natural semi anti on using lateral pivot unpivot tablesample "
    "sort cluster distribute select with as and or not in is when then else end for";

/// Calls `visit` with each key until it gives false.
template <typename Visit>
bool AllKeys(std::string_view keys, Visit visit) {
  for (size_t index = 0; !keys.empty(); ++index) {
    const size_t size = std::min(keys.find(' '), keys.size());
    if (!visit(index, keys.substr(0, size))) return false;
    keys.remove_prefix(std::min(size + 1, keys.size()));
  }
  return true;
}

}  // namespace

Parser::Parser(std::string text, Dialect dialect, Parameters parameters)
    : text_(std::make_shared<std::string>(std::move(text))),
      dialect_(dialect),
      parameters_(std::move(parameters)) {
  tokens_ = Tokenize(text_, dialect);
}

Parser::Nested::Nested(Parser& parser) : parser_(parser) {
  if (parser.nesting_ == kMaxSqlNesting) {
    throw parser.Here().Mark(
        BadSyntax("The SQL nests deeper than the limit of {} levels", kMaxSqlNesting));
  }
  ++parser.nesting_;
}

const Token& Parser::Peek(size_t ahead) const {
  return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
}

const Token& Parser::Next() {
  const Token& token = Peek();
  at_ = std::min(at_ + 1, tokens_.size() - 1);
  return token;
}

bool Parser::Sees(std::string_view keys) const {
  return AllKeys(keys, [&](size_t index, std::string_view key) { return Peek(index).key == key; });
}

bool Parser::Take(std::string_view keys) {
  if (!Sees(keys)) return false;
  at_ += std::ranges::count(keys, ' ') + 1;
  return true;
}

void Parser::Expect(std::string_view keys) {
  AllKeys(keys, [&](size_t /*index*/, std::string_view key) {
    if (!Take(key)) Fail(IsLetter(key[0]) ? Upper(key) : fmt::format("\"{}\"", key));
    return true;
  });
}

void Parser::ExpectEnd() {
  const bool ended = Take(";");
  while (Take(";")) continue;
  if (Peek().type == Token::kEnd) return;
  Fail(ended ? "only one statement" : "the end of the statement");
}

void Parser::Fail(std::string_view expected) const {
  throw Here().Mark(BadSyntax("Syntax error: expected {}", expected));
}

bool Parser::SeesName(size_t ahead) const {
  return Peek(ahead).type == Token::kWord || Peek(ahead).type == Token::kQuotedName;
}

bool Parser::SeesQuery() const {
  size_t ahead = 0;
  while (Peek(ahead).key == "(") ++ahead;
  const bool has_more =
      Peek(ahead + 1).type != Token::kSymbol || IsAmong(Peek(ahead + 1).key, "( * - + ? : ~ ! $");
  if (!IsAmong(Peek(ahead).key, "select with values table") || !has_more) return false;
  if (Peek(ahead).key == "values" && Peek(ahead + 1).type == Token::kEnd) return false;
  // In "((SELECT 1) + 2)" and "((SELECT 1) t JOIN u)", the outer parentheses hold no query.
  size_t open = ahead;
  for (size_t depth = ahead; open > 0 && Peek(ahead).type != Token::kEnd; ++ahead) {
    if (Peek(ahead).key == "(") ++depth;
    if (Peek(ahead).key != ")" || --depth >= open) continue;
    open = depth;
    const Token& after = Peek(ahead + 1);
    if (after.type != Token::kEnd &&
        !IsAmong(after.key, ") ; union intersect except minus order limit offset fetch with"))
      return false;
  }
  return true;
}

std::string Parser::Name() {
  if (!SeesName()) Fail("a name");
  return Next().text;
}

Names Parser::DottedName() {
  Names parts = {Name()};
  while (Take(".")) parts.push_back(Name());
  return parts;
}

Names Parser::NameList() {
  Expect("(");
  Names names = List([&] { return Name(); });
  Expect(")");
  return names;
}

std::string Parser::String() {
  if (Peek().type != Token::kString) Fail("a string in quotes");
  std::string text = Next().text;
  while (spark() && Peek().type == Token::kString) text += Next().text;
  return text;
}

std::string Parser::OptionalAlias() {
  if (Take("as")) return Name();
  return SeesName() && !IsAmong(Peek().key, kClauseWords) ? Name() : "";
}

Exprs Parser::Expressions() {
  return List([&] { return Expression(); });
}

ExprPtr ParseExpression(std::string text, Dialect dialect) {
  Parser parser(std::move(text), dialect);
  ExprPtr expr = parser.SelectItem();
  parser.ExpectEnd();
  return expr;
}

Names ParseDottedName(std::string text) {
  Parser parser(std::move(text), Dialect::kSpark);
  Names parts = parser.DottedName();
  parser.ExpectEnd();
  return parts;
}

Field ParseSparkType(std::string text) {
  Parser parser(std::move(text), Dialect::kSpark);
  const Token& second = parser.Peek(1);
  const bool is_list = (second.type == Token::kWord || second.key == ":") &&
                       !parser.Sees("interval") && !parser.Sees("double precision");
  Field type =
      is_list ? MakeSchema(parser.List([&] { return parser.ColumnDefinition(); })) : parser.Type();
  parser.ExpectEnd();
  return type;
}

ExprPtr ParseColumnName(std::string_view name) {
  Names parts(1);
  bool quoted = false;
  for (size_t at = 0; at < name.size(); ++at) {
    if (quoted && name.substr(at).starts_with("``")) {
      parts.back() += name[at++];
    } else if (name[at] == '`') {
      quoted = !quoted;
    } else if (name[at] == '.' && !quoted) {
      parts.emplace_back();
    } else {
      parts.back() += name[at];
    }
  }
  if (quoted) throw BadQuery("The column name {} has an unpaired backtick", Excerpt(name));
  if (name != "*" && !name.ends_with(".*")) return NameExpr(std::move(parts));
  parts.pop_back();
  return MakeExpr({.form = Expr::kStar, .parts = std::move(parts)});
}

}  // namespace mastic
