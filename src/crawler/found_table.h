#pragma once

#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "crawler/crawl_spec.h"
#include "crawler/survey.h"

namespace mastic {

/// A table as its data is now.
struct FoundTable {
  /// What to name it after.
  std::string name;
  /// A TableInput without a Name.
  Json document;
  /// Values and location.
  std::vector<std::pair<std::vector<std::string>, std::string>> partitions;
  /// Whether its columns are known only by their places.
  bool is_unnamed = false;
};

struct CrawlFindings {
  std::vector<FoundTable> tables;
  /// For people.
  std::vector<std::string> notes;
  /// What could not be read or described. Nothing is removed after any.
  std::vector<std::string> faults;
};

/// Decides which folders are tables, and which their partitions. A folder among `table_folders`
/// does not become a partition of the one above it.
void FindFileTables(Survey& survey, const CrawlSpec& spec, const CrawlTarget& target,
                    const std::set<std::string>& table_folders, CrawlFindings& findings);

/// Describes `files`, which are all that lies at `location` and are of one format.
FoundTable DescribeFiles(const std::string& location, const std::vector<const SurveyedFile*>& files,
                         const CrawlSpec& spec, const CrawlTarget& target, CrawlFindings& findings);

void FindDatabaseTables(Catalog& catalog, const CrawlTarget& target, CrawlFindings& findings);

/// Whether a table of the catalog is among those that a target with a connection names.
bool IsInDatabaseTarget(const Json& table, const CrawlTarget& target);

/// The name as the catalog can hold it, in lower case and unlike any of `taken`, which gains it.
std::string UniqueColumnName(const std::string& name, std::set<std::string>& taken);

}  // namespace mastic
