#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "base/file.h"

namespace mastic {

/// The folder that holds the catalog, bookmarks, journal and run history, readable by its owner
/// only. Any number of processes and threads may use it at once.
class Home {
 public:
  /// Creates or upgrades it. Refuses one that a later version of Mastic has written.
  explicit Home(std::string path);

  const std::string& path() const { return path_; }
  /// For files that last no longer than a run.
  std::string scratch_folder() const { return path_ + "/scratch"; }

  /// Takes the named lock unless someone holds it. It lasts until the File is closed or its
  /// process dies.
  std::optional<File> TryLock(std::string_view name) const;
  bool IsLocked(std::string_view name) const;

 private:
  friend class Transaction;

  std::string path_;
  std::mutex mutex_;
  std::unique_ptr<SQLite::Database> database_;
  /// By their SQL. Preparing a short statement costs several times as much as running it.
  std::map<std::string, SQLite::Statement, std::less<>> prepared_;
};

/// One transaction on the home's database, rolled back unless committed. A thread may have only
/// one at a time.
class Transaction {
 public:
  enum Mode {
    kRead,
    /// Survives a power cut once committed.
    kWrite,
    /// Survives the process, but reaches the disk only with the next kWrite.
    kWriteLazily,
  };

  Transaction(Home& home, Mode mode);
  Transaction(const Transaction&) = delete;
  ~Transaction();

  /// A statement with its parameters bound; step through its rows with executeStep().
  template <typename... Args>
  SQLite::Statement Query(const char* sql, const Args&... args) {
    SQLite::Statement statement(database_, sql);
    Bind(statement, args...);
    return statement;
  }
  /// Returns how many rows changed.
  template <typename... Args>
  int Execute(const char* sql, const Args&... args) {
    const Borrowed statement = Prepared(sql);
    return Bind(*statement, args...).exec();
  }
  /// The first cell of the result; zero or empty if there is none.
  template <typename T = int64_t, typename... Args>
  T Value(const char* sql, const Args&... args) {
    const Borrowed statement = Prepared(sql);
    if (!Bind(*statement, args...).executeStep()) return {};
    T value = statement->getColumn(0);
    return value;
  }
  /// Returns the new row's ID.
  template <typename... Args>
  int64_t Insert(const char* sql, const Args&... args) {
    Execute(sql, args...);
    return database_.getLastInsertRowid();
  }
  /// Readies a statement for another run with new parameters.
  template <typename... Args>
  static SQLite::Statement& Bind(SQLite::Statement& statement, const Args&... args) {
    statement.tryReset();
    [[maybe_unused]] int index = 0;
    (statement.bind(++index, args), ...);
    return statement;
  }

  void Commit();

 private:
  /// Resets its statement when it goes.
  using Borrowed = std::unique_ptr<SQLite::Statement, void (*)(SQLite::Statement*)>;
  Borrowed Prepared(const char* sql);

  std::scoped_lock<std::mutex> lock_;
  Home& home_;
  SQLite::Database& database_;
  bool committed_ = false;
};

}  // namespace mastic
