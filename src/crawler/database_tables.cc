#include <re2/re2.h>

#include "catalog/table_format.h"
#include "crawler/found_table.h"
#include "databases/database.h"
#include "databases/names.h"
#include "frame/type_names.h"
#include "storage/glob.h"

namespace mastic {
namespace {

/// `parts` are a table's database, its schema if it has one, and its name.
bool IsIncluded(const std::vector<std::string>& parts, const CrawlTarget& target) {
  const std::vector<std::string> patterns = SplitText(target.path, '/');
  for (size_t i = 0; i < patterns.size(); ++i) {
    if (patterns[i].empty()) continue;
    if (i >= parts.size() ||
        !Glob(ReplaceAll(EscapeForGlob(patterns[i]), "%", "**")).Matches(parts[i]))
      return false;
  }
  const size_t fixed = target.path.substr(0, target.path.find('%')).rfind('/');
  const std::vector<Glob> exclusions(target.exclusions.begin(), target.exclusions.end());
  return !IsExcluded(exclusions, Join(parts, "/"), std::min(fixed, target.path.size())) &&
         !IsExcluded(exclusions, parts.back(), parts.back().size());
}

std::string LocationFor(std::vector<std::string> parts) {
  static const RE2 kPlain("[a-z_][a-z0-9_]*");
  for (std::string& part : parts) part = RE2::FullMatch(part, kPlain) ? part : QuoteName(part);
  return Join(parts, ".");
}

FoundTable Describe(const std::vector<std::string>& parts, const Field& schema,
                    const std::string& kind, const CrawlTarget& target) {
  FoundTable table{.name = Join(parts, "_")};
  table.document = {
      {"Parameters",
       {{"classification", kind}, {"connectionName", target.connection}, {"typeOfData", "table"}}},
      {"PartitionKeys", Json::array()},
      {"StorageDescriptor", {{"Location", LocationFor(parts)}, {"Columns", Json::array()}}}};
  std::set<std::string> taken;
  for (const Field& column : schema.children) {
    table.document["StorageDescriptor"]["Columns"].push_back(
        {{"Name", UniqueColumnName(column.name, taken)}, {"Type", HiveTypeName(column)}});
  }
  return table;
}

}  // namespace

void FindDatabaseTables(Catalog& catalog, const CrawlTarget& target, CrawlFindings& findings) {
  const std::string name = SplitText(target.path, '/')[0];
  if (name.empty() || name.find('%') != std::string::npos)
    throw BadInput("The path {} must start with the name of a database", Excerpt(target.path));
  Options options;
  options.Set("database", name);
  const DatabaseAddress address =
      DatabaseAddress::From(options, catalog.ConnectionProperties(target.connection));
  const Database& database = DatabaseAt(address);
  for (std::vector<std::string> parts : database.list_tables(address)) {
    const std::string quoted =
        (parts.size() > 1 ? QuoteName(parts[0]) + "." : "") + QuoteName(parts.back());
    parts.insert(parts.begin(), name);
    if (!IsIncluded(parts, target)) continue;
    try {
      if (const auto snapshot = database.open_snapshot({.address = address, .table = quoted}))
        findings.tables.push_back(
            Describe(parts, snapshot->shape().schema, address.kind(), target));
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::kStopped) throw;
      findings.faults.emplace_back(error.At(LocationFor(parts)).what());
    }
  }
}

bool IsInDatabaseTarget(const Json& table, const CrawlTarget& target) {
  if (OptionsOf(table).value("connectionName", "") != target.connection) return false;
  std::vector<std::string> parts;
  for (const NamePart& part : ParseTableName(LocationOf(table))) parts.push_back(part.text);
  return IsIncluded(parts, target);
}

}  // namespace mastic
