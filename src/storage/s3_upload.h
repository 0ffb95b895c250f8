#pragma once

#include <memory>
#include <string>

#include "storage/s3_client.h"
#include "storage/store.h"

namespace mastic {

// A file is staged on S3 as a multipart upload, which no reader sees until it is completed.

/// Bytes wait in the local file `spool_path` until they fill a part, so that memory does not grow
/// with the number of open files.
std::unique_ptr<StagedFile> StartUpload(const Aws::S3::S3Client& client, std::string uri,
                                        std::string spool_path);
/// Succeeds too if the upload was completed before.
void CompleteUpload(const Aws::S3::S3Client& client, const StagedReceipt& file);
/// Aborts every upload to `uri`.
void AbortUploads(const Aws::S3::S3Client& client, const std::string& uri);

/// Aborts every upload below the area's root whose name holds its ID.
void AbortUploadsIn(const Aws::S3::S3Client& client, const StagingArea& area);

}  // namespace mastic
