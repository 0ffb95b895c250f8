#include "sql/resolver/scope.h"

#include <ranges>

#include "eval/coercion.h"
#include "eval/sort_keys.h"

namespace mastic {
namespace {

std::string FullName(const Attribute& attribute) {
  return (attribute.qualifier.empty() ? "" : attribute.qualifier.back() + ".") + attribute.name;
}

/// How many DataFrames back the column was in this one; very many if never.
int64_t Distance(const Attribute& attribute, int64_t frame) {
  int64_t steps = 0;
  for (const Lineage* link = attribute.lineage.get(); link != nullptr;
       link = link->earlier.get(), ++steps) {
    if (link->frame == frame) return steps;
  }
  return kNoEnd;
}

}  // namespace

bool RelationScope::IsQualifiedBy(const Attribute& attribute,
                                  std::span<const std::string> qualifier) const {
  return qualifier.size() <= attribute.qualifier.size() &&
         std::equal(qualifier.rbegin(), qualifier.rend(), attribute.qualifier.rbegin(),
                    [&](const std::string& left, const std::string& right) {
                      return resolver_.settings()->SameName(left, right);
                    });
}

std::optional<RelationScope::Match> RelationScope::FindByName(const Attributes& attributes,
                                                              const Names& parts,
                                                              bool latest_wins) const {
  for (size_t taken = parts.size(); taken > 0; --taken) {
    const Attribute* found = nullptr;
    for (const Attribute& attribute : attributes) {
      if (!resolver_.settings()->SameName(attribute.name, parts[taken - 1]) ||
          !IsQualifiedBy(attribute, std::span(parts).first(taken - 1)))
        continue;
      if (found != nullptr && !latest_wins && found->column->column != attribute.column->column) {
        throw BadQuery("[AMBIGUOUS_REFERENCE] The name `{}` is ambiguous: it could be {} or {}",
                       Join(parts, "."), FullName(*found), FullName(attribute))
            .Hint("Give the tables aliases, and put one before the name.");
      }
      found = &attribute;
    }
    if (found != nullptr) return Match(found, taken);
  }
  return std::nullopt;
}

const Attribute* RelationScope::FindByIdentity(const Attributes& attributes,
                                               const Expr& name) const {
  const Attribute* found = nullptr;
  bool tied = false;
  for (const Attribute& attribute : attributes) {
    if (attribute.identity != name.column) continue;
    if (attribute.column->column == name.exact) return &attribute;
    if (name.exact != 0) continue;
    // After a join of a DataFrame with one made from it, the column is on both sides.
    const auto order = found == nullptr
                           ? std::strong_ordering::less
                           : Distance(attribute, name.frame) <=> Distance(*found, name.frame);
    if (std::is_lteq(order))
      tied = std::is_eq(order) && (tied || found->column->column != attribute.column->column);
    if (std::is_lt(order)) found = &attribute;
  }
  if (tied) {
    throw BadQuery(
        "[AMBIGUOUS_COLUMN_REFERENCE] The column {} is on both sides of a join of a DataFrame with "
        "itself",
        name.parts[0])
        .Hint(R"(Give the sides aliases, and name it like col("a.id").)");
  }
  return found;
}

std::optional<RelationScope::Match> RelationScope::FindOwn(const Expr& name) const {
  for (const Attributes* attributes : {&relation_.columns, &relation_.hidden, &relation_.dropped}) {
    const bool is_dropped = attributes == &relation_.dropped;
    if (is_dropped && !sees_dropped) break;
    if (name.column == 0) {
      if (const auto match = FindByName(*attributes, name.parts, is_dropped)) return match;
    } else if (const Attribute* found = FindByIdentity(*attributes, name)) {
      return Match(found, 1);
    }
  }
  return std::nullopt;
}

const Attribute* RelationScope::FindAttribute(const Expr& name) const {
  const auto match = name.form == Expr::kName ? FindOwn(name) : std::nullopt;
  return match && match->second == name.parts.size() ? match->first : nullptr;
}

std::optional<Scope::Found> RelationScope::FindAlias(const Expr& name) const {
  TermPtr found;
  for (const auto& [alias, term] : aliases) {
    if (name.column != 0 || !resolver_.settings()->SameName(alias, name.parts[0])) continue;
    if (name.parts.size() > 1 && !IsNested(term->type.kind)) continue;
    if (found && found->fingerprint != term->fingerprint)
      throw BadQuery("[AMBIGUOUS_REFERENCE] Several items are named {}", alias);
    found = term;
  }
  return found ? std::optional(Found{found}) : std::nullopt;
}

std::optional<Scope::Found> RelationScope::Find(const Expr& name) {
  if (auto alias = prefers_aliases ? FindAlias(name) : std::nullopt) return alias;
  if (const auto match = FindOwn(name)) return Found{match->first->column, match->second};
  if (auto alias = FindAlias(name)) return alias;
  RelationScope* outer = resolver_.outer();
  if (auto found = outer != nullptr ? outer->Find(name) : std::nullopt) {
    if (found->term->op != Term::kColumn && found->term->op != Term::kOuter)
      throw Unsupported("A subquery cannot use the alias {}", name.parts[0]);
    outer->used_inside_.push_back(found->term);
    return Found{ColumnTerm(found->term->column, found->term->type, Term::kOuter), found->parts};
  }
  if (name.column == 0) return std::nullopt;
  throw BadQuery(
      "[MISSING_ATTRIBUTES] The column {} belongs to another DataFrame, or has been replaced in "
      "this one",
      name.parts[0])
      .Hint(fmt::format("Use col(\"{}\") to mean this DataFrame's.", name.parts[0]));
}

Names RelationScope::ColumnNames() const { return ChildNames(relation_.Schema()); }

std::string RelationScope::NameOf(ColumnId id) const {
  const auto found = std::ranges::find(
      relation_.columns, id, [](const Attribute& column) { return column.column->column; });
  return found == relation_.columns.end() ? "" : found->name;
}

std::optional<Exprs> RelationScope::Expand(const Expr& star) {
  if (star.frame != 0) return star.members;
  if (star.parts.empty()) return ReferAll(relation_.columns);
  Exprs columns;
  for (const Attributes* attributes : {&relation_.hidden, &relation_.columns}) {
    for (const Attribute& attribute : *attributes) {
      if (IsQualifiedBy(attribute, star.parts) &&
          (attributes == &relation_.columns || !attribute.name.starts_with('$')))
        columns.push_back(Refer(attribute));
    }
  }
  return columns.empty() ? std::nullopt : std::optional(columns);
}

const WindowSpec* RelationScope::FindWindow(const std::string& name) const {
  const auto found = std::ranges::find_if(
      windows, [&](const auto& window) { return EqualsIgnoringCase(window.first, name); });
  return found == windows.end() ? nullptr : &found->second;
}

TermPtr RelationScope::Subquery(const Expr& subquery, const TermPtr& compared, Binder& binder) {
  const Relation rows = resolver_.Inside(*this).Resolve(*subquery.query);
  Term term{.op = Term::kSubquery,
            .type = WithNullable(Scalar(Kind::kBoolean), compared != nullptr),
            .args = TakeUsedInside(),
            .name = subquery.name};
  TermPtr value;
  if (subquery.name != "EXISTS") {
    if (rows.columns.size() != 1)
      throw BadQuery("The subquery must have one column, not {}", rows.columns.size());
    value = rows.columns[0].column;
    if (!compared) term.type = WithNullable(value->type, true);
  }
  if (compared) {
    const auto type = subquery.name == "= ANY" && !IsNested(value->type.kind)
                          ? CommonType(compared->type, value->type, binder.dialect())
                          : ComparisonType(*compared, *value, binder.dialect());
    if (!type)
      throw BadQuery("[DATATYPE_MISMATCH] {} cannot be compared with {}",
                     TypeName(compared->type, binder.dialect()),
                     TypeName(value->type, binder.dialect()));
    term.args.insert(term.args.begin(), Comparable(binder.Cast(compared, *type)));
    value = Comparable(binder.Cast(value, *type));
  }
  const Definition result{NewColumnId(), value};
  term.subquery = std::make_shared<mastic::Subquery>(
      value ? ComputePlan(rows.plan, {result}) : rows.plan, value ? result.column() : nullptr);
  return MakeTerm(std::move(term));
}

}  // namespace mastic
