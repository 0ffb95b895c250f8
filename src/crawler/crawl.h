#pragma once

#include <functional>
#include <string>

#include "catalog/catalog.h"
#include "crawler/crawl_spec.h"
#include "state/home.h"
#include "storage/storage.h"

namespace mastic {

struct CrawlReport {
  /// Receives each line for people.
  std::function<void(const std::string&)> log;
  int64_t tables_created = 0;
  int64_t tables_updated = 0;
  int64_t tables_unchanged = 0;
  /// Or deprecated.
  int64_t tables_deleted = 0;
  int64_t partitions_added = 0;
  int64_t files = 0;
  int64_t files_read = 0;
};

/// Registers the tables and partitions at the targets, creating the database if need be. If some
/// file or table cannot be read it registers the rest, removes nothing, and then throws.
void Crawl(Home& home, Storage& storage, Catalog& catalog, const Resources& resources,
           const CrawlSpec& spec, CrawlReport& report);

}  // namespace mastic
