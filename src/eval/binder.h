#pragma once

#include <optional>

#include "eval/function.h"
#include "eval/sql_cast.h"

namespace mastic {

/// The names that an expression may use.
class Scope {
 public:
  struct Found {
    TermPtr term;
    /// How many parts of the name it took; the rest are fields.
    size_t parts = 1;
  };

  virtual ~Scope() = default;
  /// Throws if the name is ambiguous.
  virtual std::optional<Found> Find(const Expr& name) = 0;
  /// For the message about a name that is not found.
  virtual Names ColumnNames() const = 0;
  /// An expression for each column that a star stands for; nothing if it names no table.
  virtual std::optional<Exprs> Expand(const Expr& /*star*/) { return std::nullopt; }
  /// `compared` is the value before IN or ANY, or null.
  virtual TermPtr Subquery(const Expr& subquery, const TermPtr& compared, Binder& binder);
  /// The name of one of its columns.
  virtual std::string NameOf(ColumnId /*id*/) const { return ""; }
  virtual const WindowSpec* FindWindow(const std::string& /*name*/) const { return nullptr; }
};

/// Gives expressions their meaning in a dialect: columns, functions, types and casts. Faults are
/// kAnalysis errors with their place. One thread at a time.
class Binder {
 public:
  Binder(SettingsPtr settings, Scope& scope);

  TermPtr Bind(const ExprPtr& expr);
  TermPtr BindCondition(const ExprPtr& expr);
  SortKey BindSortKey(const ExprPtr& expr);
  /// The same list, with what each star stands for in its place.
  Exprs ExpandStars(const Exprs& exprs);

  /// The name that Spark gives a column of this expression, which this binder has bound.
  std::string ColumnName(const Expr& expr);
  /// The name that the user gave it or its column; "" if there is none.
  static std::string GivenName(const Expr& expr);
  /// An expression for people, where there are no columns to bind it to.
  static std::string Describe(const Expr& expr);

  TermPtr Apply(const std::string& function, Terms args);
  /// As the dialect casts, unless a mode is given.
  TermPtr Cast(const TermPtr& value, const Field& to, std::optional<CastMode> mode = std::nullopt);
  /// The term that `sql` stands for, with the call's arguments as $1 and so on.
  TermPtr Expand(const Call& call, const std::string& sql, Dialect dialect);
  TermPtr Expand(const std::string& sql, Terms args) {
    return Expand({*this, "", std::move(args)}, sql, dialect());
  }

  /// What the user wrote in and after the parentheses of an aggregate or window function.
  struct Clauses {
    bool distinct = false;
    bool ignore_nulls = false;
    TermPtr filter;
    std::vector<SortKey> order;

    struct Window {
      Terms partition;
      std::vector<SortKey> order;
      /// In DuckDB's SQL; "" if there is none.
      std::string frame;
    };
    std::optional<Window> window;
  };
  const Clauses& clauses() const { return context_.clauses; }

  const SettingsPtr& settings() const { return settings_; }
  Dialect dialect() const { return context_.dialect; }
  const Place& place() const { return context_.place; }
  /// The call that the user wrote, of which `call` may be a part.
  const Call& UsersCall(const Call* call) const {
    return *(context_.expanding != nullptr ? context_.expanding : call);
  }

 private:
  struct Context {
    Dialect dialect;
    /// Lambdas' parameters and a definition's arguments, the innermost last.
    std::vector<std::pair<std::string, TermPtr>> variables;
    /// The user's call, while its definition is being bound.
    const Call* expanding = nullptr;
    /// Whether internal functions, and those of the other dialect, may be called.
    bool is_internal = false;
    Clauses clauses;
    Place place;
  };

  /// Puts the context back as it was when it ends.
  class Within {
   public:
    Within(Binder& binder, Context context)
        : binder_(binder), outer_(std::exchange(binder.context_, std::move(context))) {}
    Within(const Within&) = delete;
    ~Within() { binder_.context_ = std::move(outer_); }

   private:
    Binder& binder_;
    Context outer_;
  };

  // binder.cc
  TermPtr BindInPlace(const ExprPtr& expr);
  TermPtr BindName(const Expr& name);
  TermPtr BindCast(const Expr& cast);
  TermPtr BindSubquery(const Expr& subquery);
  TermPtr BindLambda(const ExprPtr& lambda);
  const TermPtr* FindVariable(const std::string& name) const;
  Exprs ExpandStar(const Expr& star);

  // call_binder.cc
  TermPtr BindCall(const Expr& syntax);
  TermPtr BindCallback(const std::shared_ptr<const Callback>& callback, Terms args) const;
  TermPtr Resolve(Call call);
  std::vector<const Function*> Visible(const std::string& name) const;

  // clause_binder.cc
  Clauses BindClauses(const Expr& call);
  Clauses::Window BindWindow(WindowSpec window);
  std::string BindBound(const FrameBound& bound, const WindowFrame& frame,
                        std::vector<SortKey>& order);

  // labels.cc
  std::string Label(const Expr& expr);
  std::string CallLabel(const Expr& call);
  std::string WindowLabel(const Expr& call);

  SettingsPtr settings_;
  Scope& scope_;
  Context context_;
  /// What binding the user's calls has found of their labels.
  std::map<const Expr*, std::string> labels_;
};

/// For expressions that use no columns.
class EmptyScope : public Scope {
 public:
  std::optional<Found> Find(const Expr& /*name*/) override { return std::nullopt; }
  Names ColumnNames() const override { return {}; }
};

/// The value of an expression that uses no columns.
Column EvaluateConstant(const ExprPtr& expr, const SettingsPtr& settings);

Error UnknownColumn(const std::string& name, Names known);

/// The names nearest to a misspelt one, for a message.
std::string Suggestions(std::string_view name, Names candidates, size_t most);

/// How many characters must be added, removed or changed.
int64_t EditDistance(std::u32string_view left, std::u32string_view right);

}  // namespace mastic
