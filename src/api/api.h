#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/session.h"

namespace mastic {

struct ApiService {
  /// As in a signature's scope, such as "glue".
  std::string_view name;
  /// What comes before the operation in X-Amz-Target.
  std::string_view target;
};

inline constexpr ApiService kApiServices[] = {{"glue", "AWSGlue."},
                                              {"athena", "AmazonAthena."},
                                              {"logs", "Logs_20140328."},
                                              {"mastic", "Mastic."}};

struct ApiReply {
  /// HTTP's.
  int status = 200;
  /// JSON: the operation's reply, or an error's __type and Message.
  std::string body;

  static ApiReply Failure(int status, const std::string& type, const std::string& message);
};

/// Runs one operation, for any front door. Whatever goes wrong is in the reply.
ApiReply CallApi(Workspace& workspace, std::string_view service, const std::string& operation,
                 std::string_view request);

/// Sorted. Throws if there is no such service.
std::vector<std::string> ApiOperations(std::string_view service);

}  // namespace mastic
