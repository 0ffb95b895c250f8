// Names, stars, casts and lambdas.

#include "eval/binder.h"

#include <numeric>

#include "base/clock.h"
#include "base/text.h"
#include "base/utf8.h"
#include "eval/evaluator.h"
#include "eval/sort_keys.h"
#include "expr/parser.h"
#include "frame/time/calendar.h"
#include "frame/time/sql_time.h"

namespace mastic {

TermPtr Scope::Subquery(const Expr& /*subquery*/, const TermPtr& /*compared*/, Binder& /*binder*/) {
  throw BadQuery("A subquery cannot stand here");
}

Binder::Binder(SettingsPtr settings, Scope& scope)
    : settings_(std::move(settings)), scope_(scope), context_{settings_->dialect} {}

TermPtr Binder::Bind(const ExprPtr& expr) {
  // A definition's own text is not the user's.
  if (context_.is_internal || !expr->place.text) return BindInPlace(expr);
  const Place outer = std::exchange(context_.place, expr->place);
  TermPtr term = expr->place.Around([&] { return BindInPlace(expr); });
  context_.place = outer;
  return term;
}

TermPtr Binder::BindInPlace(const ExprPtr& expr) {
  switch (expr->form) {
    case Expr::kLiteral:
      return MakeTerm({.op = Term::kConstant,
                       .type = WithNullable(TypeOf(*expr->value), expr->value->IsNull(0)),
                       .name = "literal",
                       .value = std::make_shared<Column>(*expr->value)});
    case Expr::kName: return BindName(*expr);
    case Expr::kCall: return BindCall(*expr);
    case Expr::kCast: return BindCast(*expr);
    case Expr::kAlias: return Bind(expr->args[0]);
    case Expr::kLambda: return BindLambda(expr);
    case Expr::kSubquery: return BindSubquery(*expr);
    case Expr::kStar: throw BadQuery("[INVALID_USAGE_OF_STAR_OR_REGEX] A star cannot stand here");
    default: throw BadQuery("asc and desc can be used only to sort");
  }
}

TermPtr Binder::BindCondition(const ExprPtr& expr) {
  const TermPtr test = Bind(expr);
  if (test->type.kind == Kind::kBoolean || test->type.kind == Kind::kNull)
    return Cast(test, Scalar(Kind::kBoolean));
  throw expr->place.Mark(BadQuery("[DATATYPE_MISMATCH] The condition {} is {}, not boolean",
                                  Label(*expr), TypeName(test->type, dialect())));
}

SortKey Binder::BindSortKey(const ExprPtr& expr) {
  const bool is_key = expr->form == Expr::kSortKey;
  const TermPtr value = Bind(is_key ? expr->args[0] : expr);
  if (Holds(value->type, Kind::kMap))
    throw expr->place.Mark(BadQuery("[DATATYPE_MISMATCH] Maps cannot be sorted"));
  return {Comparable(value), expr->descending,
          expr->nulls_first.value_or(dialect() == Dialect::kSpark && !expr->descending)};
}

const TermPtr* Binder::FindVariable(const std::string& name) const {
  for (auto variable = context_.variables.rbegin(); variable != context_.variables.rend();
       ++variable) {
    if (settings_->SameName(variable->first, name)) return &variable->second;
  }
  return nullptr;
}

TermPtr Binder::BindName(const Expr& name) {
  std::optional<Scope::Found> found;
  if (const TermPtr* variable = name.column == 0 ? FindVariable(name.parts[0]) : nullptr)
    found = {*variable};
  if (!found) found = scope_.Find(name);
  if (!found) {
    const std::string text = Join(name.parts, ".");
    if (IsAmong(Lower(text),
                "current_date current_timestamp localtimestamp current_user current_catalog "
                "current_schema"))
      return Apply(Lower(text), {});
    throw UnknownColumn(text, scope_.ColumnNames());
  }
  TermPtr term = found->term;
  for (size_t i = found->parts; i < name.parts.size(); ++i)
    term = Apply(".", {term, ValueTerm(Kind::kString, name.parts[i])});
  return term;
}

TermPtr Binder::BindCast(const Expr& cast) {
  const TermPtr value = Bind(cast.args[0]);
  Field to = cast.type;
  const bool athena = dialect() == Dialect::kAthena;
  if (cast.name == "literal" && IsTimestamp(to.kind)) {
    const auto time = ParseSqlTimestamp(value->value->Bytes(0), athena);
    if (athena && time && time->zone != nullptr)
      to = {{"", Kind::kTimestamp, time->zone->number()}, {}};
  }
  if (athena && (IsJson(to) || IsJson(value->type)) && !SameType(to, value->type) &&
      value->type.kind != Kind::kNull) {
    if (IsJson(to)) return Expand("_as_json($1)", {value});
    return Expand(
        cast.name == "try_cast" ? "try(_from_json_value($1, $2))" : "_from_json_value($1, $2)",
        {value, NullTerm(to)});
  }
  const int most_characters = to.kind == Kind::kString ? std::exchange(to.precision, 0) : 0;
  std::optional<CastMode> mode;
  if (cast.name != "cast") mode = cast.name == "try_cast" ? CastMode::kTry : CastMode::kStrict;
  // Spark reads these words as dates, but only in constants.
  const bool is_word = !athena && value->op == Term::kConstant &&
                       value->type.kind == Kind::kString &&
                       (to.kind == Kind::kDate || IsTimestamp(to.kind));
  const std::string word = is_word ? Lower(Trim(value->value->Bytes(0))) : "";
  if (word == "now") return Cast(Apply("now", {}), to);
  if (word == "epoch") return Cast(ValueTerm(Kind::kTimestamp, int64_t{0}), to);
  if (IsAmong(word, "yesterday today tomorrow"))
    return Cast(
        Expand("date_add(current_date(), $1)", {ValueTerm(Kind::kInt, word == "today"      ? 0
                                                                      : word == "tomorrow" ? 1
                                                                                           : -1)}),
        to);
  const TermPtr result = Cast(value, to, mode);
  if (cast.name == "literal") {
    if (result->op != Term::kConstant)
      throw BadSyntax("{} is not a valid {}", Excerpt(value->value->Bytes(0)),
                      TypeName(to, dialect()));
    return ConstantTerm(*result->value);
  }
  if (most_characters > 0)
    return Expand("substr($1, 1, $2)", {result, ValueTerm(Kind::kInt, most_characters)});
  // A cast makes a literal an ordinary value of its type.
  return result->op == Term::kConstant && result == value ? ConstantTerm(*result->value) : result;
}

TermPtr Binder::Cast(const TermPtr& value, const Field& to, std::optional<CastMode> mode) {
  const CastMode usual = dialect() == Dialect::kSpark ? CastMode::kLenient : CastMode::kStrict;
  return CastTerm(value, to, mode.value_or(usual), dialect(), settings_, context_.place);
}

TermPtr Binder::BindSubquery(const Expr& subquery) {
  TermPtr term =
      scope_.Subquery(subquery, subquery.args.empty() ? nullptr : Bind(subquery.args[0]), *this);
  Names used;
  for (const Term* column : term->columns) used.push_back(scope_.NameOf(column->column));
  labels_[&subquery] = Join(used);
  return term;
}

TermPtr Binder::BindLambda(const ExprPtr& lambda) {
  const auto apply = [this, lambda, context = context_](const Terms& args) {
    if (lambda->parts.size() > args.size())
      throw BadQuery("The lambda has {}, but is given {}",
                     Counted(std::ssize(lambda->parts), "parameter"), args.size());
    const Within within(*this, context);
    for (size_t i = 0; i < lambda->parts.size(); ++i)
      context_.variables.emplace_back(lambda->parts[i], args[i]);
    return Bind(lambda->args[0]);
  };
  return MakeTerm({.op = Term::kLambda, .apply = apply});
}

TermPtr Binder::Expand(const Call& call, const std::string& sql, Dialect dialect) {
  const bool by_user = !call.name.empty() && context_.expanding == nullptr;
  const Within within(
      *this,
      {dialect, {}, by_user ? &call : context_.expanding, true, context_.clauses, context_.place});
  for (size_t i = 0; i < call.args.size(); ++i)
    context_.variables.emplace_back(fmt::format("${}", i + 1), call.args[i]);
  return Bind(ParseExpression(sql));
}

Exprs Binder::ExpandStar(const Expr& star) {
  std::optional<Exprs> columns = scope_.Expand(star);
  if (!columns) {
    if (star.parts.empty()) throw BadQuery("A star needs a table to stand for");
    const ExprPtr name = NameExpr(star.parts);
    const TermPtr value = Bind(name);
    if (value->type.kind != Kind::kStruct)
      throw BadQuery("Only a table or struct can stand before a star, and {} is neither",
                     Label(*name));
    columns.emplace();
    for (const Field& field : value->type.children)
      columns->push_back(AliasExpr(CallExpr(".", {name, TextExpr(field.name)}), field.name));
  }
  for (const ExprPtr& excepted : star.args) {
    const uint64_t fingerprint = Bind(excepted)->fingerprint;
    if (std::erase_if(*columns, [&](const ExprPtr& column) {
          return Bind(column)->fingerprint == fingerprint;
        }) == 0)
      throw Unsupported("EXCEPT is supported only for whole columns of the star");
  }
  return *columns;
}

Exprs Binder::ExpandStars(const Exprs& exprs) {
  Exprs expanded;
  for (const ExprPtr& expr : exprs) {
    const Exprs columns = expr->form == Expr::kStar
                              ? expr->place.Around([&] { return ExpandStar(*expr); })
                              : Exprs{expr};
    expanded.insert(expanded.end(), columns.begin(), columns.end());
  }
  return expanded;
}

Column EvaluateConstant(const ExprPtr& expr, const SettingsPtr& settings) {
  EmptyScope scope;
  const TermPtr term = AtTime(Binder(settings, scope).Bind(expr), NowMicros());
  if (!term->can_be_evaluated()) throw expr->place.Mark(BadQuery("Only a constant can stand here"));
  Tally unused;
  Column value = *Rows(1, unused).Evaluate(term);
  Relabel(value, term->type);
  return value;
}

Error UnknownColumn(const std::string& name, Names known) {
  const std::string nearest = Suggestions(name.substr(name.rfind('.') + 1), std::move(known), 5);
  const Error error = BadQuery("[UNRESOLVED_COLUMN] The column `{}` cannot be resolved", name);
  return nearest.empty() ? error : error.Hint(fmt::format("Did you mean one of: {}?", nearest));
}

int64_t EditDistance(std::u32string_view left, std::u32string_view right) {
  std::vector<int64_t> costs(right.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char32_t code : left) {
    int64_t diagonal = costs[0]++;
    for (size_t i = 0; i < right.size(); ++i)
      diagonal = std::exchange(costs[i + 1], std::min({costs[i] + 1, costs[i + 1] + 1,
                                                       diagonal + (code == right[i] ? 0 : 1)}));
  }
  return costs.back();
}

std::string Suggestions(std::string_view name, Names candidates, size_t most) {
  const auto codes = [](std::string_view text) {
    return CodePoints(Lower(text.substr(0, BytesOfCharacters(text, 64))));
  };
  std::vector<std::pair<int64_t, std::string>> ranked;
  for (std::string& candidate : candidates)
    ranked.emplace_back(EditDistance(codes(name), codes(candidate)), std::move(candidate));
  std::ranges::sort(ranked);
  Names nearest;
  for (size_t i = 0; i < std::min(most, ranked.size()); ++i) nearest.push_back(ranked[i].second);
  return Join(nearest);
}

}  // namespace mastic
