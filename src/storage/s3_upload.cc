#include "storage/s3_upload.h"

#include <aws/core/utils/HashingUtils.h>
#include <aws/core/utils/stream/PreallocatedStreamBuf.h>
#include <aws/s3/model/AbortMultipartUploadRequest.h>
#include <aws/s3/model/CompleteMultipartUploadRequest.h>
#include <aws/s3/model/CreateMultipartUploadRequest.h>
#include <aws/s3/model/HeadObjectRequest.h>
#include <aws/s3/model/ListMultipartUploadsRequest.h>
#include <aws/s3/model/UploadPartRequest.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "base/buffer.h"
#include "base/file.h"
#include "base/json.h"
#include "storage/uri.h"

namespace mastic {
namespace {

namespace s3 = Aws::S3::Model;
using Aws::Http::HttpResponseCode;

class Upload : public StagedFile {
 public:
  Upload(const Aws::S3::S3Client& client, std::string uri, std::string spool_path)
      : client_(client), uri_(std::move(uri)), spool_path_(std::move(spool_path)) {}

  void Append(std::string_view bytes) override {
    // S3 takes 10,000 parts of at least 5 MiB; parts that grow reach its largest object first.
    const size_t part_bytes = size_t{8} << (20 + etags_.size() / 1000);
    size_ += std::ssize(bytes);
    if (spooled_bytes_ + bytes.size() >= part_bytes) {
      SendPart(bytes);
    } else {
      File(spool_path_, O_WRONLY | O_APPEND | O_CREAT, 0600).Write(bytes);
      spooled_bytes_ += bytes.size();
    }
  }

  StagedReceipt Close() override {
    if (spooled_bytes_ > 0 || etags_.empty()) SendPart("");
    return {uri_, Json{{"upload", upload_id_}, {"parts", etags_}}.dump(), size_};
  }

 private:
  /// Sends what is spooled, followed by `last_bytes`.
  void SendPart(std::string_view last_bytes) {
    if (upload_id_.empty()) {
      auto request = S3Request<s3::CreateMultipartUploadRequest>(uri_);
      // The SDK would call it XML.
      request.SetContentType("application/octet-stream");
      upload_id_ = S3Result(client_.CreateMultipartUpload(request), "write", uri_).GetUploadId();
    }
    Buffer part;
    part.Reserve(spooled_bytes_ + last_bytes.size());
    if (spooled_bytes_ > 0) {
      if (File(spool_path_, O_RDONLY).ReadAt(0, part.Extend(spooled_bytes_), spooled_bytes_) !=
          spooled_bytes_) {
        throw IoError("{} was cut short during the run", spool_path_);
      }
      unlink(spool_path_.c_str());
      spooled_bytes_ = 0;
    }
    part.Append(last_bytes);
    Aws::Utils::Stream::PreallocatedStreamBuf body(part.As<unsigned char>(), part.size());
    auto request = S3Request<s3::UploadPartRequest>(uri_);
    request.SetUploadId(upload_id_);
    request.SetPartNumber(static_cast<int>(etags_.size()) + 1);
    request.SetContentLength(static_cast<int64_t>(part.size()));
    request.SetBody(std::make_shared<Aws::IOStream>(&body));
    request.SetContentMD5(Aws::Utils::HashingUtils::Base64Encode(
        Aws::Utils::HashingUtils::CalculateMD5(*request.GetBody())));
    AllowStop(request);
    etags_.push_back(S3Result(client_.UploadPart(request), "write", uri_).GetETag());
  }

  const Aws::S3::S3Client& client_;
  std::string uri_;
  std::string spool_path_;
  size_t spooled_bytes_ = 0;
  int64_t size_ = 0;
  std::string upload_id_;
  std::vector<std::string> etags_;
};

/// Of the uploads whose URIs start with `prefix`, aborts those that are `wanted`, and counts all.
size_t AbortListed(const Aws::S3::S3Client& client, const std::string& prefix,
                   const std::function<bool(const std::string& uri)>& wanted) {
  auto listing = S3Request<s3::ListMultipartUploadsRequest>(prefix);
  for (size_t count = 0;;) {
    auto listed = client.ListMultipartUploads(listing);
    if (FailedWith(listed, HttpResponseCode::NOT_FOUND)) return count;
    const auto page = S3Result(std::move(listed), "list the uploads to", prefix);
    for (const auto& upload : page.GetUploads()) {
      const std::string uri = fmt::format("s3://{}/{}", listing.GetBucket(), upload.GetKey());
      if (!wanted(uri)) continue;
      auto request = S3Request<s3::AbortMultipartUploadRequest>(uri);
      request.SetUploadId(upload.GetUploadId());
      auto outcome = client.AbortMultipartUpload(request);
      if (!FailedWith(outcome, HttpResponseCode::NOT_FOUND))
        S3Result(std::move(outcome), "abort the upload to", uri);
    }
    count += page.GetUploads().size();
    if (!page.GetIsTruncated()) return count;
    listing.SetKeyMarker(page.GetNextKeyMarker());
    listing.SetUploadIdMarker(page.GetNextUploadIdMarker());
  }
}

}  // namespace

std::unique_ptr<StagedFile> StartUpload(const Aws::S3::S3Client& client, std::string uri,
                                        std::string spool_path) {
  return std::make_unique<Upload>(client, std::move(uri), std::move(spool_path));
}

void CompleteUpload(const Aws::S3::S3Client& client, const StagedReceipt& file) {
  const Json token = Json::parse(file.token);
  s3::CompletedMultipartUpload parts;
  int number = 0;
  for (const Json& etag : token.at("parts")) {
    parts.AddParts(s3::CompletedPart().WithPartNumber(++number).WithETag(etag.get<std::string>()));
  }
  auto request = S3Request<s3::CompleteMultipartUploadRequest>(file.uri);
  request.SetUploadId(token.at("upload").get<std::string>());
  request.SetMultipartUpload(std::move(parts));
  const auto outcome = client.CompleteMultipartUpload(request);
  if (outcome.IsSuccess()) return;
  // No other write uses this name, so if the object exists, an earlier attempt got through.
  const auto head = client.HeadObject(S3Request<s3::HeadObjectRequest>(file.uri));
  if (head.IsSuccess()) return;
  if (FailedWith(outcome, HttpResponseCode::NOT_FOUND) &&
      FailedWith(head, HttpResponseCode::NOT_FOUND)) {
    throw StagedFileMissing(file.uri);
  }
  throw S3Failure(outcome.GetError(), "publish", file.uri);
}

void AbortUploads(const Aws::S3::S3Client& client, const std::string& uri) {
  AbortListed(client, uri, [&](const std::string& found) { return found == uri; });
}

void AbortUploadsIn(const Aws::S3::S3Client& client, const StagingArea& area) {
  const auto is_ours = [&](const std::string& uri) {
    return uri.starts_with(area.root + "/") && uri.contains(area.id);
  };
  // MinIO lists by a whole key or by none.
  if (AbortListed(client, area.root + "/", is_ours) == 0)
    AbortListed(client, area.root.substr(0, area.root.find('/', 5)), is_ours);
}

}  // namespace mastic
