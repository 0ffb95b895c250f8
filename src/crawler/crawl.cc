#include "crawler/crawl.h"

#include "base/options.h"
#include "base/text.h"
#include "catalog/table_format.h"
#include "crawler/registrar.h"
#include "storage/uri.h"

namespace mastic {
namespace {

/// It asks first, as a role may lack the right to create one. Another crawl may be creating it too.
void EnsureDatabase(Catalog& catalog, const std::string& name) {
  try {
    catalog.Call("GetDatabase", {{"Name", name}});
    return;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kNotFound) throw;
  }
  try {
    catalog.Call("CreateDatabase", {{"DatabaseInput", {{"Name", name}}}});
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kAlreadyExists) throw;
  }
}

bool Covers(const CrawlTarget& target, const Json& table) {
  if (!target.connection.empty()) return IsInDatabaseTarget(table, target);
  return target.table.empty() && (LocationOf(table) + "/").starts_with(target.path + "/");
}

}  // namespace

void Crawl(Home& home, Storage& storage, Catalog& catalog, const Resources& resources,
           const CrawlSpec& spec, CrawlReport& report) {
  std::map<std::string, Registrar> registrars;
  const auto registrar_of = [&](const CrawlTarget& target) -> Registrar& {
    const std::string database = target.table.empty() ? spec.database : Lower(target.database);
    if (!registrars.contains(database)) EnsureDatabase(catalog, database);
    return registrars.try_emplace(database, catalog, storage, spec, database, report).first->second;
  };
  std::vector<std::string> faults;
  for (CrawlTarget target : spec.targets) {
    CrawlFindings findings;
    if (!target.table.empty()) {
      const Json table = catalog.GetTable(target.database, target.table);
      if (IsInDatabase(table) || IsLakeFormat(ClassificationOf(table)))
        throw Unsupported("Only a table of plain files can be a target").At(TableName(table));
      target.path = NormalUri(LocationOf(table));
      Options options;
      options.Merge(OptionsOf(table));
      target.exclusions = options.List("exclusions");
    }
    Registrar& registrar = registrar_of(target);
    if (target.connection.empty()) {
      Survey survey = SurveyFiles(home, storage, resources, target, spec.hints);
      report.files += std::ssize(survey.files);
      report.files_read += survey.files_read;
      findings.faults = survey.faults;
      FindFileTables(survey, spec, target, registrar.known_places(), findings);
    } else {
      FindDatabaseTables(catalog, target, findings);
    }
    if (findings.tables.empty())
      findings.notes.push_back(target.path + ": There are no tables here");
    for (const std::string& note : findings.notes) report.log(note);
    for (const FoundTable& found : findings.tables) {
      try {
        registrar.Register(found, Lower(target.table), /*may_remove=*/findings.faults.empty());
      } catch (const Error& error) {
        if (error.kind() != ErrorKind::kBadInput) throw;
        findings.faults.emplace_back(error.At(LocationOf(found.document)).what());
      }
    }
    for (const std::string& fault : findings.faults) report.log(faults.emplace_back(fault));
  }
  if (!faults.empty()) {
    throw BadInput("{}{}", faults[0],
                   faults.size() == 1 ? "" : fmt::format(" (and {} more)", faults.size() - 1))
        .Hint("The rest is registered. Mend or exclude what is named, and crawl again.");
  }
  for (const CrawlTarget& target : spec.targets)
    registrar_of(target).RemoveMissing([&](const Json& table) { return Covers(target, table); });
}

}  // namespace mastic
