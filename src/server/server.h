#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/session.h"
#include "server/http.h"

namespace mastic {

struct ServerSettings {
  HttpSettings http;
  /// The names by which clients may reach it, beside its own address and those of loopback.
  std::vector<std::string> host_names;
};

/// Serves the APIs and fires the schedules until a stop is asked for. Runs outlive it. `on_ready`
/// gets its URL and its key.
void Serve(Workspace& workspace, const ServerSettings& settings,
           const std::function<void(const std::string& url, const AccessKey& key)>& on_ready);

}  // namespace mastic
