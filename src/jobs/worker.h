#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/process.h"
#include "jobs/job_run.h"

namespace mastic {

// Each run that the API starts has a worker: a process of its own, `mastic worker ID`, which needs
// no server and outlives one. For a job it watches a second, `mastic worker ID --script`.

/// Names the Python that this program runs in. Call before any worker is started.
void SetInterpreter(std::string path);

/// How to start `mastic worker` with these words, in the same workspace.
Launch WorkerLaunch(const Workspace& workspace, const std::vector<std::string>& words);

/// Carries out a run until it ends, is stopped or times out, and starts what follows it.
void Work(const Settings& settings, const std::string& run_id);

/// Starts the run of a job whose worker is watching.
std::shared_ptr<JobRun> OpenWatchedRun(const Settings& settings, const std::string& run_id);

}  // namespace mastic
