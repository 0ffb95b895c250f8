#include <algorithm>

#include "base/text.h"
#include "databases/postgres/copy_decoder.h"
#include "databases/postgres/postgres.h"
#include "databases/postgres/snapshot.h"

namespace mastic {
namespace {

class PgTableSnapshot : public TableSnapshot {
 public:
  explicit PgTableSnapshot(const TableRequest& request)
      : snapshot_(request.address, request.shared), shape_(TableShape::Of(request)) {
    snapshot_.Use([&](PgConnection& connection) {
      exists_ = !request.query.empty() || DescribeTable(connection, request.table);
      if (exists_) columns_ = DescribeColumns(connection, shape_.from);
    });
    for (const ReadColumn& column : columns_) shape_.schema.children.push_back(column.field);
  }

  bool exists() const { return exists_; }
  const TableShape& shape() const override { return shape_; }
  /// Each takes a connection, and those are few on most servers.
  size_t most_readers() const override { return 8; }

  /// One query for each range of pages.
  std::vector<std::string> QueriesForAll() const override {
    constexpr int64_t kPagesPerTask = 1024;
    const std::string all = fmt::format("FROM {} WHERE ({})", shape_.from, shape_.filter);
    // A filter may be served by an index, which each range would scan again.
    if (pages_ <= kPagesPerTask || shape_.filter != "true") return {all};
    std::vector<std::string> queries;
    for (int64_t page = 0; page < pages_; page += kPagesPerTask) {
      queries.push_back(fmt::format("{} AND ctid >= '({},0)'", all, page));
      if (page + kPagesPerTask < pages_)
        queries.back() += fmt::format(" AND ctid < '({},0)'", page + kPagesPerTask);
    }
    return queries;
  }

  void ReadRows(const RowQuery& query, TaskLog& log,
                const std::function<void(Batch)>& emit) override {
    std::vector<ReadColumn> columns = columns_;
    std::erase_if(columns, [&](const ReadColumn& column) {
      return query.projection.Find(column.field.name) == nullptr;
    });
    if (!query.extra_column.empty())
      columns.push_back({MakeField("", Kind::kLong), query.extra_column});
    snapshot_.Use(
        [&](PgConnection& connection) { CopyRowsOut(connection, columns, query, log, emit); });
  }

  void VisitIntegers(const std::string& sql, const std::function<void(int64_t)>& visit) override {
    snapshot_.Use([&](PgConnection& connection) {
      connection.CopyOut("COPY (" + sql + ") TO STDOUT", [&](std::string_view line) {
        visit(ParseInteger(Trim(line)).value_or(0));
      });
    });
  }

  std::vector<std::string> FirstRow(const std::string& sql) override {
    PgRows rows;
    snapshot_.Use([&](PgConnection& connection) { rows = connection.Query(sql); });
    return rows.empty() ? std::vector<std::string>() : rows[0];
  }

  void Rest() override { snapshot_.CloseIdle(); }
  std::string Share() const override { return snapshot_.Share(); }

  std::string Quoted(const std::string& name) const override { return QuoteName(name); }
  std::string KeyLiteral(const std::string& /*key*/, const std::string& text) const override {
    return QuoteLiteral(text);
  }
  /// PostgreSQL keeps this hash the same across versions, since partitioning depends on it.
  std::string Fingerprint(const std::string& quoted_columns, bool is_one_integer) const override {
    if (is_one_integer) return quoted_columns + "::int8";
    return fmt::format("hashtextextended(ROW({})::text COLLATE \"C\", 0)", quoted_columns);
  }
  std::string CountsTable(const std::vector<std::string>& prints,
                          const std::vector<std::string>& copies) const override {
    return fmt::format(
        "unnest('{{{}}}'::int8[], '{{{}}}'::int4[]) AS wanted (mastic_print, mastic_copies)",
        Join(prints, ","), Join(copies, ","));
  }
  int64_t horizon() const override { return snapshot_.horizon(); }
  /// A restore or a failover restarts the server.
  std::string History() override { return FirstRow("SELECT pg_postmaster_start_time()").at(0); }
  std::string WrittenSince(int64_t earlier) const override {
    // A row's xmin has 32 bits, so its age means something only over a billion transactions or so.
    const int64_t age = horizon() - earlier;
    if (!is_table_ || earlier == 0 || age < 0 || age > (1 << 30)) return "";
    return fmt::format("age(t.xmin) <= age('{}'::xid)", static_cast<uint32_t>(earlier));
  }

 private:
  bool DescribeTable(PgConnection& connection, const std::string& name) {
    const PgTable table = FindTable(connection, name);
    if (!table.exists()) return false;
    shape_.name = table.Quoted();
    shape_.from = table.Quoted() + " t";
    shape_.primary_key = PrimaryKeyOf(connection, table);
    is_table_ = table.kind == "r" || table.kind == "m" || table.kind == "p";
    // Reading a range of pages without scanning the rest came with version 14.
    if (is_table_ && connection.server_version() >= 140'000) {
      pages_ = std::stoll(connection.QueryOne(
          "SELECT greatest(pg_relation_size($1::regclass), (SELECT max(pg_relation_size(relid)) "
          "FROM pg_partition_tree($1::regclass))) / current_setting('block_size')::int",
          {table.Quoted()}));
    }
    return true;
  }

  PgSnapshot snapshot_;
  TableShape shape_;
  std::vector<ReadColumn> columns_;
  bool exists_ = false;
  /// Whether it has the system columns xmin and ctid.
  bool is_table_ = false;
  int64_t pages_ = 0;
};

}  // namespace

std::unique_ptr<TableSnapshot> OpenPgSnapshot(const TableRequest& request) {
  auto snapshot = std::make_unique<PgTableSnapshot>(request);
  return snapshot->exists() ? std::move(snapshot) : nullptr;
}

bool PgHasTable(const DatabaseAddress& address, const std::string& table) {
  PgConnection connection(address);
  return FindTable(connection, table).exists();
}

}  // namespace mastic
