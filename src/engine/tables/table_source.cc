#include "engine/tables/table_source.h"

#include <algorithm>
#include <atomic>

#include "base/packing.h"
#include "base/text.h"
#include "databases/database.h"
#include "engine/tables/key_bookmark.h"
#include "engine/tables/table_sink.h"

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

/// The part of a scan that one executor reads.
struct TableShare {
  TableRequest request;
  std::string name;
  std::vector<std::string> queries;
  size_t first_task = 0;

  void serialize(auto& archive) { archive(request, name, queries, first_task); }
};

std::unique_ptr<TableSnapshot> OpenSnapshot(const TableRequest& request,
                                            const TableOrigin& origin) {
  std::unique_ptr<TableSnapshot> snapshot = DatabaseAt(request.address).open_snapshot(request);
  if (!snapshot) throw NotFound("The table {} does not exist", origin.uri());
  return snapshot;
}

class TableScan : public Scan {
 public:
  TableScan(const TableRequest& request, TableSnapshot& snapshot, const RowOrigin& origin,
            RowsToRead rows, const Workspace& workspace, bool shows_frame, size_t first_task = 0)
      : request_(request),
        snapshot_(snapshot),
        origin_(origin),
        rows_(std::move(rows)),
        threads_(workspace.settings.resources.threads),
        prints_(workspace.home.scratch_folder()),
        shows_frame_(shows_frame),
        first_task_(first_task) {}
  ~TableScan() override { snapshot_.Rest(); }

  size_t task_count() const override { return rows_.queries.size(); }
  size_t threads() const override { return std::min(threads_, snapshot_.most_readers()); }
  bool shows_frame() const override { return shows_frame_; }

  void Run(size_t task, const Projection& projection, TaskLog& log,
           const std::function<void(Batch)>& emit) override {
    ++started_tasks_;
    snapshot_.ReadRows({rows_.queries[task], projection, rows_.fingerprint, origin_,
                        static_cast<int64_t>(first_task_ + task) << kTaskShift},
                       log, [&](Batch batch) {
                         if (!rows_.fingerprint.empty()) {
                           prints_.Add(batch.records.children.back().values.Span<int64_t>());
                           batch.records.children.pop_back();
                         }
                         emit(std::move(batch));
                       });
    ++finished_tasks_;
  }

  ReadSummary Summary() const override { return {.source = origin_.uri()}; }
  Intake TakeIntake() override {
    const bool ran_once = started_tasks_ == task_count() && finished_tasks_ == task_count();
    return rows_.intake(ran_once && !rows_.fingerprint.empty() ? &prints_ : nullptr);
  }

  size_t most_shares() const override {
    return snapshot_.Share().empty() ? 0 : snapshot_.most_readers();
  }
  Recipe Share(size_t begin, size_t end) override {
    TableShare share{request_,
                     origin_.uri(),
                     {rows_.queries.begin() + begin, rows_.queries.begin() + end},
                     begin};
    share.request.shared = snapshot_.Share();
    return {"table", Pack(share)};
  }

 private:
  const TableRequest& request_;
  TableSnapshot& snapshot_;
  const RowOrigin& origin_;
  RowsToRead rows_;
  size_t threads_;
  RowPrints prints_;
  std::atomic<size_t> started_tasks_ = 0;
  std::atomic<size_t> finished_tasks_ = 0;
  bool shows_frame_;
  size_t first_task_;
};

class SharedTable : public Source {
 public:
  SharedTable(Session& session, TableShare share)
      : Source(session, ""),
        share_(std::move(share)),
        origin_(share_.name),
        snapshot_(OpenSnapshot(share_.request, origin_)) {}

  std::unique_ptr<Scan> Plan(const Recipient& /*recipient*/) override {
    return std::make_unique<TableScan>(share_.request, *snapshot_, origin_,
                                       RowsToRead{.queries = share_.queries}, session().workspace,
                                       true, share_.first_task);
  }
  Field EmptySchema() override { return snapshot_->shape().schema; }
  std::string name() const override { return ""; }

