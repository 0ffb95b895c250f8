// Preloaded into a job to make it fail at its Nth durable step, so the product needs no test hooks.
//
//   FAULT_STEP   N, from 1
//   FAULT_KIND   "kill": the process dies; "full": the disk is full from then on
//   FAULT_MARK   a file to create when the fault strikes
//   FAULT_TEXT   if set, the only steps are PostgreSQL queries that start so; or, for "*", all
//   messages

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string_view>

namespace {

std::string_view Setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool DiskFills() { return Setting("FAULT_KIND") == "full"; }

/// Counts a step, and says whether it must fail for want of space.
bool Step() {
  static std::atomic<int64_t> steps = 0;
  if (++steps < std::strtoll(Setting("FAULT_STEP").data(), nullptr, 10)) return false;
  mknod(Setting("FAULT_MARK").data(), S_IFREG | 0600, 0);
  if (!DiskFills()) raise(SIGKILL);
  errno = ENOSPC;
  return true;
}

bool DiskStep() { return Setting("FAULT_TEXT").empty() && Step(); }

bool IsDataFile(int descriptor) {
  struct stat status = {};
  return descriptor > STDERR_FILENO && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

/// SQLite ends a transaction with a log frame whose header gives the database's size.
bool EndsTransaction(std::string_view bytes) {
  return bytes.size() == 24 && bytes.substr(4, 4) != std::string_view("\0\0\0\0", 4);
}

bool ChangesServer(std::string_view message) {
  if (const std::string_view text = Setting("FAULT_TEXT"); !text.empty())
    return text == "*" || message.substr(5).starts_with(text);
  return message.starts_with("POST ") || message.starts_with("PUT ") ||
         message.starts_with("DELETE ") ||
         // PostgreSQL and MySQL both put five bytes before a statement.
         (message.size() > 5 && message.substr(5).starts_with("COMMIT"));
}

template <typename Function>
Function* Real(Function* /*like*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int fsync(int descriptor) { return DiskStep() ? -1 : Real(fsync, "fsync")(descriptor); }
int fdatasync(int descriptor) { return DiskStep() ? -1 : Real(fdatasync, "fdatasync")(descriptor); }
int syncfs(int descriptor) noexcept { return DiskStep() ? -1 : Real(syncfs, "syncfs")(descriptor); }
int rename(const char* from, const char* to) noexcept {
  return DiskStep() ? -1 : Real(rename, "rename")(from, to);
}

ssize_t write(int descriptor, const void* bytes, size_t size) {
  return IsDataFile(descriptor) && DiskStep() ? -1 : Real(write, "write")(descriptor, bytes, size);
}

ssize_t pwrite64(int descriptor, const void* bytes, size_t size, off64_t offset) {
  if (EndsTransaction({static_cast<const char*>(bytes), size}) && DiskStep()) return -1;
  return Real(pwrite64, "pwrite64")(descriptor, bytes, size, offset);
}

/// Two steps: before the server has the message, and before we have its answer.
ssize_t send(int descriptor, const void* bytes, size_t size, int flags) {
  const bool counts = !DiskFills() && ChangesServer({static_cast<const char*>(bytes), size});
  if (counts) Step();
  const ssize_t sent = Real(send, "send")(descriptor, bytes, size, flags);
  if (counts) Step();
  return sent;
}
}
// NOLINTEND(readability-identifier-naming)
