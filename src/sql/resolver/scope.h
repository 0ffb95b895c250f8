#pragma once

#include "sql/resolver/resolver.h"

namespace mastic {

/// The columns of a relation, then those of the queries around it.
class RelationScope : public Scope {
 public:
  /// Both must outlive it.
  RelationScope(const Resolver& resolver, const Relation& relation)
      : resolver_(resolver), relation_(relation) {}

  std::optional<Found> Find(const Expr& name) override;
  Names ColumnNames() const override;
  std::string NameOf(ColumnId id) const override;
  std::optional<Exprs> Expand(const Expr& star) override;
  TermPtr Subquery(const Expr& subquery, const TermPtr& compared, Binder& binder) override;
  const WindowSpec* FindWindow(const std::string& name) const override;

  /// The column that the whole of a name means, if it is one of the relation's.
  const Attribute* FindAttribute(const Expr& name) const;

  /// The columns that queries inside this one have used since the last call.
  Terms TakeUsedInside() { return std::exchange(used_inside_, {}); }

  /// Whether the relation's dropped columns may be named.
  bool sees_dropped = false;
  /// The items of a select, which may be named before or after the relation's columns.
  std::vector<std::pair<std::string, TermPtr>> aliases;
  bool prefers_aliases = false;
  std::vector<std::pair<std::string, WindowSpec>> windows;

 private:
  using Match = std::pair<const Attribute*, size_t>;

  std::optional<Match> FindOwn(const Expr& name) const;
  std::optional<Match> FindByName(const Attributes& attributes, const Names& parts,
                                  bool latest_wins) const;
  const Attribute* FindByIdentity(const Attributes& attributes, const Expr& name) const;
  std::optional<Found> FindAlias(const Expr& name) const;
  bool IsQualifiedBy(const Attribute& attribute, std::span<const std::string> qualifier) const;

  const Resolver& resolver_;
  const Relation& relation_;
  Terms used_inside_;
};

}  // namespace mastic
