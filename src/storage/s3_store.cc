#include <aws/s3/model/DeleteObjectRequest.h>
#include <aws/s3/model/GetObjectRequest.h>
#include <aws/s3/model/HeadObjectRequest.h>
#include <aws/s3/model/ListObjectsV2Request.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <sstream>

#include "base/buffer.h"
#include "base/file.h"
#include "base/parallel.h"
#include "base/text.h"
#include "storage/s3_client.h"
#include "storage/s3_upload.h"
#include "storage/store.h"
#include "storage/uri.h"

namespace mastic {
namespace {

namespace s3 = Aws::S3::Model;
using Aws::Http::HttpResponseCode;

class S3Input : public InputObject {
 public:
  S3Input(const Aws::S3::S3Client& client, ObjectInfo object)
      : client_(client), object_(std::move(object)) {}

  void WillRead(Range range) override { wanted_end_ = std::min(range.end, object_.size); }

  void ReadAt(int64_t offset, char* out, size_t size) override {
    constexpr int64_t kRequestBytes = int64_t{10} << 20;
    while (size > 0) {
      if (offset < ahead_offset_ || offset >= ahead_offset_ + std::ssize(ahead_)) {
        const int64_t ahead_bytes = std::min(kRequestBytes, wanted_end_ - offset);
        if (ahead_bytes <= static_cast<int64_t>(size)) return Fetch(offset, out, size);
        ahead_.Clear();
        Fetch(offset, ahead_.Extend(ahead_bytes), ahead_bytes);
        ahead_offset_ = offset;
      }
      const size_t copied = ahead_.view().copy(out, size, offset - ahead_offset_);
      offset += static_cast<int64_t>(copied);
      out += copied;
      size -= copied;
    }
  }

 private:
  void Fetch(int64_t offset, char* out, size_t size) const {
    auto request = S3Request<s3::GetObjectRequest>(object_.uri);
    request.SetRange(fmt::format("bytes={}-{}", offset, offset + size - 1));
    request.SetIfMatch(object_.version);
    request.SetResponseStreamFactory([size] {
      // The SDK's own stream would grow step by step.
      std::string room;
      room.reserve(size);
      return Aws::New<std::stringstream>("body", std::move(room));
    });
    AllowStop(request);
    auto outcome = client_.GetObject(request);
    if (FailedWith(outcome, HttpResponseCode::PRECONDITION_FAILED) ||
        FailedWith(outcome, HttpResponseCode::NOT_FOUND)) {
      throw ChangedWhileReading(object_.uri);
    }
    if (!outcome.IsSuccess() && outcome.GetError().GetExceptionName() == "InvalidObjectState") {
      throw IoError("{} is archived", object_.uri)
          .Hint("Restore it, or leave it out with the option excludeStorageClasses.");
    }
    const auto result = S3Result(std::move(outcome), "read", object_.uri);
    const auto wanted = static_cast<std::streamsize>(size);
    if (result.GetContentLength() != wanted || !result.GetBody().read(out, wanted)) {
      throw IoError("Cannot read {}: the server sent another range than was asked for",
                    object_.uri);
    }
  }

  const Aws::S3::S3Client& client_;
  ObjectInfo object_;
  int64_t wanted_end_ = 0;
  int64_t ahead_offset_ = 0;
  Buffer ahead_;
};

class S3Store : public Store {
 public:
  S3Store(std::string spool_folder, size_t threads)
      : client_(MakeS3Client(threads)), spool_folder_(std::move(spool_folder)), threads_(threads) {}

  bool remote() const override { return true; }

