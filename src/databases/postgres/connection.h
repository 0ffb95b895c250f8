#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "databases/address.h"
#include "databases/names.h"

struct pg_conn;
struct pg_result;

namespace mastic {

/// Rows as text; a null reads as "".
using PgRows = std::vector<std::vector<std::string>>;

/// A session in UTC and UTF-8. One thread at a time. Failures are kIo errors with the server's
/// words. A stop request cancels whatever it is waiting for.
class PgConnection {
 public:
  explicit PgConnection(const DatabaseAddress& address);

  /// Runs any number of statements.
  void Execute(const std::string& sql);
  PgRows Query(const std::string& sql, const std::vector<std::string>& parameters = {});
  /// The first cell of the result, or "" if there is none.
  std::string QueryOne(const std::string& sql, const std::vector<std::string>& parameters = {});

  struct ResultColumn {
    std::string name;
    unsigned type_id;
    int modifier;
  };
  /// The columns that a query would give.
  std::vector<ResultColumn> DescribeQuery(const std::string& sql);

  /// After Execute("COPY ... FROM STDIN").
  void PutCopyData(std::string_view bytes);
  void EndCopy();
  /// Runs "COPY ... TO STDOUT", and passes on each message, which holds at most one row.
  void CopyOut(const std::string& sql, const std::function<void(std::string_view)>& on_message);

  /// Runs a statement that ends a transaction, which a stop request does not interrupt.
  void Conclude(const std::string& sql);
  /// Has `check` called about once a second while the server is silent. It may throw.
  void OnSilence(std::function<void()> check) { on_silence_ = std::move(check); }
  int backend_id() const;
  bool alive() const;
  int server_version() const;

 private:
  using Result = std::unique_ptr<pg_result, void (*)(pg_result*)>;

  void Wait(short events);  // NOLINT(google-runtime-int): poll(2)'s type.
  void Flush();
  void Check(bool succeeded) const;
  /// Waits for every result of what was sent, and returns the last.
  Result Finish(int sent);

  std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;
  bool stoppable_ = true;
  std::function<void()> on_silence_;
  int silent_polls_ = 0;
};

/// The application_name of this process's sessions, by which they know each other.
const std::string& OwnApplicationName();

std::string QuoteLiteral(std::string_view text);

}  // namespace mastic
