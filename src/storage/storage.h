#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "base/resources.h"
#include "storage/store.h"

namespace mastic {

/// Finds the store for a URI. Safe from several threads.
class Storage {
 public:
  /// With an `s3_root`, s3:// URIs are files below that folder and no S3 client is ever made.
  Storage(std::string s3_root, std::string spool_folder, Resources resources, Fence fence = {},
          bool read_only = false);

  Store& For(const std::string& uri);
  std::string ReadWhole(const std::string& uri);
  /// As a WholeFile. Returns its version.
  std::string WriteWhole(const std::string& uri, std::string_view bytes);

 private:
  std::unique_ptr<Store> Limited(std::unique_ptr<Store> store) const;

  bool read_only_;
  bool s3_is_local_;
  std::string spool_folder_;
  Resources resources_;
  std::unique_ptr<Store> local_;
  std::mutex mutex_;
  std::unique_ptr<Store> s3_;
};

}  // namespace mastic
