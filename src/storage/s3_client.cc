#include "storage/s3_client.h"

#include <aws/core/auth/AWSCredentialsProviderChain.h>
#include <aws/core/client/DefaultRetryStrategy.h>
#include <aws/core/utils/StringUtils.h>
#include <aws/s3/S3EndpointProvider.h>

#include "base/text.h"
#include "storage/aws_settings.h"

namespace mastic {
namespace {

/// Backs off from 50 ms, doubling; a stop request ends the retries.
class RetryUntilStopped : public Aws::Client::DefaultRetryStrategy {
 public:
  using DefaultRetryStrategy::DefaultRetryStrategy;

  // NOLINTNEXTLINE(google-runtime-int): the SDK's signature.
  bool ShouldRetry(const Aws::Client::AWSError<Aws::Client::CoreErrors>& error,
                   long retries) const override {
    return !StopRequested() && DefaultRetryStrategy::ShouldRetry(error, retries);
  }
};

}  // namespace

std::unique_ptr<Aws::S3::S3Client> MakeS3Client(size_t connections) {
  StartAwsSdk();
  auto credentials = std::make_shared<Aws::Auth::DefaultAWSCredentialsProviderChain>();
  if (credentials->GetAWSCredentials().IsEmpty()) {
    throw BadInput("The job uses s3:// paths, but there are no AWS credentials")
        .Hint("To use a local folder in place of S3, run with --s3-root FOLDER.");
  }
  Aws::S3::S3ClientConfiguration config(
      Aws::Client::ClientConfigurationInitValues{.shouldDisableIMDS = true});
  config.endpointOverride = Environment("AWS_ENDPOINT_URL_S3");
  if (config.endpointOverride.empty())
    config.endpointOverride = AwsSetting("AWS_ENDPOINT_URL", "endpoint_url");
  config.useVirtualAddressing = config.endpointOverride.empty();
  ApplyAwsSettings(connections * 2, config);
  // From the global endpoint the SDK follows redirects to a bucket's own region.
  if (config.endpointOverride.empty() && config.region == "us-east-1") config.region = "aws-global";
  config.retryStrategy = std::make_shared<RetryUntilStopped>(AwsAttempts() - 1);
  // Servers other than Amazon's do not all take the newer checksums; uploads carry an MD5.
  config.checksumConfig.requestChecksumCalculation =
      Aws::Client::RequestChecksumCalculation::WHEN_REQUIRED;
  config.checksumConfig.responseChecksumValidation =
      Aws::Client::ResponseChecksumValidation::WHEN_REQUIRED;
  return std::make_unique<Aws::S3::S3Client>(
      credentials, std::make_shared<Aws::S3::S3EndpointProvider>(), config);
}

std::string ListedKey(const std::string& key, Aws::S3::Model::EncodingType encoding) {
  if (encoding != Aws::S3::Model::EncodingType::url) return key;
  return Aws::Utils::StringUtils::URLDecode(key.c_str());
}

Error S3Failure(const Aws::S3::S3Error& error, std::string_view action, std::string_view uri) {
  CheckStop();
  const int status = static_cast<int>(error.GetResponseCode());
  const std::string& name = error.GetExceptionName();
  return IoError(
      "Cannot {} {}: {}{}", action, uri, name.empty() ? "" : name + ": ",
      status > 0 ? fmt::format("{} (HTTP {})", error.GetMessage(), status) : error.GetMessage());
}

}  // namespace mastic
