#include <algorithm>
#include <mutex>

#include "base/file.h"
#include "base/stop.h"
#include "base/text.h"
#include "databases/mysql/mysql.h"
#include "databases/mysql/tables.h"
#include "databases/mysql/values.h"

namespace mastic {
namespace {

/// The cells of a result, in a scratch file once they are many.
class Spool {
 public:
  explicit Spool(const std::string& folder) : folder_(folder) {}

  void Add(MyConnection::Cells cells) {
    for (const std::string_view cell : cells) {
      block_.Push(cell.data() == nullptr ? kNull : static_cast<uint32_t>(cell.size()));
      block_.Append(cell);
    }
    if (block_.size() < size_t{1} << 20) return;
    if (!file_) file_.emplace(File::Scratch(folder_));
    file_->Write(block_.view());
    sizes_.push_back(block_.size());
    block_.Clear();
  }

  template <typename OnRow>
  void Replay(size_t width, OnRow on_row) {
    std::vector<std::string_view> cells(width);
    const auto replay = [&](std::string_view rest) {
      while (!rest.empty()) {
        const size_t before = rest.size();
        for (std::string_view& cell : cells) {
          const auto size = Load<uint32_t>(rest.data());
          cell = size == kNull ? std::string_view() : rest.substr(sizeof(size), size);
          rest.remove_prefix(sizeof(size) + cell.size());
        }
        on_row(cells, before - rest.size());
      }
    };
    Buffer stored;
    for (int64_t offset = 0; const size_t size : sizes_) {
      stored.Clear();
      offset += static_cast<int64_t>(file_.value().ReadAt(offset, stored.Extend(size), size));
      replay(stored.view());
    }
    replay(block_.view());
  }

 private:
  static constexpr uint32_t kNull = ~uint32_t{0};

