#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/tally.h"
#include "expr/types.h"

// Expressions and queries as users write them, in SQL of either dialect or as DataFrame calls.
// Names are not looked up here, and nothing has a type yet.

namespace mastic {

/// How deeply an expression may nest, counting each link of a chain such as a OR b OR c.
inline constexpr int kMaxExpressionDepth = 1000;

/// A spot in the user's SQL. DataFrame calls have none.
struct Place {
  std::shared_ptr<const std::string> text;
  size_t offset = 0;

  /// The error with this place, unless it has one.
  Error Mark(const Error& error) const;

  /// Runs `work`, and marks what it throws.
  template <typename Work>
  auto Around(Work work) const {
    try {
      return work();
    } catch (const Error& error) {
      throw Mark(error);
    }
  }
};

struct Expr;
struct Query;
using ExprPtr = std::shared_ptr<const Expr>;
using Exprs = std::vector<ExprPtr>;
using QueryPtr = std::shared_ptr<const Query>;
using Names = std::vector<std::string>;

/// A function of the user's. It may be called from several threads.
struct Callback {
  std::string name;
  Field type;
  std::function<Column(std::span<const Column* const> arguments, int64_t rows, Tally& tally)> call;
};

struct FrameBound {
  enum Side { kUnboundedPreceding, kPreceding, kCurrentRow, kFollowing, kUnboundedFollowing };
  Side side = kCurrentRow;
  ExprPtr offset;
};

struct WindowFrame {
  /// "ROWS", "RANGE" or "GROUPS".
  std::string unit;
  FrameBound start;
  FrameBound end;
};

struct WindowSpec {
  /// The window of a WINDOW clause that this one builds on.
  std::string base;
  Exprs partition;
  Exprs order;
  std::optional<WindowFrame> frame;
};

struct Expr {
  enum Form {
    /// `value`.
    kLiteral,
    /// `parts`: qualifiers, a column, then fields. With `frame` set, that DataFrame's `column`.
    kName,
    /// All columns of the qualifier or struct `parts`, except `args`; or the `members` of a
    /// `frame`.
    kStar,
    /// The function or operator `name`, or `callback`, on `args`.
    kCall,
    /// `args[0]` as `type`. `name` is "cast", "try_cast", "strict", or "literal" as in DATE
    /// '2024-01-31'.
    kCast,
    /// `args[0]` under the names `parts`.
    kAlias,
    /// `args[0]`, with `descending` and `nulls_first`.
    kSortKey,
    /// `args[0]` of the parameters `parts`.
    kLambda,
    /// `query`. `name` is "", "EXISTS", or a comparison of `args[0]` such as "= ANY".
    kSubquery,
  };

  Form form = kLiteral;
  std::string name;
  Exprs args;
  Names parts;
  std::shared_ptr<const Column> value;
  Field type;
  QueryPtr query;
  std::shared_ptr<const Callback> callback;
  int64_t frame = 0;
  int64_t column = 0;
  /// Tells the sides of a join apart where both have that column.
  int64_t exact = 0;
  Exprs members;

  bool descending = false;
  std::optional<bool> nulls_first;

  // What may stand in and after the parentheses of an aggregate or window function.
  bool distinct = false;
  bool ignore_nulls = false;
  Exprs order;
  ExprPtr filter;
  std::shared_ptr<const WindowSpec> window;

  /// The name of its column where Spark does not derive that from the call.
  std::string label;
  Place place;
  int depth = 1;
};

/// Throws if the expression nests too deeply.
ExprPtr MakeExpr(Expr expr);
ExprPtr LiteralExpr(Column value);
ExprPtr IntExpr(int32_t value);
ExprPtr TextExpr(std::string_view text);
ExprPtr BoolExpr(bool value);
ExprPtr NullExpr();
ExprPtr NameExpr(Names parts);
ExprPtr CallExpr(std::string name, Exprs args, Place place = {});
ExprPtr CastExpr(ExprPtr value, Field type);
ExprPtr AliasExpr(ExprPtr value, std::string name);

/// A copy of `expr` in which `change` has replaced each argument.
ExprPtr MapArguments(const ExprPtr& expr, const std::function<ExprPtr(const ExprPtr&)>& change);

struct Grouping {
  Exprs keys;
  /// Indexes into `keys`, for each grouping set. Empty for a plain GROUP BY.
  std::vector<std::vector<size_t>> sets;
  /// GROUP BY ALL.
  bool by_all = false;
};

/// The grouping sets of a ROLLUP or CUBE of `count` keys.
std::vector<std::vector<size_t>> RollupSets(size_t count);
std::vector<std::vector<size_t>> CubeSets(size_t count);

/// What is computed from one relation: the clauses of a SELECT that follow WHERE.
struct SelectClauses {
  Exprs items;
  std::optional<Grouping> grouping;
  ExprPtr having;
  bool distinct = false;
  Exprs order;
  std::vector<std::pair<std::string, WindowSpec>> windows;
  /// Whether numbers in GROUP BY and ORDER BY stand for items, and items may use earlier aliases.
  bool is_sql = false;
};

struct Query {
  enum Form {
    /// The table or view `name`.
    kTable,
    /// `rows`.
    kValues,
    /// `select` of `inputs[0]`, if any, where `condition` holds.
    kSelect,
    /// `inputs` joined as `operation` says, on `condition`, or using `columns`, or naturally.
    kJoin,
    /// `operation` of `inputs`: "union", "intersect" or "except", each perhaps with " all".
    kSetOperation,
    /// The last of `inputs`, where the others, which are aliases, are known by name.
    kWith,
    /// `inputs[0]` as `name`, with its columns renamed to `columns`, if any.
    kAlias,
    /// The rows that the generator `condition` gives, such as unnest(a) or range(10).
    kGenerator,
    /// `inputs[0]` ordered by `select.order`.
    kSort,
    /// `inputs[0]` cut to `limit` rows after `offset`.
    kLimit,
    /// The aggregates `select.items` of `inputs[0]` for each of `rows[0]` in `condition`.
    kPivot,
    /// `select.items` of `inputs[0]` as rows, with their name and value in `columns`.
    kUnpivot,
    /// A random share `condition` of `inputs[0]`.
    kSample,
  };

  Form form = kTable;
  std::vector<QueryPtr> inputs;
  Names name;
  Names columns;
  /// Also "recursive" for kWith, and "include nulls" for kUnpivot.
  std::string operation;
  bool natural = false;
  ExprPtr condition;
  std::vector<Exprs> rows;
  SelectClauses select;
  ExprPtr limit;
  ExprPtr offset;
  Place place;
  int depth = 1;
};

/// Throws if the query nests too deeply.
QueryPtr MakeQuery(Query query);

}  // namespace mastic
