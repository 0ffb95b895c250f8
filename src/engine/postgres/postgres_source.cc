#include "engine/postgres/postgres_source.h"

#include <algorithm>
#include <atomic>

#include "base/text.h"
#include "databases/postgres/copy_decoder.h"
#include "engine/postgres/key_bookmark.h"
#include "engine/postgres/postgres_sink.h"

namespace mastic {
namespace {

/// A row's position is its task, then its place in that task.
constexpr int kTaskShift = 40;

class TableOrigin : public RowOrigin {
 public:
  explicit TableOrigin(std::string name) : name_(std::move(name)) {}
  const std::string& uri() const override { return name_; }
  std::string Locate(int64_t position) const override {
    return fmt::format("{}, row {} of part {}", name_,
                       (position & ((int64_t{1} << kTaskShift) - 1)) + 1,
                       (position >> kTaskShift) + 1);
  }

 private:
  std::string name_;
};

class PostgresScan : public Scan {
 public:
  PostgresScan(PgSnapshot& snapshot, const std::vector<ReadColumn>& columns,
               const RowOrigin& origin, RowsToRead rows, const Workspace& workspace,
               bool shows_frame)
      : snapshot_(snapshot),
        columns_(columns),
        origin_(origin),
        rows_(std::move(rows)),
        threads_(workspace.settings.resources.threads),
        prints_(workspace.home.scratch_folder()),
        shows_frame_(shows_frame) {}
  ~PostgresScan() override { snapshot_.CloseIdle(); }

  size_t task_count() const override { return rows_.queries.size(); }
  /// Each takes a connection, and those are few on most servers.
  size_t threads() const override { return std::min<size_t>(threads_, 8); }
  bool shows_frame() const override { return shows_frame_; }

  void Run(size_t task, const Projection& projection, TaskLog& log,
           const std::function<void(Batch)>& emit) override {
    std::vector<ReadColumn> columns = columns_;
    std::erase_if(columns, [&](const ReadColumn& column) {
      return projection.Find(column.field.name) == nullptr;
    });
    const bool gathers = !rows_.fingerprint.empty();
    if (gathers) columns.push_back({MakeField("", Kind::kLong), rows_.fingerprint});
    ++started_tasks_;
    snapshot_.Use([&](PgConnection& connection) {
      CopyRowsOut(connection, columns, rows_.queries[task], origin_,
                  static_cast<int64_t>(task) << kTaskShift, log, [&](Batch batch) {
                    if (gathers) {
                      prints_.Add(batch.records.children.back().values.Span<int64_t>());
                      batch.records.children.pop_back();
                    }
                    emit(std::move(batch));
                  });
    });
    ++finished_tasks_;
  }

  ReadSummary Summary() const override { return {.source = origin_.uri()}; }
  Intake TakeIntake() override {
    const bool ran_once = started_tasks_ == task_count() && finished_tasks_ == task_count();
    return rows_.intake(ran_once && !rows_.fingerprint.empty() ? &prints_ : nullptr);
  }

 private:
  PgSnapshot& snapshot_;
  const std::vector<ReadColumn>& columns_;
  const RowOrigin& origin_;
  RowsToRead rows_;
  size_t threads_;
  RowPrints prints_;
  std::atomic<size_t> started_tasks_ = 0;
  std::atomic<size_t> finished_tasks_ = 0;
  bool shows_frame_;
};

/// The SQL that the options give in place of a table, or "".
std::string CustomQuery(const Options& options) {
  std::string query(Trim(options.Text("query", options.Text("sampleQuery"))));
  while (query.ends_with(';')) query.pop_back();
  // For a partitioned read, Glue has the query end in "where" or "and".
  if (!query.empty() && options.Flag("enablePartitioningForSampleQuery")) query += " true";
  if (!query.empty() || !Trim(options.Text("dbtable")).starts_with('(')) return query;
  return "SELECT * FROM " + options.Text("dbtable");
}

class PostgresSource : public Source {
 public:
  PostgresSource(Session& session, const std::string& context, const DatabaseAddress& address,
                 const Options& options, const std::string& predicate)
      : Source(session, context),
        snapshot_(address),
        origin_(DescribeTable(address,
                              CustomQuery(options).empty() ? options.Text("dbtable") : "(query)")) {
    options.Accept({"hashfield", "hashexpression", "hashpartitions", "partitionColumn",
                    "lowerBound", "upperBound", "numPartitions", "fetchsize"});
    options.Refuse(
        {"sampleSize", "boundedFiles", "boundedSize", "sessionInitStatement", "customSchema"},
        "Use the option query.");
    if (!predicate.empty()) relation_.filter = predicate + "\n";
    snapshot_.Use([&](PgConnection& connection) { Describe(connection, options); });
    const std::vector<std::string> keys = options.List("jobBookmarkKeys");
    const std::string order = Lower(options.Text("jobBookmarkKeysSortOrder", "asc"));
    if (order != "asc" && order != "desc")
      throw BadInput("jobBookmarkKeysSortOrder must be asc or desc, not {}", Excerpt(order));
    if (job() != nullptr) {
      bookmark_.emplace(snapshot_, relation_, keys, order == "desc", job()->ledger, context);
      committed_ = job()->ledger.Intakes(context);
    }
  }

