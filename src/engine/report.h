#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/tally.h"

namespace mastic {

struct ReadSummary {
  std::string source;
  int64_t rows = 0;
  /// -1 for a database.
  int64_t files = -1;
  int64_t bytes = 0;
};

struct WriteSummary {
  std::string target;
  /// -1 if Spark wrote them, uncounted.
  int64_t rows = 0;
  /// -1 for a database.
  int64_t files = -1;
  int64_t bytes = 0;
  int64_t partitions_added = 0;
};

/// What a run did, for its closing report and its history. Safe from several threads.
class Report {
 public:
  /// A source may be read several times; each figure is the largest of any one pass.
  void AddPass(int64_t source_id, const ReadSummary& read, const Tally& tally);
  void AddWrite(WriteSummary write);
  /// A sentence for the user; repeats are dropped.
  void Note(const std::string& note);

  /// {"reads": [...], "writes": [...], "counts": [...], "notes": [...]}
  Json ToJson() const;

 private:
  struct Source {
    ReadSummary read;
    std::map<std::string, Tally::Entry> counts;
  };

  mutable std::mutex mutex_;
  std::map<int64_t, Source> sources_;
  std::vector<WriteSummary> writes_;
  std::vector<std::string> notes_;
};

/// Of its "reads" or its "writes".
int64_t TotalRows(const Json& report, const char* member);
/// The lines that people read.
std::string ReportText(const Json& report);
/// "1.2 MB".
std::string ByteText(int64_t bytes);

}  // namespace mastic
