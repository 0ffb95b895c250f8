#pragma once

#include <string>
#include <vector>

#include "base/resources.h"
#include "bookmarks/ledger.h"

namespace mastic {

/// Where Mastic keeps its state and finds its data, and what it may use.
struct Settings {
  std::string home;
  /// "" for real S3.
  std::string s3_root;
  /// "" for the embedded one; else "aws" or a URL.
  std::string catalog;
  Resources resources;
  /// Whether scripts run on Spark, and its master's URL; "" leaves that to Spark's own settings.
  bool on_spark = false;
  std::string master;
  /// Whether data may not be read from or written to the home folder, or `private_file`.
  bool is_fenced = false;
  std::string private_file;
  /// In a preview, how many rows of each source are read; else 0.
  int64_t preview_rows = 0;

  bool is_preview() const { return preview_rows > 0; }

  /// The MASTIC_* variables and the machine's own limits.
  static Settings FromEnvironment();
  /// The flags that Set() takes, such as "--home".
  static const std::vector<std::string>& Flags();
  void Set(const std::string& flag, const std::string& value);

  /// The flags that give another process these settings.
  std::vector<std::string> Words() const;
  Settings Fenced() const;

  /// For tables and results that are given no location.
  std::string warehouse() const { return home + "/warehouse"; }
  JobScope ScopeOf(const std::string& job) const;
  /// Equal for settings that have the same catalog and storage.
  std::string Identity() const;
};

}  // namespace mastic
