#pragma once

#include <string>
#include <thread>

namespace mastic {

/// Serves a folder as S3 on loopback, for as long as this lives. The port is open at once; rclone,
/// which does the serving, starts when the first client connects.
class FolderServer {
 public:
  static constexpr const char* kAccessKeyId = "mastic-s3-root";

  FolderServer(const std::string& folder, const std::string& rclone, bool read_only);
  FolderServer(const FolderServer&) = delete;
  ~FolderServer();

  const std::string& url() const { return url_; }
  const std::string& secret_key() const { return secret_key_; }

 private:
  void Serve(const std::string& folder, const std::string& rclone, bool read_only) const;

  int listener_;
  int closing_;
  int owner_;
  std::string url_;
  std::string secret_key_;
  std::thread thread_;
};

}  // namespace mastic
