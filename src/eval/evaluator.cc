#include "eval/evaluator.h"

#include <numeric>

#include "base/stop.h"

namespace mastic {
namespace {

Vector Whole(Column column) { return {std::make_shared<Column>(std::move(column))}; }

std::vector<int32_t> AllRows(int64_t count) {
  std::vector<int32_t> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

/// Gathers the values that branches give for their rows. Rows that get none are null.
class Branches {
 public:
  Branches(const Field& type, int64_t rows) : values_(MakeColumn(type, 1)), places_(rows) {}

  /// `values` are those of all rows if `is_whole`, and else those of `rows`.
  void Add(const Vector& values, RowList rows, bool is_whole) {
    const auto first = static_cast<int32_t>(values_.length);
    AppendAll(*values, values_);
    for (size_t i = 0; i < rows.size(); ++i)
      places_[rows[i]] =
          first + static_cast<int32_t>(values.At(is_whole ? rows[i] : static_cast<int64_t>(i)));
  }

  Column Finish() const { return TakeRows(values_, places_); }

 private:
  Column values_;
  std::vector<int32_t> places_;
};

}  // namespace

void Relabel(Column& column, const Field& type) {
  static_cast<TypeHead&>(column) = type;
  column.present = {};
  for (size_t i = 0; i < type.children.size(); ++i) Relabel(column.children[i], type.children[i]);
}

std::vector<int32_t> RowsOfElements(const Column& lists) {
  std::vector<int32_t> rows(lists.Offset(lists.length));
  for (int32_t row = 0; row < lists.length; ++row)
    std::fill(rows.begin() + lists.Offset(row), rows.begin() + lists.Offset(row + 1), row);
  return rows;
}

Column Rows::Release(ColumnId id) {
  shared_.clear();
  const Vector values = columns_.extract(id).mapped().Spread(count_);
  if (values.column.use_count() > 1) return *values;
  return std::move(*values.column);
}

void Rows::Keep(RowList rows) {
  shared_.clear();
  for (auto& [id, values] : columns_) {
    if (!values.constant) values = Whole(TakeRows(*values, rows));
  }
  count_ = std::ssize(rows);
}

Vector Rows::Evaluate(const TermPtr& term) {
  if (term->op == Term::kColumn) return Get(term->column);
  if (term->op == Term::kConstant) return {term->value, true};
  if (count_ == 0) return Whole(MakeColumn(term->type));
  if (term.use_count() == 1 && term->op != Term::kAnd && term->op != Term::kOr)
    return Compute(*term);
  if (const auto found = shared_.find(term.get()); found != shared_.end()) return found->second;
  return shared_[term.get()] = Compute(*term);
}

Vector Rows::Compute(const Term& term) {
  switch (term.op) {
    case Term::kAnd:
    case Term::kOr: return Whole(Logic(term));
    case Term::kCase:
    case Term::kCoalesce: return Whole(Choose(term));
    case Term::kEach: return Whole(Each(term));
    case Term::kFold: return Whole(Fold(term));
    case Term::kTry: return Whole(Try(term.args[0]));
    default: break;
  }
  std::vector<Vector> values;
  values.reserve(term.args.size());
  for (const TermPtr& argument : term.args) values.push_back(Evaluate(argument));
  Column result =
      term.place.Around([&] { return term.kernel({values, count_, term.type, *tally_}); });
  if (result.values.size() > std::numeric_limits<int32_t>::max())
    throw term.place.Mark(BadInput("One column holds more than 2 GiB in a single batch of rows"));
  return Whole(std::move(result));
}

std::vector<int32_t> Rows::Matching(const TermPtr& test) {
  const Vector truth = Evaluate(test).Spread(count_);
  std::vector<int32_t> rows(count_ + 1);
  size_t kept = 0;
  for (int32_t row = 0; row < count_; ++row) {
    rows[kept] = row;
    kept += truth->Value<uint8_t>(row) & (truth->IsNull(row) ? 0 : 1);
  }
  rows.resize(kept);
  return rows;
}

Rows Rows::Part(const Term& term, RowList rows, const std::vector<ColumnId>& except) const {
  Rows part(std::ssize(rows), *tally_);
  for (const Term* column : term.columns) {
    if (std::ranges::count(except, column->column) == 0)
      part.Set(column->column, Get(column->column));
  }
  part.Keep(rows);
  return part;
}

Vector Rows::EvaluateOn(const TermPtr& term, RowList rows, bool& is_whole) {
  const bool most_rows = std::ssize(rows) * 4 > count_;
  is_whole = std::ssize(rows) == count_ ||
             (term->is_harmless && (most_rows || term->args.empty())) ||
             shared_.contains(term.get());
  return is_whole ? Evaluate(term) : Part(*term, rows).Evaluate(term);
}

Column Rows::Logic(const Term& term) {
  const uint8_t decisive = term.op == Term::kOr ? 1 : 0;
  Column result = *Evaluate(term.args[0]).Spread(count_);
  auto* out = result.values.As<uint8_t>();
  if (term.args[1]->is_harmless && result.valid.all_set()) {
    const Vector right = Evaluate(term.args[1]).Spread(count_);
    if (right->valid.all_set()) {
      const auto* in = right->values.As<uint8_t>();
      std::transform(out, out + count_, in, out, [decisive](uint8_t first, uint8_t second) {
        return (first & second) | ((first | second) & decisive);
      });
      return result;
    }
  }
  std::vector<int32_t> open(count_ + 1);
  size_t count = 0;
  for (int32_t row = 0; row < count_; ++row) {
    open[count] = row;
    count += out[row] != decisive || result.IsNull(row) ? 1 : 0;
  }
  open.resize(count);
  if (open.empty()) return result;
  bool is_whole = false;
  const Vector right = EvaluateOn(term.args[1], open, is_whole);
  const Bitmap left_valid = std::exchange(result.valid, {});
  for (size_t i = 0; i < open.size(); ++i) {
    const int64_t at = right.At(is_whole ? open[i] : static_cast<int64_t>(i));
    out[open[i]] = right->Value<uint8_t>(at);
    if (right->IsNull(at) || (!left_valid.Get(open[i]) && out[open[i]] != decisive))
      result.valid.Clear(open[i]);
  }
  return result;
}

Column Rows::Choose(const Term& term) {
  const bool is_case = term.op == Term::kCase;
  Branches branches(term.type, count_);
  std::vector<int32_t> open = AllRows(count_);
  bool is_whole = false;
  for (size_t i = 0; i < term.args.size() && !open.empty(); i += is_case ? 2 : 1) {
    const Vector first = EvaluateOn(term.args[i], open, is_whole);
    const bool is_test = is_case && i + 1 < term.args.size();
    if (!is_test) branches.Add(first, open, is_whole);
    if (i + 1 == term.args.size()) break;
    std::vector<int32_t> taken(open.size() + 1);
    size_t left = 0;
    size_t taken_count = 0;
    for (size_t k = 0; k < open.size(); ++k) {
      const int64_t at = first.At(is_whole ? open[k] : static_cast<int64_t>(k));
      const size_t takes =
          !first->IsNull(at) && (!is_test || first->Value<uint8_t>(at) != 0) ? 1 : 0;
      taken[taken_count] = open[left] = open[k];
      taken_count += takes;
      left += 1 - takes;
    }
    open.resize(left);
    taken.resize(taken_count);
    if (!is_test || taken.empty()) continue;
    const Vector values = EvaluateOn(term.args[i + 1], taken, is_whole);
    branches.Add(values, taken, is_whole);
  }
  return branches.Finish();
}

Column Rows::Each(const Term& term) {
  const Vector lists = Evaluate(term.args[0]).Spread(count_);
  const std::vector<int32_t> rows = RowsOfElements(*lists);
  Rows elements = Part(*term.args[1], rows, term.variables);
  Column indexes = MakeColumn(Scalar(Kind::kInt));
  for (size_t i = 0; i < rows.size(); ++i)
    indexes.Push(static_cast<int32_t>(i) - lists->Offset(rows[i]));
  elements.Set(term.variables[0],
               {std::shared_ptr<Column>(lists.column, lists.column->children.data())});
  elements.Set(term.variables[1], std::move(indexes));
  Column result = MakeColumn(term.type);
  result.length = count_;
  result.valid = lists->valid;
  result.offsets = lists->offsets;
  result.children[0] = *elements.Evaluate(term.args[1]).Spread(elements.count());
  return result;
}

Column Rows::Try(const TermPtr& term) {
  try {
    return *Evaluate(term).Spread(count_);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kBadInput) throw;
  }
  if (count_ == 1) return MakeColumn(term->type, 1);
  const std::vector<int32_t> rows = AllRows(count_);
  Column result = Part(*term, RowList(rows).first(count_ / 2)).Try(term);
  AppendAll(Part(*term, RowList(rows).subspan(count_ / 2)).Try(term), result);
  return result;
}

Column Rows::Fold(const Term& term) {
  const Vector lists = Evaluate(term.args[0]).Spread(count_);
  Branches results(term.type, count_);
  std::vector<int32_t> open;
  lists->valid.ForEachSet(count_, [&](int64_t row) { open.push_back(static_cast<int32_t>(row)); });
  Column state = TakeRows(*Evaluate(term.args[1]).Spread(count_), open);
  for (int32_t step = 0; !open.empty(); ++step) {
    CheckStop();
    std::array<std::vector<int32_t>, 2> rows;
    std::array<std::vector<int32_t>, 2> places;
    std::vector<int32_t> elements;
    for (size_t i = 0; i < open.size(); ++i) {
      const int32_t element = lists->Offset(open[i]) + step;
      const bool goes_on = element < lists->Offset(open[i] + 1);
      rows[goes_on ? 1 : 0].push_back(open[i]);
      places[goes_on ? 1 : 0].push_back(static_cast<int32_t>(i));
      if (goes_on) elements.push_back(element);
    }
    results.Add(Whole(TakeRows(state, places[0])), rows[0], /*is_whole=*/false);
    open = std::move(rows[1]);
    Rows next = Part(*term.args[2], open, term.variables);
    next.Set(term.variables[0], TakeRows(state, places[1]));
    next.Set(term.variables[1], TakeRows(lists->children[0], elements));
    state = *next.Evaluate(term.args[2]).Spread(next.count());
  }
  return results.Finish();
}

}  // namespace mastic
