#include "crawler/crawl_spec.h"

#include "base/text.h"
#include "state/request.h"
#include "storage/glob.h"
#include "storage/uri.h"

namespace mastic {
namespace {

std::string Chosen(const Json& document, const char* pointer, const std::string& choices) {
  const std::string value = document.value(Json::json_pointer(pointer), "");
  if (value.empty() || IsAmong(value, choices)) return value;
  throw BadInput("{} must be one of {}; not {}", pointer + 1, ReplaceAll(choices, " ", ", "),
                 Excerpt(value));
}

void AddTarget(const std::string& kind, const Json& given, std::vector<CrawlTarget>& targets) {
  CrawlTarget target{.path = given.value("Path", ""),
                     .exclusions = given.value("Exclusions", Json::array()),
                     .sample_size = BoundedInteger(given, "SampleSize", 0, 1, 249)};
  for (const std::string& pattern : target.exclusions) static_cast<void>(Glob(pattern));
  if (kind == "S3Targets") {
    target.path = NormalUri(target.path);
  } else if (kind == "JdbcTargets") {
    target.connection = RequiredName(given, "ConnectionName");
    if (target.path.empty()) throw BadInput("A JDBC target needs a Path, such as shop/public/%");
  } else if (kind == "CatalogTargets") {
    for (const std::string table : RequiredList(given, "Tables", 1000))
      targets.push_back({.database = RequiredName(given, "DatabaseName"), .table = table});
    return;
  } else {
    throw Unsupported("{} are not supported", kind)
        .Hint("A crawler takes S3Targets, JdbcTargets and CatalogTargets.");
  }
  targets.push_back(std::move(target));
}

void ApplyConfiguration(const Json& configuration, CrawlSpec& spec) {
  if (!Chosen(configuration, "/CrawlerOutput/Tables/AddOrUpdateBehavior", "MergeNewColumns")
           .empty() &&
      spec.changes == CrawlSpec::Changes::kUpdate)
    spec.changes = CrawlSpec::Changes::kAddColumns;
  if (configuration.contains("/CrawlerOutput/Tables/TableThreshold"_json_pointer))
    throw Unsupported("TableThreshold is not supported");
  spec.combines_all =
      !Chosen(configuration, "/Grouping/TableGroupingPolicy", "CombineCompatibleSchemas").empty();
  spec.table_level = BoundedInteger(configuration.value("Grouping", Json::object()),
                                    "TableLevelConfiguration", 0, 1, 100);
}

}  // namespace

void FormatHints::Add(const Json& classifier) {
  const auto take = [&](std::string& hint, const char* pointer) {
    if (hint.empty()) hint = classifier.value(Json::json_pointer(pointer), "");
  };
  take(separator, "/CsvClassifier/Delimiter");
  take(quote, "/CsvClassifier/QuoteSymbol");
  take(json_path, "/JsonClassifier/JsonPath");
  take(row_tag, "/XMLClassifier/RowTag");
  const std::string header =
      Chosen(classifier, "/CsvClassifier/ContainsHeader", "UNKNOWN PRESENT ABSENT");
  if (!has_header && IsAmong(header, "PRESENT ABSENT")) has_header = header == "PRESENT";
  if (column_names.empty())
    column_names = classifier.value("/CsvClassifier/Header"_json_pointer, column_names);
  if (classifier.value("/CsvClassifier/CustomDatatypeConfigured"_json_pointer, false))
    throw Unsupported("CustomDatatypes are not supported")
        .Hint("Change the table's types instead.");
}

std::string FormatHints::Text() const {
  return JsonText(Json::array({separator, quote, has_header ? Json(*has_header) : Json(),
                               column_names, json_path, row_tag}));
}

CrawlSpec CrawlSpec::From(const Json& crawler) {
  CrawlSpec spec{.crawler = RequiredName(crawler, "Name"),
                 .database = Lower(crawler.value("DatabaseName", "")),
                 .table_prefix = crawler.value("TablePrefix", "")};
  if (spec.table_prefix.size() > 128) throw BadInput("TablePrefix may have at most 128 characters");
  for (const auto& [kind, list] : RequiredObject(crawler, "Targets").items()) {
    for (const Json& target : list) AddTarget(kind, target, spec.targets);
  }
  if (spec.targets.empty()) throw BadInput("A crawler needs at least one target");
  for (const CrawlTarget& target : spec.targets) {
    if (target.table.empty()) RequiredName(crawler, "DatabaseName");
  }
  // Files that were read before are never read again, so an event queue would add nothing.
  const bool only_adds = Chosen(crawler, "/RecrawlPolicy/RecrawlBehavior",
                                "CRAWL_EVERYTHING CRAWL_NEW_FOLDERS_ONLY CRAWL_EVENT_MODE") ==
                         "CRAWL_NEW_FOLDERS_ONLY";
  const std::string update =
      Chosen(crawler, "/SchemaChangePolicy/UpdateBehavior", "UPDATE_IN_DATABASE LOG");
  const std::string removal = Chosen(crawler, "/SchemaChangePolicy/DeleteBehavior",
                                     "DEPRECATE_IN_DATABASE DELETE_FROM_DATABASE LOG");
  if (only_adds || update == "LOG") spec.changes = Changes::kLog;
  if (removal == "DELETE_FROM_DATABASE") spec.removals = Removals::kDelete;
  if (only_adds || removal == "LOG") spec.removals = Removals::kLog;
  try {
    ApplyConfiguration(ParseRequest(crawler.value("Configuration", "")), spec);
  } catch (const Error& error) {
    throw error.At("Configuration");
  }
  return spec;
}

}  // namespace mastic
