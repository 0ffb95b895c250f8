#pragma once

#include <set>

#include "crawler/crawl.h"
#include "crawler/found_table.h"

namespace mastic {

/// Brings one database of the catalog in line with what a crawl found, as far as its policies
/// allow.
class Registrar {
 public:
  Registrar(Catalog& catalog, Storage& storage, const CrawlSpec& spec, std::string database,
            CrawlReport& report);

  /// Where the tables are that the database had when the crawl began.
  const std::set<std::string>& known_places() const { return known_places_; }

  /// `name` is that of the table, or "" to choose one.
  void Register(const FoundTable& found, std::string name, bool may_remove);
  /// Handles the crawler's own tables that `is_covered` and whose data was not found.
  void RemoveMissing(const std::function<bool(const Json& table)>& is_covered);

 private:
  std::string NameFor(const FoundTable& found) const;
  /// The document that the policies make of `old`.
  Json Changed(const Json& old, const FoundTable& found);
  void UpdatePartitions(const Json& table, const Json& old, const FoundTable& found,
                        bool may_remove);
  void Say(const Json& table, const std::string& text);

  Catalog& catalog_;
  Storage& storage_;
  const CrawlSpec& spec_;
  std::string database_;
  CrawlReport& report_;
  /// By name.
  std::map<std::string, Json> tables_;
  std::set<std::string> known_places_;
  std::set<std::string> seen_places_;
};

}  // namespace mastic
