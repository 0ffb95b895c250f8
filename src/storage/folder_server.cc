#include "storage/folder_server.h"

#include <netinet/in.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "base/file.h"
#include "base/process.h"
#include "base/text.h"

namespace mastic {

FolderServer::FolderServer(const std::string& folder, const std::string& rclone, bool read_only)
    : listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)),
      closing_(eventfd(0, EFD_CLOEXEC)),
      owner_(getpid()),
      secret_key_(RandomHex(40)) {
  sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof(address);
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(listener_, generic, size) != 0 || listen(listener_, SOMAXCONN) != 0 ||
      getsockname(listener_, generic, &size) != 0)
    throw SystemError("listen on", "127.0.0.1");
  url_ = fmt::format("http://127.0.0.1:{}", ntohs(address.sin_port));
  thread_ = std::thread([=, this] {
    try {
      Serve(folder, rclone, read_only);
    } catch (const Error& error) {
      fmt::print(stderr, "mastic: S3 clients cannot see --s3-root. {}\n", error.what());
    }
    shutdown(listener_, SHUT_RDWR);
  });
}

FolderServer::~FolderServer() {
  // A process that the script forked has no such thread, and must not end its parent's server.
  if (getpid() != owner_) {
    thread_.detach();
    return;
  }
  eventfd_write(closing_, 1);
  thread_.join();
  close(listener_);
  close(closing_);
}

void FolderServer::Serve(const std::string& folder, const std::string& rclone,
                         bool read_only) const {
  std::array<pollfd, 2> events = {{{closing_, POLLIN, 0}, {listener_, POLLIN, 0}}};
  TEMP_FAILURE_RETRY(poll(events.data(), events.size(), -1));
  if (events[0].revents != 0) return;
  CreateFolders(folder);
  // It takes over the port as a service of systemd's would, and must see files as they are now.
  const Process server(
      {.command = {"/bin/sh", "-c", R"(LISTEN_PID=$$ exec "$@")", "sh", rclone, "serve", "s3",
                   "--config=", "--log-level=CRITICAL", "--dir-cache-time=0", "--copy-links",
                   "--local-encoding=Raw", "--exclude=.mastic-*/**",
                   fmt::format("--read-only={}", read_only), folder},
       .environment = {"LISTEN_FDS=1", "HOME=/nonexistent", "PATH=" + Environment("PATH"),
                       fmt::format(R"(RCLONE_AUTH_KEY="{},{}")", kAccessKeyId, secret_key_)},
       .output = STDERR_FILENO,
       .handed = listener_});
  while (poll(events.data(), 1, 200) <= 0) {
    if (const auto code = server.Wait(0)) throw IoError("rclone ended with the code {}", *code);
  }
}

}  // namespace mastic
