#include "storage/aws_settings.h"

#include <aws/core/Aws.h>
#include <aws/core/client/ClientConfiguration.h>
#include <aws/core/config/ConfigAndCredentialsCacheManager.h>
#include <re2/re2.h>

#include <mutex>

#include "base/bundle.h"
#include "base/text.h"

namespace mastic {

void StartAwsSdk() {
  // It is never shut down: that would only slow the exit.
  static std::once_flag once;
  std::call_once(once, [] {
    Aws::SDKOptions options;
    options.httpOptions.compliantRfc3986Encoding = true;
    options.httpOptions.preservePathSeparators = true;
    Aws::InitAPI(options);
  });
}

std::string AwsSetting(const char* variable, const char* profile_key) {
  const std::string value = Environment(variable);
  return value.empty() ? Aws::Config::GetCachedConfigValue(profile_key) : value;
}

void ApplyAwsSettings(size_t connections, Aws::Client::ClientConfiguration& config) {
  if (const std::string region = Environment("AWS_REGION"); !region.empty()) config.region = region;
  config.caFile = AwsSetting("AWS_CA_BUNDLE", "ca_bundle");
  if (config.caFile.empty()) config.caFile = BundledFile("cacert.pem");
  config.allowSystemProxy = true;
  config.maxConnections = static_cast<unsigned>(connections);
  config.connectTimeoutMs = 5'000;
  config.requestTimeoutMs = 60'000;
}

bool IsAwsUrl(const std::string& url) {
  static const RE2 kPattern(R"((?i)^[^/]*//([^/?#]*@)?(169\.254\.|\[fd00:ec2:|)"
                            R"([^/:?#]*\.(amazonaws\.[a-z.]+|aws|aws\.amazon\.com)\.*([:/?#]|$)))");
  return RE2::PartialMatch(url, kPattern);
}

int64_t AwsAttempts() {
  return ParseInteger(AwsSetting("AWS_MAX_ATTEMPTS", "max_attempts")).value_or(10);
}

}  // namespace mastic
