#include "eval/partition_filter.h"

#include <numeric>
#include <span>

#include "base/clock.h"
#include "base/text.h"
#include "eval/binder.h"
#include "eval/evaluator.h"
#include "expr/parser.h"
#include "frame/cast.h"

namespace mastic {
namespace {

class KeyScope : public Scope {
 public:
  KeyScope(const Field& keys, const std::vector<ColumnId>& ids) : keys_(keys), ids_(ids) {}

  std::optional<Found> Find(const Expr& name) override {
    const int place = FindIgnoringCase(keys_, name.parts[0]);
    if (place >= 0) return Found{ColumnTerm(ids_[place], keys_.children[place])};
    if (Lower(name.parts[0]).starts_with("current_")) return std::nullopt;
    throw BadQuery("{} is not a partition key", name.parts[0])
        .Hint(keys_.children.empty() ? "The table has none."
                                     : fmt::format("The keys are: {}.", Join(ColumnNames())));
  }
  Names ColumnNames() const override { return ChildNames(keys_); }

 private:
  const Field& keys_;
  const std::vector<ColumnId>& ids_;
};

void CheckGlueGrammar(const Expr& expr) {
  const bool is_operator =
      expr.form == Expr::kCall &&
      IsAmong(expr.name, "= != < <= > >= and or not in between like isnull isnotnull");
  if (!is_operator && expr.form != Expr::kName && expr.form != Expr::kLiteral &&
      expr.name != "literal") {
    throw expr.place.Mark(
        BadQuery("The catalog takes only comparisons, IN, BETWEEN, LIKE, IS NULL, AND, OR and NOT")
            .Hint("A push_down_predicate may use functions too."));
  }
  for (const ExprPtr& argument : expr.args) CheckGlueGrammar(*argument);
}

using Ranges = std::vector<TextRange>;

Ranges Either(Ranges left, const Ranges& right) {
  left.insert(left.end(), right.begin(), right.end());
  std::ranges::sort(left, {}, &TextRange::least);
  Ranges merged;
  for (TextRange& range : left) {
    if (merged.empty() || merged.back().greatest < range.least) {
      merged.push_back(std::move(range));
    } else {
      merged.back().greatest = std::max(merged.back().greatest, range.greatest);
    }
  }
  return merged;
}

Ranges Both(const Ranges& left, const Ranges& right) {
  Ranges shared;
  for (auto a = left.begin(), b = right.begin(); a != left.end() && b != right.end();) {
    TextRange range{std::max(a->least, b->least), std::min(a->greatest, b->greatest)};
    if (range.least <= range.greatest) shared.push_back(std::move(range));
    ++(a->greatest < b->greatest ? a : b);
  }
  return shared;
}

/// Where the key's text must be for the test to hold.
Ranges AllowedTexts(const Term& test, ColumnId key) {
  if (test.op == Term::kOr || test.op == Term::kAnd) {
    Ranges ranges = AllowedTexts(*test.args[0], key);
    for (const TermPtr& other : std::span(test.args).subspan(1)) {
      ranges = test.op == Term::kOr ? Either(std::move(ranges), AllowedTexts(*other, key))
                                    : Both(ranges, AllowedTexts(*other, key));
    }
    return ranges;
  }
  TextRange range;
  if (test.op != Term::kCall || !IsAmong(test.name, "= < <= > >=")) return {range};
  for (const size_t side : {0, 1}) {
    const Term& other = *test.args[1 - side];
    if (test.args[side]->op != Term::kColumn || test.args[side]->column != key ||
        other.op != Term::kConstant || other.type.kind != Kind::kString || other.value->IsNull(0))
      continue;
    if (test.name[0] != "<>"[side]) range.least = other.value->Bytes(0);
    if (test.name[0] != "><"[side]) range.greatest = other.value->Bytes(0);
  }
  return {range};
}

}  // namespace

PartitionFilter::PartitionFilter(Field keys) : keys_(std::move(keys)) {}

void PartitionFilter::AddText(const std::string& text, bool is_glue) try {
  if (Trim(text).empty()) return;
  if (is_glue && text.size() > kMaxGlueExpression)
    throw BadInput("It is longer than the limit of {} characters", kMaxGlueExpression);
  Parser parser(text, is_glue ? Dialect::kAthena : Dialect::kSpark);
  const ExprPtr expr = parser.Expression();
  parser.ExpectEnd();
  if (is_glue) CheckGlueGrammar(*expr);
  std::vector<ColumnId> ids(keys_.children.size());
  std::ranges::generate(ids, NewColumnId);
  KeyScope scope(keys_, ids);
  const TermPtr test =
      AtTime(Binder(std::make_shared<SqlSettings>(), scope).BindCondition(expr), NowMicros());
  if (!test->can_be_evaluated()) throw BadQuery("It may use only the values of one partition");
  for (const TermPtr& part : Conjuncts(test)) tests_.push_back({part, ids, is_glue});
} catch (const Error& error) {
  throw error.At(is_glue ? "The partition expression" : "push_down_predicate");
}

void PartitionFilter::AddSparkPredicate(const std::string& predicate) { AddText(predicate, false); }
void PartitionFilter::AddGlueExpression(const std::string& expression) {
  AddText(expression, true);
}

void PartitionFilter::AddValues(const std::vector<std::string>& values) {
  std::vector<ColumnId> ids(values.size());
  std::ranges::generate(ids, NewColumnId);
  EmptyScope no_names;
  Binder binder(std::make_shared<SqlSettings>(), no_names);
  for (size_t i = 0; i < values.size(); ++i) {
    if (!values[i].empty())
      tests_.push_back({binder.Apply("=", {ColumnTerm(ids[i], Scalar(Kind::kString)),
                                           ValueTerm(Kind::kString, values[i])}),
                        ids, true});
  }
}

void PartitionFilter::AddTests(const Terms& tests, const std::vector<ColumnId>& ids) {
  for (const TermPtr& test : tests) {
    const auto is_key = [&](const Term* column) {
      return std::ranges::count(ids, column->column) > 0;
    };
    if (!ids.empty() && std::ranges::all_of(test->columns, is_key)) tests_.push_back({test, ids});
  }
}

std::vector<TextRange> PartitionFilter::RangesOf(size_t key) const {
  Ranges ranges(1);
  for (const Test& test : tests_) {
    if (key < test.ids.size()) ranges = Both(ranges, AllowedTexts(*test.term, test.ids[key]));
  }
  return ranges;
}

PartitionFilter PartitionFilter::OnKey(size_t key) const {
  PartitionFilter narrowed(MakeSchema({keys_.children[key]}));
  for (const Test& test : tests_) {
    const auto is_key = [&](const Term* column) { return column->column == test.ids[key]; };
    if (key < test.ids.size() && std::ranges::all_of(test.term->columns, is_key))
      narrowed.tests_.push_back({test.term, {test.ids[key]}, test.keeps_null_text});
  }
  return narrowed;
}

std::vector<int32_t> PartitionFilter::Passing(const std::vector<Column>& values) const {
  std::vector<int32_t> passing(values.empty() ? 0 : values[0].length);
  std::iota(passing.begin(), passing.end(), 0);
  for (const Test& test : tests_) {
    Tally unused;
    Rows rows(std::ssize(passing), unused);
    for (const Term* column : test.term->columns) {
      const auto key = std::ranges::find(test.ids, column->column) - test.ids.begin();
      std::vector<int32_t> picks = passing;
      for (int32_t& pick : picks)
        pick = values[key].Bytes(pick) == kNullPartition && !test.keeps_null_text ? -1 : pick;
      CastLosses losses;
      rows.Set(column->column,
               Cast(TakeOrNull(values[key], std::move(picks)), column->type, losses));
    }
    std::vector<int32_t> kept = rows.Matching(test.term);
    for (int32_t& row : kept) row = passing[row];
    passing = std::move(kept);
  }
  return passing;
}

}  // namespace mastic
