#include "state/home.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "base/hash.h"
#include "state/migrations.h"

namespace mastic {
namespace {

/// Every lock is one byte of one empty file, so no lock leaves anything behind.
struct flock LockOn(std::string_view name) {
  struct flock lock = {};
  lock.l_type = F_WRLCK;
  lock.l_start = static_cast<off_t>(HashBytes(name) >> 2);
  lock.l_len = 1;
  return lock;
}

File OpenLocks(const std::string& home) { return {home + "/locks", O_RDWR | O_CREAT, 0600}; }

int StoredVersion(SQLite::Database& database) {
  return database.execAndGet("PRAGMA user_version").getInt();
}

}  // namespace

Home::Home(std::string path) : path_(std::move(path)) {
  CreateFolders(std::filesystem::path(path_).parent_path());
  for (const std::string& folder : {path_, scratch_folder()}) {
    if (mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST)
      throw SystemError("create the folder", folder);
  }
  // Turning on the write-ahead log does not wait for other processes, so they take turns here.
  const File turn = OpenLocks(path_);
  struct flock lock = LockOn("open");
  if (TEMP_FAILURE_RETRY(fcntl(turn.descriptor(), F_OFD_SETLKW, &lock)) != 0)
    throw SystemError("lock", path_);

  // The file holds passwords, and the folder may have existed with other rights.
  const std::string file = path_ + "/state.db";
  mknod(file.c_str(), S_IFREG | 0600, 0);
  constexpr int kWaitMillis = 120'000;
  try {
    database_ = std::make_unique<SQLite::Database>(
        file, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE | SQLite::OPEN_NOMUTEX, kWaitMillis);
    const int version = StoredVersion(*database_);
    if (version > std::ssize(Migrations())) {
      throw Unsupported("{} is in format {}, from a later version of Mastic", file, version)
          .Hint("Upgrade Mastic.");
    }
    database_->exec("PRAGMA foreign_keys = ON; PRAGMA journal_mode = WAL");
    for (int next = version; next < std::ssize(Migrations()); ++next) {
      database_->exec(fmt::format("BEGIN IMMEDIATE; {}; PRAGMA user_version = {}; COMMIT",
                                  Migrations()[next], next + 1));
    }
  } catch (const SQLite::Exception& error) {
    throw IoError("Cannot open {}: {}", file, error.what());
  }
}

std::optional<File> Home::TryLock(std::string_view name) const {
  File file = OpenLocks(path_);
  struct flock lock = LockOn(name);
  if (fcntl(file.descriptor(), F_OFD_SETLK, &lock) == 0) return file;
  if (errno != EAGAIN && errno != EACCES) throw SystemError("lock", path_);
  return std::nullopt;
}

bool Home::IsLocked(std::string_view name) const {
  struct flock lock = LockOn(name);
  if (fcntl(OpenLocks(path_).descriptor(), F_OFD_GETLK, &lock) != 0)
    throw SystemError("test a lock in", path_);
  return lock.l_type != F_UNLCK;
}

Transaction::Transaction(Home& home, Mode mode)
    : lock_(home.mutex_), home_(home), database_(*home.database_) {
  if (mode != kRead)
    database_.exec(mode == kWrite ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL");
  Execute(mode == kRead ? "BEGIN" : "BEGIN IMMEDIATE");
}

Transaction::Borrowed Transaction::Prepared(const char* sql) {
  auto found = home_.prepared_.find(std::string_view(sql));
  if (found == home_.prepared_.end())
    found = home_.prepared_.try_emplace(sql, database_, sql).first;
  return {&found->second, [](SQLite::Statement* statement) { statement->tryReset(); }};
}

Transaction::~Transaction() {
  if (!committed_) database_.tryExec("ROLLBACK");
}

void Transaction::Commit() {
  try {
    Execute("COMMIT");
  } catch (const SQLite::Exception& error) {
    throw IoError("Cannot write to {}: {}", database_.getFilename(), error.what());
  }
  committed_ = true;
}

}  // namespace mastic
