#pragma once

#include <deque>

#include "crawler/file_facts.h"
#include "state/home.h"
#include "storage/storage.h"

namespace mastic {

struct SurveyedFile {
  std::string uri;
  int64_t size = 0;
  /// Null if it has no content, or a fault.
  const FileFacts* facts = nullptr;
  /// -1 if they were not counted.
  int64_t rows = -1;
  /// Why it cannot be read, if so.
  std::string fault;
};

/// The files at a target, and what each holds.
struct Survey {
  /// By URI.
  std::vector<SurveyedFile> files;
  /// What the files point to.
  std::deque<FileFacts> facts;
  int64_t files_read = 0;
  /// About folders that were left out whole.
  std::vector<std::string> faults;
};

/// Reads only the files that are new or changed since the last survey of this path, which `home`
/// remembers. A file that is left out of a sample counts as like the one before it.
Survey SurveyFiles(Home& home, Storage& storage, const Resources& resources,
                   const CrawlTarget& target, const FormatHints& hints);

}  // namespace mastic