 private:
  TableShare share_;
  TableOrigin origin_;
  std::unique_ptr<TableSnapshot> snapshot_;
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

class TableSource : public Source {
 public:
  TableSource(Session& session, const std::string& context, const DatabaseAddress& address,
              const Options& options, const std::string& predicate)
      : Source(session, context),
        origin_(DescribeTable(address,
                              CustomQuery(options).empty() ? options.Text("dbtable") : "(query)")) {
    options.Accept({"hashfield", "hashexpression", "hashpartitions", "partitionColumn",
                    "lowerBound", "upperBound", "numPartitions", "fetchsize"});
    options.Refuse(
        {"sampleSize", "boundedFiles", "boundedSize", "sessionInitStatement", "customSchema"},
        "Use the option query.");
    request_ = {address, options.Text("dbtable"), CustomQuery(options),
                predicate.empty() ? "true" : predicate + "\n",
                session.workspace.home.scratch_folder()};
    snapshot_ = OpenSnapshot(request_, origin_);
    const std::vector<std::string> columns = ChildNames(snapshot_->shape().schema);
    for (const std::string& column : columns) {
      if (std::ranges::count(columns, column) > 1)
        throw BadInput("The query has two columns named {}", column).Hint("Rename one with AS.");
    }
    const std::vector<std::string> keys = options.List("jobBookmarkKeys");
    const std::string order = Lower(options.Text("jobBookmarkKeysSortOrder", "asc"));
    if (order != "asc" && order != "desc")
      throw BadInput("jobBookmarkKeysSortOrder must be asc or desc, not {}", Excerpt(order));
    if (job() != nullptr) {
      bookmark_.emplace(*snapshot_, keys, order == "desc", job()->ledger, context);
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
    if (rows.all) rows.queries = snapshot_->QueriesForAll();
    return std::make_unique<TableScan>(request_, *snapshot_, origin_, std::move(rows),
                                       session().workspace, shows_frame);
  }

  Field EmptySchema() override { return snapshot_->shape().schema; }
  bool has_fixed_schema() const override { return true; }
  std::string name() const override { return origin_.uri(); }

  std::vector<std::string> DescribeUnread() override {
    const int64_t count = CountRows(RowsForFrame());
    if (count == 0) return {};
    return {fmt::format("{} ({})", name(), Counted(count, "row"))};
  }

 private:
  RowsToRead RowsForFrame() {
    if (!bookmark_) return {.all = true};
    const std::optional<ReplayRange>& replay = job()->bookmark->replay;
    RowsToRead rows = !replay || replay->with_unread ? bookmark_->Unread(committed_) : RowsToRead();
    if (replay && !rows.all)
      rows.queries.insert(rows.queries.begin(),
                          bookmark_->Replayed(IntakesIn(*replay, committed_), committed_));
    return rows;
  }

  int64_t CountRows(const RowsToRead& rows) {
    int64_t count = 0;
    for (const std::string& query : rows.all ? snapshot_->QueriesForAll() : rows.queries)
      snapshot_->VisitIntegers("SELECT count(*) " + query, [&](int64_t part) { count += part; });
    return count;
  }

  TableOrigin origin_;
  TableRequest request_;
  std::unique_ptr<TableSnapshot> snapshot_;
  std::optional<KeyBookmark> bookmark_;
  std::vector<StoredIntake> committed_;
  std::mutex mutex_;
  std::optional<RowsToRead> unread_;
};

}  // namespace

std::shared_ptr<Source> MakeTableSource(Session& session, const std::string& context,
                                        const DatabaseAddress& address, const Options& options,
                                        const std::string& predicate) {
  return std::make_shared<TableSource>(session, context, address, options, predicate);
}

std::shared_ptr<Source> OpenTableShare(Session& session, const Recipe& recipe) {
  return std::make_shared<SharedTable>(session, Unpack<TableShare>(recipe.arguments));
}

}  // namespace mastic
