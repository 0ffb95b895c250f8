#pragma once

#include <string>
#include <string_view>

#include "base/error.h"

namespace mastic {

/// "s3://bucket/key" for s3, s3a and s3n; an absolute path for file:// and plain paths.
/// A slash at the end is dropped. Other schemes are kUnsupported.
std::string NormalUri(std::string_view location);

inline bool IsS3(std::string_view uri) { return uri.starts_with("s3://"); }
/// A location for the catalog: one on S3 as it was given, and a path made absolute.
inline std::string StoredLocation(const std::string& location) {
  return IsS3(location) ? location : NormalUri(location);
}

inline std::string_view FolderOf(std::string_view uri) { return uri.substr(0, uri.rfind('/')); }

/// Names that Hadoop's readers pass over: _SUCCESS, .crc files, staging folders, folder markers.
/// A partition folder such as _day=1 is not hidden.
bool IsHiddenName(std::string_view name);

/// The error for an object that is no longer as it was listed.
Error ChangedWhileReading(std::string_view uri);
/// The error for a staged file that is neither waiting nor published.
Error StagedFileMissing(std::string_view uri);

}  // namespace mastic
