#pragma once

#include <memory>
#include <string>

#include "jobs/job_run.h"

namespace mastic {

// A preview runs a script in a process of its own, on the first rows of each source. It has no
// bookmark and no place in the history; its writes are skipped, and other changes refused.

/// Returns {"Frames": [{"Name", "Schema", "Rows"}], "Log"}, and "Error" if the script failed. A
/// schema is in the form of gluetypes, and each row is JSON text.
Json PreviewScript(Workspace& workspace, const std::string& script, int64_t sample_rows);

// The rest is for that process.

std::shared_ptr<JobRun> OpenPreviewRun(Settings settings, const std::string& script,
                                       int64_t sample_rows);
void SendPreview(const std::string& name, Frame& frame);
void SendPreviewError(const std::string& cause);

}  // namespace mastic
