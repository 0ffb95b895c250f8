#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace mastic {

/// Sends signed requests to a Glue endpoint. Safe from several threads.
class GlueClient {
 public:
  /// `endpoint` is "aws" or a URL. With `stays_off_aws`, only credentials that are on this machine
  /// are used, as they are now. Throws if there are none.
  GlueClient(const std::string& endpoint, bool stays_off_aws);
  ~GlueClient();

  /// Retries when it is throttled or the service fails, so a change may be sent twice.
  std::string Send(const std::string& operation, std::string_view request) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// Whether Glue's error of this type may go away by itself.
bool IsPassingFault(std::string_view error_type);

/// Sleeps before the next attempt, for a random time that grows with their number. False if the
/// attempts are used up, or a stop was asked for.
bool BackOff(int failed_attempts);

}  // namespace mastic
