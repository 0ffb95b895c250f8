#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.h"

namespace mastic {

/// What the user says about files, in place of what would be detected. Empty means unsaid.
struct FormatHints {
  std::string separator;
  std::string quote;
  std::optional<bool> has_header;
  std::vector<std::string> column_names;
  std::string json_path;
  std::string row_tag;

  /// Adds what one of Glue's Classifier documents says; earlier ones win.
  void Add(const Json& classifier);
  /// Differs whenever the hints do.
  std::string Text() const;
};

struct CrawlTarget {
  /// A folder or file; or with a connection, "database/schema/table", where % matches any text.
  std::string path;
  std::string connection;
  /// Patterns for what follows the path.
  std::vector<std::string> exclusions;
  /// How many files to read in each folder; 0 for all.
  int64_t sample_size = 0;
  /// Set, in place of a path, to crawl the location of a table that exists.
  std::string database;
  std::string table;
};

struct CrawlSpec {
  enum class Changes { kUpdate, kAddColumns, kLog };
  enum class Removals { kDeprecate, kDelete, kLog };

  /// Marks the tables that this crawler makes, which are the only ones that it removes.
  std::string crawler;
  std::string database;
  std::string table_prefix;
  std::vector<CrawlTarget> targets;
  FormatHints hints;
  Changes changes = Changes::kUpdate;
  Removals removals = Removals::kDeprecate;
  /// Whether files of one format make one table, however their columns differ.
  bool combines_all = false;
  /// The depth of the tables' folders, where a bucket has 1; 0 to judge by their content.
  int64_t table_level = 0;

  /// From Glue's Crawler document. Throws if it asks for what we lack.
  static CrawlSpec From(const Json& crawler);
};

}  // namespace mastic
