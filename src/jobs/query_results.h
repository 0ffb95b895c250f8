#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/session.h"

namespace mastic {

// Queries of the Athena API, and the files that hold their results.

/// Athena's StatementType and SubstatementType, from the statement's first words.
std::pair<std::string, std::string> StatementTypeOf(const std::string& sql);

/// Runs the request's "Execution", a QueryExecution, and writes the file at its OutputLocation.
/// `report` gets the bytes "Scanned", the result's "Columns" and its file's "Version"; of a
/// statement that writes, its "UpdateCount"; and on failure "IsSystemFault".
void RunQuery(Workspace& workspace, const Json& request, Json& report);

/// A byte of a result file.
struct ResultPlace {
  std::string uri;
  std::string version;
  int64_t offset = 0;
};

struct ResultPage {
  std::vector<std::vector<std::optional<std::string>>> rows;
  /// Where the next page starts; 0 after the last.
  int64_t next_offset = 0;
};

/// Up to `most` rows of a result file. A line of a .txt file is one value.
ResultPage ReadResultPage(Storage& storage, const ResultPlace& place, size_t most);
/// A few megabytes of it, and where the next start; 0 after the last.
std::pair<std::string, int64_t> ReadResultBytes(Storage& storage, const ResultPlace& place);

}  // namespace mastic