  Listing List(const std::string& uri, bool recursive) override {
    Listing listing;
    auto request = S3Request<s3::ListObjectsV2Request>(uri + "/");
    const size_t prefix_size = request.GetPrefix().size();
    request.SetEncodingType(s3::EncodingType::url);
    if (!recursive) request.SetDelimiter("/");
    for (bool more = true; more;) {
      CheckStop();
      const auto page = S3Result(client_->ListObjectsV2(request), "list", uri);
      for (const auto& object : page.GetContents()) {
        const std::string name =
            ListedKey(object.GetKey(), page.GetEncodingType()).substr(prefix_size);
        if (name.empty() || name.ends_with('/') ||
            std::ranges::any_of(SplitText(name, '/'), IsHiddenName))
          continue;
        listing.objects.push_back({fmt::format("{}/{}", uri, name), object.GetSize(),
                                   Micros(object.GetLastModified()), object.GetETag()});
        if (object.GetStorageClass() != s3::ObjectStorageClass::NOT_SET)
          listing.objects.back().storage_class =
              s3::ObjectStorageClassMapper::GetNameForObjectStorageClass(object.GetStorageClass());
      }
      for (const auto& folder : page.GetCommonPrefixes()) {
        const std::string key = ListedKey(folder.GetPrefix(), page.GetEncodingType());
        listing.skipped_folders += IsHiddenName(key.substr(prefix_size)) ? 0 : 1;
      }
      more = page.GetIsTruncated();
      request.SetContinuationToken(page.GetNextContinuationToken());
    }
    if (listing.objects.empty() && prefix_size > 0) {
      if (auto object = Stat(uri)) listing.objects.push_back(std::move(*object));
    }
    std::ranges::sort(listing.objects, {}, &ObjectInfo::uri);
    return listing;
  }

  std::optional<ObjectInfo> Stat(const std::string& uri) override {
    auto outcome = client_->HeadObject(S3Request<s3::HeadObjectRequest>(uri));
    if (FailedWith(outcome, HttpResponseCode::NOT_FOUND)) return std::nullopt;
    const auto head = S3Result(std::move(outcome), "read", uri);
    return ObjectInfo{uri, head.GetContentLength(), Micros(head.GetLastModified()), head.GetETag()};
  }

  std::unique_ptr<InputObject> Open(const ObjectInfo& object) override {
    return std::make_unique<S3Input>(*client_, object);
  }

  std::unique_ptr<StagedFile> Stage(const StagingArea& area, const std::string& uri) override {
    CreateFolders(SpoolFolder(area));
    return StartUpload(*client_, uri, fmt::format("{}/{}", SpoolFolder(area), next_spool_++));
  }

  void Secure(const StagingArea& area, const std::vector<StagedReceipt>& /*files*/) override {
    RemoveSpool(area);
  }

  void Publish(const StagingArea& /*area*/, const std::vector<StagedReceipt>& files) override {
    ParallelFor(files.size(), threads_, [&](size_t i) { CompleteUpload(*client_, files[i]); });
  }

  void Remove(const std::string& /*root*/, const std::vector<std::string>& uris) override {
    ParallelFor(uris.size(), threads_, [&](size_t i) {
      S3Result(client_->DeleteObject(S3Request<s3::DeleteObjectRequest>(uris[i])), "remove",
               uris[i]);
    });
  }

  void Discard(const StagingArea& area, const std::vector<std::string>& uris) override {
    RemoveSpool(area);
    ParallelFor(uris.size(), threads_, [&](size_t i) { AbortUploads(*client_, uris[i]); });
    if (area.is_shared) AbortUploadsIn(*client_, area);
  }

 private:
  /// In whole seconds, because a listing may be more precise than a HEAD of the same object.
  static int64_t Micros(const Aws::Utils::DateTime& time) { return time.Seconds() * 1'000'000; }

  std::string SpoolFolder(const StagingArea& area) const {
    return spool_folder_ + "/upload-" + area.id;
  }
  void RemoveSpool(const StagingArea& area) const {
    std::filesystem::remove_all(SpoolFolder(area));
  }

  std::unique_ptr<Aws::S3::S3Client> client_;
  std::string spool_folder_;
  size_t threads_;
  std::atomic<int64_t> next_spool_ = 0;
};

}  // namespace

std::unique_ptr<Store> MakeS3Store(std::string spool_folder, size_t threads) {
  return std::make_unique<S3Store>(std::move(spool_folder), threads);
}

}  // namespace mastic
