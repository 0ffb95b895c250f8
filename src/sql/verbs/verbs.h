#pragma once

#include "sql/resolver/resolver.h"

// The methods of DataFrames that are more than one clause of SQL.

namespace mastic {

using NamedExprs = std::vector<std::pair<std::string, ExprPtr>>;

// columns.cc

/// df["name"]: that DataFrame's own column.
ExprPtr ColumnOf(const Resolver& resolver, const Relation& input, const std::string& name);
/// df.colRegex("`pattern`").
ExprPtr ColumnsMatching(const Resolver& resolver, const Relation& input,
                        const std::string& pattern);
Relation WithColumns(const Resolver& resolver, const Relation& input, const NamedExprs& columns);
/// Names that are not there are passed over, as are columns to drop.
Relation WithColumnsRenamed(const Resolver& resolver, Relation input,
                            const std::vector<std::pair<std::string, std::string>>& names);
Relation Drop(const Resolver& resolver, Relation input, const Names& names, const Exprs& columns);
Relation UnionByName(const Resolver& resolver, const Relation& left, const Relation& right,
                     bool allows_missing);
/// DataFrame.to: the columns of `schema` by name, converted as on the way into a table.
Relation Conform(const Resolver& resolver, const Relation& input, const Field& schema);

// cleaning.cc. With no `subset`, they work on all columns.

using Subset = std::optional<Names>;

/// Keeps the first row of each.
Relation DropDuplicates(const Resolver& resolver, const Relation& input, const Subset& subset);
/// Keeps the rows with at least `least` values that are neither null nor NaN; -1 means all.
Relation DropNulls(const Resolver& resolver, const Relation& input, int least,
                   const Subset& subset);
/// Fills the columns whose type is of the value's class.
Relation FillNulls(const Resolver& resolver, const Relation& input, const ExprPtr& value,
                   const Subset& subset);
Relation FillNullsByName(const Resolver& resolver, const Relation& input, const NamedExprs& values);
Relation Replace(const Resolver& resolver, const Relation& input,
                 const std::vector<std::pair<ExprPtr, ExprPtr>>& replacements,
                 const Subset& subset);

// reshaping.cc

/// GroupedData.agg. `kind` is "group", "rollup" or "cube"; or "sets", with `sets`.
Relation GroupBy(const Resolver& resolver, const Relation& input, const std::string& kind,
                 const Exprs& keys, const std::vector<std::vector<size_t>>& sets,
                 const Exprs& aggregates);
/// GroupedData.sum and its like: `function` of the named columns, or of all numbers.
Exprs OfNumbers(const Resolver& resolver, const Relation& input, const std::string& function,
                const Names& names);
/// With no `values`, it finds the column's own.
Relation Pivot(const Resolver& resolver, const Relation& input, const Exprs& keys,
               const ExprPtr& column, std::optional<Exprs> values, const Exprs& aggregates);
/// SQL's PIVOT, which groups by the columns that it does not use.
Relation PivotQuery(const Resolver& resolver, const Relation& input, const ExprPtr& column,
                    const Exprs& values, const Exprs& aggregates);
/// Where `ids` or `values` is not given, it is the columns that the other does not name.
Relation Unpivot(const Resolver& resolver, const Relation& input, std::optional<Exprs> ids,
                 std::optional<Exprs> values, const std::string& name_column,
                 const std::string& value_column);
/// DataFrame.summary: a row for each statistic, such as "mean" or "25%".
Relation Summarize(const Resolver& resolver, const Relation& input, const Names& statistics);

}  // namespace mastic
