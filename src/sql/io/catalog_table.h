#pragma once

#include "sql/io/table_names.h"
#include "sql/resolver/resolver.h"

namespace mastic {

/// A table or view of the catalog, or of information_schema. Only registered partitions are read.
/// Partitions may be left out if they fail one of the `hints`, which are conditions in Spark SQL.
Relation CatalogRelation(const Resolver& resolver, const Names& name, const Names& hints = {});

/// A stored type as a dialect sees it: Athena's plain timestamps have no zone, and Spark's do.
Field SeenIn(Dialect dialect, Field type);

/// The catalog's document for a view of `sql`, in the form that Athena or Spark stores it.
Json ViewDocument(const TableId& id, const std::string& sql, const Field& schema,
                  const SqlSettings& settings);

struct StoredView {
  std::string sql;
  Dialect dialect;
  /// That of the tables that it names without one.
  std::string database;
};
StoredView ReadView(const Json& view);

}  // namespace mastic
