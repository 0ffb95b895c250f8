#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "databases/address.h"
#include "frame/batch.h"
#include "frame/projection.h"

namespace mastic {

/// A table, view or query to read.
struct TableRequest {
  DatabaseAddress address;
  /// One of these two is set.
  std::string table;
  std::string query;
  /// A condition on its rows, in the server's SQL.
  std::string filter = "true";
  std::string scratch_folder;
  /// Unless "", the Share() of another process's snapshot, whose moment this one is to have.
  std::string shared;

  void serialize(auto& archive) { archive(address, table, query, filter, shared); }
};

struct TableShape {
  std::string name;
  /// What follows FROM; its alias is t.
  std::string from;
  std::string filter;
  Field schema = MakeSchema();
  std::vector<std::string> primary_key;

  /// Starts a shape that lacks its schema, and what only a table has.
  static TableShape Of(const TableRequest& request) {
    return {"a query", "(" + request.query + "\n) t", request.filter};
  }
};

struct RowQuery {
  /// The text that follows a select list.
  const std::string& from_where;
  const Projection& projection;
  /// Unless "", the SQL of a long that follows the columns.
  const std::string& extra_column;
  const RowOrigin& origin;
  /// The rows' positions count up from this.
  int64_t first_position;
};

/// One moment of a table, which any number of threads can read for as long as this lives.
class TableSnapshot {
 public:
  virtual ~TableSnapshot() = default;

  virtual const TableShape& shape() const = 0;
  /// How many queries are worth running at once.
  virtual size_t most_readers() const = 0;
  /// Texts to follow a select list, which together give each row once.
  virtual std::vector<std::string> QueriesForAll() const = 0;
  /// A value that a frame cannot hold makes a bad record.
  virtual void ReadRows(const RowQuery& query, TaskLog& log,
                        const std::function<void(Batch)>& emit) = 0;
  /// Runs a query of one integer column. `visit` must not use the snapshot.
  virtual void VisitIntegers(const std::string& sql, const std::function<void(int64_t)>& visit) = 0;
  /// The first row of a query as text; empty if there is none.
  virtual std::vector<std::string> FirstRow(const std::string& sql) = 0;
  /// Lets go of what it does not need between scans.
  virtual void Rest() {}
  /// What lets other processes read the same moment while this lives; "" if they cannot.
  virtual std::string Share() const { return ""; }

  // The server's own SQL, for bookmarks.

  virtual std::string Quoted(const std::string& name) const = 0;
  /// For a value of `key` that FirstRow() gave.
  virtual std::string KeyLiteral(const std::string& key, const std::string& text) const = 0;
  /// Throws unless rows compare by this column as they sort by it.
  virtual void CheckKey(const std::string& /*key*/) const {}
  /// A signed integer of 64 bits that stands for the values of these columns, and never changes.
  virtual std::string Fingerprint(const std::string& quoted_columns, bool is_one_integer) const = 0;
  /// A table named wanted, with the columns mastic_print and mastic_copies, of two lists of
  /// numbers.
  virtual std::string CountsTable(const std::vector<std::string>& prints,
                                  const std::vector<std::string>& copies) const = 0;
  /// What was written before this mark has all been seen; 0 if the server cannot tell.
  virtual int64_t horizon() const { return 0; }
  /// Differs if an earlier horizon may no longer mean the same.
  virtual std::string History() { return ""; }
  /// A condition that holds for each row that was written since an earlier horizon, or "".
  virtual std::string WrittenSince(int64_t /*horizon*/) const { return ""; }
};

}  // namespace mastic
