#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "base/buffer.h"
#include "base/error.h"
#include "databases/address.h"

struct st_mysql;  // NOLINT(readability-identifier-naming): the client library's.

namespace mastic {

/// Rows as text; a null reads as "".
using MyRows = std::vector<std::vector<std::string>>;

/// A session in UTC and UTF-8, in which a value that does not fit is an error. One thread at a
/// time. Failures are kIo errors with the server's words. A stop request cuts it off.
class MyConnection {
 public:
  explicit MyConnection(const DatabaseAddress& address);

  /// A null has no data.
  using Cells = std::span<const std::string_view>;
  /// Runs one statement, and passes on its rows as they come.
  void Stream(std::string_view sql, const std::function<void(Cells)>& on_row);
  MyRows Query(std::string_view sql);
  /// The first cell of the result, or "" if there is none.
  std::string QueryOne(std::string_view sql);

  struct ResultColumn {
    std::string name;
    /// These two are the client library's.
    int type;
    unsigned flags;
    uint64_t length;
    int decimals;
    bool is_binary;
  };
  /// The columns of a query that gives no rows.
  std::vector<ResultColumn> DescribeQuery(std::string_view sql);

  /// From now on, a stop request does not interrupt it.
  void IgnoreStops() { stoppable_ = false; }
  /// The server's number for the last failure.
  unsigned last_error() const;
  bool alive() const;

 private:
  void Check(bool succeeded) const;

  std::unique_ptr<st_mysql, void (*)(st_mysql*)> connection_;
  std::atomic<bool> stoppable_ = true;
  std::jthread watcher_;
};

std::string MyName(std::string_view name);
std::string MyLiteral(std::string_view text);
/// The literal holds no line feed.
void AppendMyLiteral(std::string_view text, Buffer& out);

}  // namespace mastic
