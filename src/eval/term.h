#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "expr/syntax.h"
#include "frame/batch.h"

namespace mastic {

/// Names one column of one step of a query, whatever users call it.
using ColumnId = int64_t;
ColumnId NewColumnId();

/// A value for each row: a whole column, or a single value that holds for all.
struct Vector {
  std::shared_ptr<Column> column;
  bool constant = false;

  /// The place in the column of a row's value.
  int64_t At(int64_t row) const { return constant ? 0 : row; }
  bool IsNull(int64_t row) const { return column->IsNull(At(row)); }
  const Column* operator->() const { return column.get(); }
  const Column& operator*() const { return *column; }
  /// With a value for each of `rows` rows.
  Vector Spread(int64_t rows) const;
};

/// What a kernel is given. There is at least one row.
struct Inputs {
  std::span<const Vector> values;
  int64_t rows;
  /// Of the result.
  const Field& type;
  Tally& tally;

  const Vector& operator[](size_t index) const { return values[index]; }
  /// The rows in which no value is null.
  Bitmap AllValid() const;
};

/// Computes a column from others. Safe from several threads.
using Kernel = std::function<Column(const Inputs&)>;

struct Term;
using TermPtr = std::shared_ptr<const Term>;
using Terms = std::vector<TermPtr>;

/// The plan of a subquery, which only the SQL layer looks into.
struct Subquery;

struct SortKey {
  TermPtr value;
  bool descending = false;
  bool nulls_first = true;
};

/// An expression whose names and types are settled. Terms may share parts.
struct Term {
  enum Op {
    kColumn,
    /// `value`.
    kConstant,
    /// `kernel` on `args`.
    kCall,
    /// Tests and their values in turn, then the value otherwise. Only what is needed is computed.
    kCase,
    kAnd,
    kOr,
    kCoalesce,
    /// The array of `args[1]` for each element of `args[0]`; `variables` are it and its index.
    kEach,
    /// From `args[1]`, applies `args[2]` to `variables`: the result so far and each element of
    /// `args[0]`.
    kFold,
    /// `args[0]`, or null in the rows where computing it fails.
    kTry,

    // The rest cannot be evaluated. The planner turns them into steps of the query.

    /// A column of a query around this one.
    kOuter,
    kAggregate,
    kWindow,
    /// Its `args` are what it is compared with, if anything, and the columns that it uses.
    kSubquery,
    /// A row for each struct in the array `args[0]`; if `name` is "outer", at least one.
    kGenerator,
    /// Whether the key `args[0]` is left out of this row's grouping set; with no key, all of them
    /// as bits.
    kGrouping,
    /// A number that rises with the order of the rows.
    kRowNumber,
    kFileName,
    /// When the query started.
    kNow,
    /// An argument that `apply` gives a meaning to; it never outlives binding.
    kLambda,
  };

  Op op = kConstant;
  Field type;
  Terms args;
  /// With the type and arguments, it determines the result.
  std::string name;
  Kernel kernel;
  /// For a cast, what RemakeCast() needs.
  std::string cast;
  /// The same for DuckDB, with {0} for the first argument; for a call, only if it is quicker so.
  /// In an aggregate or window function, @ stands for the keys that order the input's rows.
  std::string sql;
  ColumnId column = 0;
  std::shared_ptr<Column> value;
  std::vector<ColumnId> variables;
  /// A window's partition keys, then its order. The values are among `args`.
  std::vector<SortKey> window_order;
  size_t partition_keys = 0;
  std::shared_ptr<const Subquery> subquery;
  std::function<TermPtr(const Terms&)> apply;
  /// Whether it must be computed where it stands, for every row: it calls the user's code.
  bool is_volatile = false;
  /// Whether it is quick and cannot fail, so that rows that do not need it can have it computed.
  bool is_harmless = false;
  Place place;

  // MakeTerm() works out the rest, which cover the arguments too.

  /// Equal for terms that are alike.
  uint64_t fingerprint = 0;
  /// A bit for each op.
  uint32_t ops = 0;
  /// The kColumn and kOuter terms, by rising ID.
  std::vector<const Term*> columns;
  int depth = 1;

  bool Has(Op wanted) const { return (ops >> wanted & 1) != 0; }
  bool can_be_evaluated() const { return ops >> kOuter == 0; }
};

/// Computes the term at once if it is constant, unless that fails.
TermPtr MakeTerm(Term term);
TermPtr ColumnTerm(ColumnId id, Field type, Term::Op op = Term::kColumn);
TermPtr ConstantTerm(Column value);
TermPtr NullTerm(const Field& type);
template <typename T>
TermPtr ValueTerm(Kind kind, const T& value) {
  return ConstantTerm(OneValue(Scalar(kind), value));
}
/// `name` may be "" only for a kernel that the types determine.
TermPtr CallTerm(std::string name, Field type, Terms args, Kernel kernel);
/// Either may be null.
TermPtr AndTerm(const TermPtr& left, const TermPtr& right);
/// The field at `index` of a struct.
TermPtr FieldTerm(const TermPtr& value, size_t index);

/// The terms that AND joins.
Terms Conjuncts(const TermPtr& term);
bool AnyNullable(const Terms& terms);
bool IsNullConstant(const Term& term);

/// Replaces the outermost parts for which `replace` gives a term.
TermPtr Rewrite(const TermPtr& term, const std::function<TermPtr(const TermPtr&)>& replace);

/// Makes the parts that are alike one term, which is then computed only once. `seen` holds them by
/// their fingerprints.
TermPtr ShareParts(const TermPtr& term, std::unordered_map<uint64_t, TermPtr>& seen);
/// With `now` for the time at which the query started.
TermPtr AtTime(const TermPtr& term, int64_t now);

}  // namespace mastic
