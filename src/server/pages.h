#pragma once

#include <map>
#include <string>

#include "server/http.h"

namespace mastic {

/// The reply for each file of the console, by its path in a URL. No other file is ever served.
std::map<std::string, HttpReply> LoadPages(const std::string& folder);

}  // namespace mastic
