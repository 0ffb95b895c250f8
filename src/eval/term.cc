#include "eval/term.h"

#include <atomic>
#include <unordered_map>

#include "base/hash.h"
#include "eval/evaluator.h"
#include "eval/sort_keys.h"
#include "frame/json_printer.h"

namespace mastic {
namespace {

/// Functions that are defined by others nest deeper than what users write.
constexpr int kMaxTermDepth = 4 * kMaxExpressionDepth;

uint64_t HashType(const Field& type) {
  uint64_t hash = HashPair(static_cast<uint64_t>(type.kind), HashPair(type.precision, type.scale));
  for (const Field& child : type.children)
    hash = HashPair(HashBytes(child.name, hash), HashType(child));
  return hash;
}

/// The bytes themselves count too, as 0.0 and -0.0 sort alike.
uint64_t HashConstant(const Column& value) {
  return HashBytes(value.values.view(), HashBytes(SortKeysOf(value).values.view()));
}

void Summarize(Term& term) {
  uint64_t hash =
      HashBytes(term.name,
                HashBytes(term.sql, HashPair(HashType(term.type), HashPair(term.op, term.column))));
  if (term.value) hash = HashPair(hash, HashConstant(*term.value));
  hash = HashPair(hash, std::bit_cast<uintptr_t>(term.subquery.get()));
  term.ops = 1U << term.op;
  term.columns.clear();
  term.is_harmless |= term.op == Term::kColumn || term.op == Term::kConstant ||
                      term.op == Term::kAnd || term.op == Term::kOr || term.op == Term::kCase ||
                      term.op == Term::kCoalesce;
  for (const TermPtr& argument : term.args) {
    hash = HashPair(hash, argument->fingerprint);
    term.ops |= argument->ops;
    term.is_volatile |= argument->is_volatile;
    term.is_harmless &= argument->is_harmless;
    term.depth = std::max(term.depth, argument->depth + 1);
    term.columns.insert(term.columns.end(), argument->columns.begin(), argument->columns.end());
  }
  term.fingerprint = hash;
  if (term.op == Term::kColumn || term.op == Term::kOuter) term.columns = {&term};
  std::erase_if(term.columns, [&](const Term* column) {
    return std::ranges::count(term.variables, column->column) > 0;
  });
  std::ranges::sort(term.columns, {}, &Term::column);
  term.columns.erase(std::ranges::unique(term.columns, {}, &Term::column).begin(),
                     term.columns.end());
  if (term.depth > kMaxTermDepth)
    throw BadQuery("The expression nests too deeply").Hint("Compute it in several columns.");
}

using Rewritten = std::unordered_map<const Term*, TermPtr>;

TermPtr RewriteOnce(const TermPtr& term, const std::function<TermPtr(const TermPtr&)>& replace,
                    Rewritten& done) {
  if (const auto found = done.find(term.get()); found != done.end()) return found->second;
  TermPtr result = replace(term);
  if (!result) {
    Terms args = term->args;
    for (TermPtr& argument : args) argument = RewriteOnce(argument, replace, done);
    if (args == term->args) return done[term.get()] = term;
    Term copy = *term;
    for (SortKey& key : copy.window_order) key.value = done.at(key.value.get());
    copy.args = std::move(args);
    result = MakeTerm(std::move(copy));
  }
  return done[term.get()] = result;
}

}  // namespace

ColumnId NewColumnId() {
  static std::atomic<ColumnId> last = 0;
  return ++last;
}

Vector Vector::Spread(int64_t rows) const {
  if (!constant) return *this;
  return {std::make_shared<Column>(TakeRows(*column, std::vector<int32_t>(rows))), false};
}

Bitmap Inputs::AllValid() const {
  Bitmap valid;
  for (const Vector& value : values) {
    if (!value.constant) {
      valid.ClearWhereClear(value->valid);
    } else if (value.IsNull(0)) {
      valid.ClearRange(0, rows);
    }
  }
  return valid;
}

TermPtr MakeTerm(Term term) {
  term.type.name.clear();
  const auto made = std::make_shared<Term>(std::move(term));
  Summarize(*made);
  if (made->op == Term::kConstant || !made->columns.empty() || made->is_volatile ||
      !made->can_be_evaluated())
    return made;
  try {
    Tally unused;
    Rows one_row(1, unused);
    return MakeTerm(
        {.op = Term::kConstant, .type = made->type, .value = one_row.Evaluate(made).column});
  } catch (const Error&) {
    // It may stand in a branch that no row takes.
    return made;
  }
}

TermPtr ColumnTerm(ColumnId id, Field type, Term::Op op) {
  return MakeTerm({.op = op, .type = std::move(type), .column = id});
}

TermPtr ConstantTerm(Column value) {
  Field type = WithNullable(TypeOf(value), value.IsNull(0));
  return MakeTerm({.op = Term::kConstant,
                   .type = std::move(type),
                   .value = std::make_shared<Column>(std::move(value))});
}

TermPtr NullTerm(const Field& type) { return ConstantTerm(MakeColumn(type, 1)); }

TermPtr CallTerm(std::string name, Field type, Terms args, Kernel kernel) {
  return MakeTerm({.op = Term::kCall,
                   .type = std::move(type),
                   .args = std::move(args),
                   .name = std::move(name),
                   .kernel = std::move(kernel)});
}

TermPtr AndTerm(const TermPtr& left, const TermPtr& right) {
  if (!left || !right) return left ? left : right;
  return MakeTerm({.op = Term::kAnd,
                   .type = WithNullable(Scalar(Kind::kBoolean), AnyNullable({left, right})),
                   .args = {left, right},
                   .sql = "({0} AND {1})"});
}

TermPtr FieldTerm(const TermPtr& value, size_t index) {
  Field type = value->type.children[index];
  type.nullable |= value->type.nullable;
  return MakeTerm(
      {.op = Term::kCall,
       .type = std::move(type),
       .args = {value},
       .name = fmt::format("field {}", index),
       .kernel = [index](const Inputs& in) { return in[0].Spread(in.rows)->children[index]; },
       .is_harmless = true});
}

Terms Conjuncts(const TermPtr& term) {
  Terms conjuncts;
  for (Terms open = {term}; !open.empty();) {
    const TermPtr next = open.back();
    open.pop_back();
    if (next->op == Term::kAnd) {
      open.insert(open.end(), next->args.rbegin(), next->args.rend());
    } else {
      conjuncts.push_back(next);
    }
  }
  return conjuncts;
}

bool AnyNullable(const Terms& terms) {
  return std::ranges::any_of(terms, [](const TermPtr& term) { return term->type.nullable; });
}

bool IsNullConstant(const Term& term) {
  return term.op == Term::kConstant && term.value->IsNull(0);
}

TermPtr Rewrite(const TermPtr& term, const std::function<TermPtr(const TermPtr&)>& replace) {
  Rewritten done;
  return RewriteOnce(term, replace, done);
}

TermPtr ShareParts(const TermPtr& term, std::unordered_map<uint64_t, TermPtr>& seen) {
  if (term->args.empty() || term->is_volatile) return term;
  if (const auto found = seen.find(term->fingerprint); found != seen.end()) return found->second;
  return seen[term->fingerprint] = Rewrite(term, [&](const TermPtr& part) {
           return part == term ? nullptr : ShareParts(part, seen);
         });
}

TermPtr AtTime(const TermPtr& term, int64_t now) {
  return Rewrite(term, [&](const TermPtr& part) -> TermPtr {
    if (!part->Has(Term::kNow)) return part;
    return part->op == Term::kNow ? ValueTerm(Kind::kTimestamp, now) : nullptr;
  });
}

}  // namespace mastic
