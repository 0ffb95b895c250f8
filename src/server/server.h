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
  /// Holds the console's built files.
  std::string console_folder;
};

struct ServerAccess {
  std::string url;
  AccessKey key;
  /// Opens the console, and logs in.
  std::string console_link;
};

/// Serves the APIs and the console, and fires the schedules, until a stop is asked for. Runs
/// outlive it.
void Serve(Workspace& workspace, const ServerSettings& settings,
           const std::function<void(const ServerAccess&)>& on_ready);

}  // namespace mastic
