#pragma once

#include "eval/binder.h"
#include "sql/context.h"

namespace mastic {

class RelationScope;

/// Builds relations from queries and from DataFrames' calls, in one dialect. Faults are kAnalysis
/// errors. It is cheap to copy.
class Resolver {
 public:
  explicit Resolver(SqlContext& context) : context_(&context), settings_(context.settings()) {}

  Relation Resolve(const Query& query) const;
  /// A view, or a table of the catalog.
  Relation Table(const Names& name) const;

  Relation Select(const Relation& input, const SelectClauses& clauses) const;
  Relation Filter(const Relation& input, const ExprPtr& condition) const;
  Relation Sort(const Relation& input, const Exprs& order) const;
  Relation Distinct(const Relation& input) const;

  /// `type` is spelt as in SQL or PySpark. There is a `condition`, or `using_names`, or neither.
  Relation Join(const Relation& left, const Relation& right, const std::string& type,
                const ExprPtr& condition, const Names& using_names) const;
  /// `operation` is as in Query::kSetOperation.
  Relation Combine(const std::vector<Relation>& inputs, const std::string& operation) const;

  /// For a view that was written in another dialect, or in another database.
  Resolver ForView(Dialect dialect, const std::string& database) const;
  /// For a query in which `name` stands for `relation`, as after WITH.
  Resolver WithTable(const std::string& name, const Relation& relation) const;
  /// For a query that may use the columns of the one around it.
  Resolver Inside(RelationScope& outer) const;

  SqlContext& context() const { return *context_; }
  const SettingsPtr& settings() const { return settings_; }
  bool athena() const { return settings_->dialect == Dialect::kAthena; }
  RelationScope* outer() const { return outer_; }

  /// The columns with this name.
  std::vector<size_t> Places(const Relation& relation, std::string_view name) const;
  /// Throws unless there is exactly one.
  size_t Place(const Relation& relation, const std::string& name) const;

 private:
  Relation ResolveInPlace(const Query& query) const;
  Relation With(const Query& with) const;
  Relation Recursive(const Query& named) const;
  Relation Values(const Query& values) const;
  Relation JoinQuery(const Query& join) const;
  /// `generator` is a kGenerator query, or an alias of one.
  Relation Generate(const Relation& input, const Query& generator, bool outer) const;
  Relation JoinRelations(const Relation& left, const Relation& right, const std::string& type,
                         const ExprPtr& condition, const Names& using_names,
                         Terms lateral_columns) const;
  int64_t Count(const ExprPtr& expr) const;

  SqlContext* context_;
  SettingsPtr settings_;
  /// Those of WITH, the innermost last.
  std::vector<std::pair<std::string, std::shared_ptr<const Relation>>> named_;
  RelationScope* outer_ = nullptr;
  int view_depth_ = 0;
};

/// One row without columns.
Relation OneRow(Session& session);

/// The column `id` from `start` up to `end`, in that many `partitions` unless that is 0.
Relation RangeRelation(Session& session, int64_t start, int64_t end, int64_t step, int partitions);

}  // namespace mastic
