#include "catalog/remote/glue_client.h"

#include <aws/core/auth/AWSCredentialsProviderChain.h>
#include <aws/core/auth/signer/AWSAuthV4Signer.h>
#include <aws/core/client/ClientConfiguration.h>
#include <aws/core/http/HttpClient.h>
#include <aws/core/http/HttpClientFactory.h>
#include <aws/core/http/HttpResponse.h>
#include <aws/core/utils/stream/ResponseStream.h>

#include <random>
#include <sstream>
#include <thread>

#include "base/stop.h"
#include "base/text.h"
#include "state/request.h"
#include "storage/aws_settings.h"

namespace mastic {
namespace {

std::shared_ptr<Aws::Auth::AWSCredentialsProvider> Credentials(bool stays_off_aws) {
  if (!stays_off_aws) return std::make_shared<Aws::Auth::DefaultAWSCredentialsProviderChain>();
  Aws::Auth::AWSCredentials found =
      Aws::Auth::EnvironmentAWSCredentialsProvider().GetAWSCredentials();
  if (found.IsEmpty())
    found = Aws::Auth::ProfileConfigFileAWSCredentialsProvider().GetAWSCredentials();
  return std::make_shared<Aws::Auth::SimpleAWSCredentialsProvider>(found);
}

/// As it was at the first call: under --s3-root a run then loses its AWS settings.
int64_t MostAttempts() {
  static const int64_t kAttempts = AwsAttempts();
  return kAttempts;
}

std::string AmazonEndpoint(const std::string& region) {
  std::string url = Environment("AWS_ENDPOINT_URL_GLUE");
  if (url.empty()) url = AwsSetting("AWS_ENDPOINT_URL", "endpoint_url");
  if (!url.empty()) return url;
  return fmt::format("https://glue.{}.amazonaws.com{}", region,
                     region.starts_with("cn-") ? ".cn" : "");
}

NamedError FailureOf(const Aws::Http::HttpResponse& response, const std::string& body,
                     const std::string& url) {
  if (response.HasClientError())
    return {"InternalServiceException",
            IoError("Cannot reach the catalog at {}: {}", url, response.GetClientErrorMessage())};
  const Json reply = Json::parse(body, nullptr, /*allow_exceptions=*/false);
  const auto text = [&](const char* member) {
    return reply.contains(member) && reply[member].is_string() ? reply[member].get<std::string>()
                                                               : "";
  };
  const int status = static_cast<int>(response.GetResponseCode());
  // The protocol allows a type three places, a namespace before it and a URI after it.
  std::string type = text("__type").empty() ? text("code") : text("__type");
  if (response.HasHeader("x-amzn-errortype")) type = response.GetHeader("x-amzn-errortype");
  type = type.substr(0, type.find(':'));
  type = type.substr(type.find('#') + 1);
  if ((status >= 500 || status == 429) && !IsPassingFault(type)) type = "InternalServiceException";
  const std::string message = text("Message") + text("message");
  const ErrorKind kind = KindOfGlueError(type);
  if (kind != ErrorKind::kIo) return {type, Error(kind, message)};
  return {type, IoError("The catalog at {} answered HTTP {}: {} {}", url, status, type, message)};
}

}  // namespace

struct GlueClient::Parts {
  std::string url;
  std::shared_ptr<Aws::Http::HttpClient> http;
  std::unique_ptr<Aws::Client::AWSAuthV4Signer> signer;
};

GlueClient::GlueClient(const std::string& endpoint, bool stays_off_aws)
    : parts_(std::make_unique<Parts>()) {
  StartAwsSdk();
  MostAttempts();
  const auto credentials = Credentials(stays_off_aws);
  if (credentials->GetAWSCredentials().IsEmpty()) {
    throw BadInput("--catalog is set, but there are no AWS credentials")
        .Hint("Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or leave --catalog out.");
  }
  Aws::Client::ClientConfiguration config(
      Aws::Client::ClientConfigurationInitValues{.shouldDisableIMDS = true});
  ApplyAwsSettings(/*connections=*/16, config);
  config.disableExpectHeader = true;
  config.followRedirects = Aws::Client::FollowRedirectsPolicy::NEVER;
  parts_->url = endpoint == "aws" ? AmazonEndpoint(config.region) : endpoint;
  parts_->http = Aws::Http::CreateHttpClient(config);
  parts_->signer = std::make_unique<Aws::Client::AWSAuthV4Signer>(
      credentials, "glue", config.region,
      Aws::Client::AWSAuthV4Signer::PayloadSigningPolicy::Always,
      // With the paths that S3 needs preserved, the SDK would escape "/" into "//".
      /*urlEscapePath=*/false);
}

GlueClient::~GlueClient() = default;

std::string GlueClient::Send(const std::string& operation, std::string_view request) const {
  for (int attempt = 1;; ++attempt) {
    const auto message =
        Aws::Http::CreateHttpRequest(parts_->url, Aws::Http::HttpMethod::HTTP_POST,
                                     Aws::Utils::Stream::DefaultResponseStreamFactoryMethod);
    message->SetHeaderValue("x-amz-target", "AWSGlue." + operation);
    message->SetContentType("application/x-amz-json-1.1");
    message->SetContentLength(std::to_string(request.size()));
    message->AddContentBody(std::make_shared<std::stringstream>(std::string(request)));
    if (!parts_->signer->SignRequest(*message)) throw IoError("Cannot sign a request to Glue");
    const auto response = parts_->http->MakeRequest(message);
    std::ostringstream body;
    body << response->GetResponseBody().rdbuf();
    if (!response->HasClientError() &&
        response->GetResponseCode() == Aws::Http::HttpResponseCode::OK) {
      return body.view().empty() ? "{}" : std::move(body).str();
    }
    const NamedError failure = FailureOf(*response, body.str(), parts_->url);
    if (!IsPassingFault(failure.type()) || !BackOff(attempt)) throw NamedError(failure);
  }
}

bool IsPassingFault(std::string_view error_type) {
  return IsAmong(error_type,
                 "ThrottlingException TooManyRequestsException RequestLimitExceeded "
                 "InternalServiceException InternalFailure ServiceUnavailable "
                 "OperationTimeoutException");
}

bool BackOff(int failed_attempts) {
  if (failed_attempts >= MostAttempts() || StopRequested()) return false;
  const unsigned longest_millis = 50U << std::min(failed_attempts - 1, 8);
  std::this_thread::sleep_for(std::chrono::milliseconds(
      longest_millis / 2 + std::random_device()() % (longest_millis / 2)));
  return true;
}

}  // namespace mastic
