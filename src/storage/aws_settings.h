#pragma once

#include <cstdint>
#include <string>

namespace Aws::Client {
struct ClientConfiguration;
}

namespace mastic {

/// Call before making anything of the SDK's.
void StartAwsSdk();

/// A setting from the environment, or else from the AWS profile.
std::string AwsSetting(const char* variable, const char* profile_key);

/// Sets the region, certificates, proxy and time limits.
void ApplyAwsSettings(size_t connections, Aws::Client::ClientConfiguration& config);

/// How often to try one request.
int64_t AwsAttempts();

/// Whether the URL's host is one of Amazon's, or the metadata service.
bool IsAwsUrl(const std::string& url);

}  // namespace mastic