  std::unique_ptr<Scan> Plan(const Recipient& recipient) override {
    const std::scoped_lock lock(mutex_);
    if (!unread_) unread_ = RowsForFrame();
    RowsToRead rows = *unread_;
    bool shows_frame = true;
    if (bookmark_ && recipient.slot != kNoSlot) {
      const std::vector<StoredIntake> intakes = job()->ledger.Intakes(context(), recipient.slot);
      if (intakes.size() != committed_.size()) {
        const RowsToRead lacking = bookmark_->Unread(intakes);
        shows_frame = false;
        // A write that replaces its target needs again what it had, if there is anything to add.
        rows.fingerprint.clear();
        if (recipient.replaces != Replaces::kYes || CountRows(lacking) == 0) rows = lacking;
        rows.intake = lacking.intake;
      }
    }
    if (recipient.slot == kNoSlot) rows.fingerprint.clear();
    if (rows.all) rows.queries = QueriesForAll();
    return std::make_unique<PostgresScan>(snapshot_, columns_, origin_, std::move(rows),
                                          session().workspace, shows_frame);
  }

  Field EmptySchema() override {
    Field schema = MakeSchema();
    for (const ReadColumn& column : columns_) schema.children.push_back(column.field);
    return schema;
  }
  bool has_fixed_schema() const override { return true; }
  std::string name() const override { return origin_.uri(); }

  std::vector<std::string> DescribeUnread() override {
    const int64_t count = CountRows(RowsForFrame());
    if (count == 0) return {};
    return {fmt::format("{} ({})", name(), Counted(count, "row"))};
  }

 private:
  void Describe(PgConnection& connection, const Options& options) {
    if (const std::string query = CustomQuery(options); !query.empty()) {
      relation_.name = "a query";
      relation_.from = "(" + query + "\n) t";
    } else {
      const PgTable table = FindTable(connection, options.Text("dbtable"));
      if (!table.exists()) throw NotFound("The table {} does not exist", name());
      relation_.name = table.Quoted();
      relation_.from = table.Quoted() + " t";
      relation_.is_table = table.kind == "r" || table.kind == "m" || table.kind == "p";
      relation_.primary_key = PrimaryKeyOf(connection, table);
      // Reading a range of pages without scanning the rest came with version 14.
      if (relation_.is_table && connection.server_version() >= 140'000) {
        pages_ = std::stoll(connection.QueryOne(
            "SELECT greatest(pg_relation_size($1::regclass), (SELECT max(pg_relation_size(relid)) "
            "FROM pg_partition_tree($1::regclass))) "
            "/ current_setting('block_size')::int",
            {table.Quoted()}));
      }
    }
    columns_ = DescribeColumns(connection, relation_.from);
    relation_.columns = ChildNames(EmptySchema());
    relation_.primary_key_is_one_integer =
        std::ranges::any_of(columns_, [&](const ReadColumn& column) {
          return IsInteger(column.field.kind) &&
                 relation_.primary_key == std::vector{column.field.name};
        });
    for (const std::string& column : relation_.columns) {
      if (std::ranges::count(relation_.columns, column) > 1)
        throw BadInput("The query has two columns named {}", column).Hint("Rename one with AS.");
    }
  }

  RowsToRead RowsForFrame() {
    if (!bookmark_) return {.all = true};
    const std::optional<ReplayRange>& replay = job()->bookmark->replay;
    RowsToRead rows = !replay || replay->with_unread ? bookmark_->Unread(committed_) : RowsToRead();
    if (replay && !rows.all)
      rows.queries.insert(rows.queries.begin(),
                          bookmark_->Replayed(IntakesIn(*replay, committed_), committed_));
    return rows;
  }

  /// One query for each range of pages.
  std::vector<std::string> QueriesForAll() const {
    constexpr int64_t kPagesPerTask = 1024;
    const std::string all = fmt::format("FROM {} WHERE ({})", relation_.from, relation_.filter);
    // A filter may be served by an index, which each range would scan again.
    if (pages_ <= kPagesPerTask || relation_.filter != "true") return {all};
    std::vector<std::string> queries;
    for (int64_t page = 0; page < pages_; page += kPagesPerTask) {
      queries.push_back(fmt::format("{} AND ctid >= '({},0)'", all, page));
      if (page + kPagesPerTask < pages_)
        queries.back() += fmt::format(" AND ctid < '({},0)'", page + kPagesPerTask);
    }
    return queries;
  }

  int64_t CountRows(const RowsToRead& rows) {
    int64_t count = 0;
    snapshot_.Use([&](PgConnection& connection) {
      for (const std::string& query : rows.all ? QueriesForAll() : rows.queries)
        count += std::stoll(connection.QueryOne("SELECT count(*) " + query));
    });
    return count;
  }

  PgSnapshot snapshot_;
  TableOrigin origin_;
  PgRelation relation_;
  std::vector<ReadColumn> columns_;
  int64_t pages_ = 0;
  std::optional<KeyBookmark> bookmark_;
  std::vector<StoredIntake> committed_;
  std::mutex mutex_;
  std::optional<RowsToRead> unread_;
};

}  // namespace

std::shared_ptr<Source> MakePostgresSource(Session& session, const std::string& context,
                                           const DatabaseAddress& address, const Options& options,
                                           const std::string& predicate) {
  return std::make_shared<PostgresSource>(session, context, address, options, predicate);
}

}  // namespace mastic
