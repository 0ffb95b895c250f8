#pragma once

#include <aws/s3/S3Client.h>
#include <aws/s3/model/EncodingType.h>

#include <memory>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/stop.h"

namespace mastic {

/// A client set up by the standard AWS settings, which retries with back-off.
/// Throws at once if there are no credentials.
std::unique_ptr<Aws::S3::S3Client> MakeS3Client(size_t connections);

/// A request of the given type for the object at an s3:// URI.
template <typename Request>
Request S3Request(const std::string& uri) {
  const size_t slash = uri.find('/', 5);
  const std::string key = slash == std::string::npos ? "" : uri.substr(slash + 1);
  Request request;
  request.SetBucket(uri.substr(5, slash - 5));
  if constexpr (requires { request.SetKey(key); }) {
    request.SetKey(key);
  } else {
    request.SetPrefix(key);
  }
  return request;
}

/// A key of a listing that was asked for in URL encoding, which not every server heeds. Keys may
/// hold characters that XML cannot.
std::string ListedKey(const std::string& key, Aws::S3::Model::EncodingType encoding);

/// Lets a signal cut the request short. Not for the requests that publish or clean up.
inline void AllowStop(Aws::AmazonWebServiceRequest& request) {
  request.SetContinueRequestHandler([](const Aws::Http::HttpRequest*) { return !StopRequested(); });
}

template <typename Outcome>
bool FailedWith(const Outcome& outcome, Aws::Http::HttpResponseCode code) {
  return !outcome.IsSuccess() && outcome.GetError().GetResponseCode() == code;
}

Error S3Failure(const Aws::S3::S3Error& error, std::string_view action, std::string_view uri);

/// The outcome's result, or an error: "Cannot <action> <uri>: <what S3 said>".
template <typename Outcome>
auto S3Result(Outcome outcome, std::string_view action, std::string_view uri) {
  if (!outcome.IsSuccess()) throw S3Failure(outcome.GetError(), action, uri);
  return outcome.GetResultWithOwnership();
}

}  // namespace mastic