  const std::string& folder_;
  std::optional<File> file_;
  std::vector<size_t> sizes_;
  Buffer block_;
};

/// MySQL cannot share a snapshot among connections, so the readers take turns on one.
class MyTableSnapshot : public TableSnapshot {
 public:
  explicit MyTableSnapshot(const TableRequest& request)
      : connection_(request.address),
        shape_(TableShape::Of(request)),
        scratch_folder_(request.scratch_folder),
        zero_date_is_null_(
            IsAmong(request.address.Get("zerodatetimebehavior"), "converttonull convert_to_null")) {
    if (request.query.empty()) {
      const MyTable table = FindMyTable(connection_, request.table);
      if (!table.exists) return;
      shape_.name = table.Quoted();
      shape_.from = table.Quoted() + " t";
      shape_.primary_key = UniqueKeysOf(connection_, table)["PRIMARY"];
    }
    for (const auto& result :
         connection_.DescribeQuery("SELECT * FROM " + shape_.from + " LIMIT 0"))
      shape_.schema.children.push_back(
          columns_.emplace_back(ColumnFor(result, request.address)).field);
    connection_.Query("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    connection_.Query("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
    connection_.Query("SAVEPOINT unlocked");
  }

  bool exists() const { return !columns_.empty(); }
  const TableShape& shape() const override { return shape_; }
  size_t most_readers() const override { return 1; }
  std::vector<std::string> QueriesForAll() const override {
    return {fmt::format("FROM {} WHERE ({})", shape_.from, shape_.filter)};
  }

  /// All rows are fetched first, since whoever takes them may be waiting for another reader.
  void ReadRows(const RowQuery& query, TaskLog& log,
                const std::function<void(Batch)>& emit) override {
    Field schema = MakeSchema();
    std::vector<std::string> expressions;
    for (const MyColumn& column : columns_) {
      if (query.projection.Find(column.field.name) == nullptr) continue;
      schema.children.push_back(column.field);
      expressions.push_back(column.expression);
    }
    if (!query.extra_column.empty()) schema.children.push_back(MakeField("", Kind::kLong));
    if (!query.extra_column.empty() || expressions.empty())
      expressions.push_back(query.extra_column.empty() ? "0" : query.extra_column);
    Spool spool(scratch_folder_);
    Run(fmt::format("SELECT {} {}", Join(expressions), query.from_where),
        [&](MyConnection::Cells cells) { spool.Add(cells); });
    RowBatches rows(std::move(schema), query, log, emit);
    spool.Replay(expressions.size(), [&](MyConnection::Cells cells, size_t bytes) {
      for (size_t i = 0; Column& column : rows.columns()) {
        const std::string_view cell = cells[i++];
        cell.data() == nullptr ? column.PushNulls(1)
                               : AddMyCell(cell, zero_date_is_null_, column, rows);
      }
      rows.EndRow(bytes);
    });
    rows.Flush();
  }

  void VisitIntegers(const std::string& sql, const std::function<void(int64_t)>& visit) override {
    Run(sql, [&](MyConnection::Cells cells) { visit(ParseInteger(cells[0]).value_or(0)); });
  }

  std::vector<std::string> FirstRow(const std::string& sql) override {
    std::vector<std::string> first;
    Run(sql, [&](MyConnection::Cells cells) {
      if (first.empty()) first = {cells.begin(), cells.end()};
    });
    return first;
  }

  std::string Quoted(const std::string& name) const override { return MyName(name); }
  /// A number that is compared with text is compared as a double.
  std::string KeyLiteral(const std::string& key, const std::string& text) const override {
    const bool is_number = IsNumber(ColumnNamed(key).field.kind) &&
                           text.find_first_not_of("-.0123456789") == std::string::npos;
    return is_number ? text : MyLiteral(text);
  }
  void CheckKey(const std::string& key) const override {
    if (!ColumnNamed(key).can_be_key)
      throw Unsupported("The type of the column {} is not supported for a bookmark key", key)
          .Hint("Set jobBookmarkKeys to columns of integers, decimals, dates, times or VARCHAR.");
  }
  std::string Fingerprint(const std::string& quoted_columns, bool is_one_integer) const override {
    if (is_one_integer) return quoted_columns;
    return fmt::format(
        "CAST(CONV(LEFT(SHA2(CAST(JSON_ARRAY({}) AS CHAR), 256), 16), 16, -10) AS SIGNED)",
        quoted_columns);
  }
  std::string CountsTable(const std::vector<std::string>& prints,
                          const std::vector<std::string>& copies) const override {
    std::vector<std::string> pairs(prints.size());
    for (size_t i = 0; i < pairs.size(); ++i)
      pairs[i] = fmt::format("[{},{}]", prints[i], copies[i]);
    // Without an index on the list, which DISTINCT has made, each row would go through all of it.
    return fmt::format(
        "(SELECT DISTINCT * FROM JSON_TABLE('[{}]', '$[*]' COLUMNS (mastic_print BIGINT PATH "
        "'$[0]', mastic_copies INT PATH '$[1]')) AS list) AS wanted",
        Join(pairs, ","));
  }

 private:
  const MyColumn& ColumnNamed(const std::string& name) const {
    return columns_.at(FindIgnoringCase(shape_.schema, name));
  }

  void Run(const std::string& sql, const std::function<void(MyConnection::Cells)>& on_row) {
    const std::scoped_lock lock(mutex_);
    connection_.Stream(sql, on_row);
    // This frees the table for the script's own ALTER or TRUNCATE, and keeps the snapshot.
    connection_.Query("ROLLBACK TO SAVEPOINT unlocked");
  }

  std::mutex mutex_;
  MyConnection connection_;
  TableShape shape_;
  std::vector<MyColumn> columns_;
  std::string scratch_folder_;
  bool zero_date_is_null_;
};

}  // namespace

std::unique_ptr<TableSnapshot> OpenMySnapshot(const TableRequest& request) {
  auto snapshot = std::make_unique<MyTableSnapshot>(request);
  return snapshot->exists() ? std::move(snapshot) : nullptr;
}

}  // namespace mastic
