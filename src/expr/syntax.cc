#include "expr/syntax.h"

#include <numeric>

#include "base/text.h"
#include "base/utf8.h"

namespace mastic {

Error Place::Mark(const Error& error) const {
  if (!text || error.has_place() || error.kind() == ErrorKind::kStopped) return error;
  const std::string_view before = std::string_view(*text).substr(0, offset);
  const std::string_view rest = std::string_view(*text).substr(offset);
  const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
  const std::string near = Excerpt(line.substr(0, BytesOfCharacters(line, 24)));
  return error.At(fmt::format("line {}:{}, at {}", std::ranges::count(before, '\n') + 1,
                              CountCharacters(before.substr(before.rfind('\n') + 1)) + 1,
                              rest.empty() ? "the end" : near));
}

ExprPtr MakeExpr(Expr expr) {
  expr.depth = expr.query ? expr.query->depth + 1 : 1;
  for (const ExprPtr& argument : expr.args) expr.depth = std::max(expr.depth, argument->depth + 1);
  if (expr.depth > kMaxExpressionDepth) {
    throw expr.place.Mark(
        BadQuery("The expression nests deeper than the limit of {} levels", kMaxExpressionDepth)
            .Hint("Use IN for a long chain of OR, or compute it in several columns."));
  }
  return std::make_shared<Expr>(std::move(expr));
}

QueryPtr MakeQuery(Query query) {
  for (const QueryPtr& input : query.inputs) query.depth = std::max(query.depth, input->depth + 1);
  if (query.depth > kMaxExpressionDepth) {
    throw query.place.Mark(
        BadQuery("The query nests deeper than the limit of {} levels", kMaxExpressionDepth));
  }
  return std::make_shared<Query>(std::move(query));
}

ExprPtr LiteralExpr(Column value) {
  return MakeExpr({.form = Expr::kLiteral, .value = std::make_shared<Column>(std::move(value))});
}

ExprPtr IntExpr(int32_t value) { return LiteralExpr(OneValue(Scalar(Kind::kInt), value)); }
ExprPtr TextExpr(std::string_view text) {
  return LiteralExpr(OneValue(Scalar(Kind::kString), text));
}
ExprPtr BoolExpr(bool value) { return LiteralExpr(OneValue(Scalar(Kind::kBoolean), value)); }
ExprPtr NullExpr() { return LiteralExpr(MakeColumn(Scalar(Kind::kNull), 1)); }
ExprPtr NameExpr(Names parts) { return MakeExpr({.form = Expr::kName, .parts = std::move(parts)}); }

ExprPtr CallExpr(std::string name, Exprs args, Place place) {
  return MakeExpr({.form = Expr::kCall,
                   .name = std::move(name),
                   .args = std::move(args),
                   .place = std::move(place)});
}

ExprPtr CastExpr(ExprPtr value, Field type) {
  return MakeExpr(
      {.form = Expr::kCast, .name = "cast", .args = {std::move(value)}, .type = std::move(type)});
}

ExprPtr AliasExpr(ExprPtr value, std::string name) {
  return MakeExpr({.form = Expr::kAlias, .args = {std::move(value)}, .parts = {std::move(name)}});
}

ExprPtr MapArguments(const ExprPtr& expr, const std::function<ExprPtr(const ExprPtr&)>& change) {
  if (expr->args.empty()) return expr;
  Expr copy = *expr;
  for (ExprPtr& argument : copy.args) argument = change(argument);
  return MakeExpr(std::move(copy));
}

std::vector<std::vector<size_t>> RollupSets(size_t count) {
  std::vector<std::vector<size_t>> sets;
  for (size_t kept = count + 1; kept-- > 0;) {
    std::vector<size_t>& set = sets.emplace_back(kept);
    std::iota(set.begin(), set.end(), 0);
  }
  return sets;
}

std::vector<std::vector<size_t>> CubeSets(size_t count) {
  constexpr size_t kMostKeys = 12;
  if (count > kMostKeys) throw BadQuery("A CUBE may have at most {} keys", kMostKeys);
  std::vector<std::vector<size_t>> sets(size_t{1} << count);
  for (size_t left_out = 0; left_out < sets.size(); ++left_out) {
    for (size_t key = 0; key < count; ++key) {
      if ((left_out >> (count - 1 - key) & 1) == 0) sets[left_out].push_back(key);
    }
  }
  return sets;
}

}  // namespace mastic
