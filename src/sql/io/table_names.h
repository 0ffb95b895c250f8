#pragma once

#include <optional>

#include "sql/context.h"

namespace mastic {

/// A table's place in the catalog, in lower case.
struct TableId {
  /// From one, two or three parts.
  TableId(const Names& parts, const SqlSettings& settings);

  std::string Text() const { return database + "." + name; }

  std::string database;
  std::string name;
};

/// The database "default" exists for queries even before it is in the catalog.
bool HasDatabase(Catalog& catalog, const std::string& name);
/// Throws kAnalysis if there is none.
void RequireDatabase(Catalog& catalog, const std::string& name);
/// The same, but puts "default" in the catalog.
void PrepareDatabase(Catalog& catalog, const std::string& name);
Names DatabaseNames(Catalog& catalog);
/// By name.
std::vector<Json> TablesOf(Catalog& catalog, const std::string& database);

/// Nothing if the table or its database is missing.
std::optional<Json> LookUp(Catalog& catalog, const TableId& id);
/// Throws kAnalysis if there is none.
Json RequireTable(Catalog& catalog, const TableId& id);

bool IsView(const Json& table);

/// Where a new table goes that is given no location.
std::string DefaultLocation(SqlContext& context, const TableId& id);

/// The text that a partition's folder and the catalog have for a constant. With `keeps_spelling`
/// a text stays as it is given, such as the month "01" of an integer key.
std::string PartitionValue(const ExprPtr& value, const Field& key, const SettingsPtr& settings,
                           bool keeps_spelling = true);

/// A relation of texts, for what commands answer.
Relation TextRelation(Session& session, const Names& columns, const std::vector<Names>& rows);

}  // namespace mastic
