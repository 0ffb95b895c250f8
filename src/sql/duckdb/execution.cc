#include "sql/duckdb/execution.h"

#include <shared_mutex>

#include "base/stop.h"
#include "base/text.h"
#include "eval/evaluator.h"
#include "sql/duckdb/vectors.h"

namespace mastic {
namespace {

using duck::Api;

/// An execution's number leaves the low bits for an index.
constexpr int kIndexBits = 32;

struct Registry {
  std::shared_mutex mutex;
  std::map<int64_t, Execution*> executions;
  int64_t last = 0;
};

Registry& Executions() {
  // Never destroyed, as threads may outlive main().
  static Registry& registry = *new Registry();
  return registry;
}

template <typename T>
void DeleteAs(void* pointer) {
  delete static_cast<T*>(pointer);
}

/// The batch that one of DuckDB's threads is being given. Its texts are lent until the next call.
struct Cursor {
  Batch batch;
  int64_t row = 0;
};

}  // namespace

struct Execution::ScanState {
  Execution* execution;
  size_t input;
  /// Opened by the first call, as DuckDB sets up all scans at once.
  std::mutex mutex;
  std::unique_ptr<Feed> feed;
};

Execution::Execution(Session& session, duck::OwnedConnection connection, const EngineQuery& query,
                     LeafScans& leaves)
    : session_(session), query_(query), leaves_(leaves), connection_(std::move(connection)) {
  const std::scoped_lock lock(Executions().mutex);
  number_ = ++Executions().last;
  Executions().executions[number_] = this;
}

// NOLINTNEXTLINE(bugprone-exception-escape): Api() throws only at its first call.
Execution::~Execution() {
  watcher_ = {};
  Api().interrupt(connection_->get());
  Api().destroy_result(&result_);
  Api().destroy_prepare(&statement_);
  // This waits for DuckDB's threads to leave our callbacks.
  Api().query(connection_->get(), "SELECT 1", nullptr);
  connection_.reset();
  if (!tally_.entries().empty()) session_.report.AddPass(0, {}, tally_);
  const std::scoped_lock lock(Executions().mutex);
  Executions().executions.erase(number_);
}

std::pair<Execution*, size_t> Execution::Find(int64_t number) {
  const std::shared_lock lock(Executions().mutex);
  return {Executions().executions.at(number >> kIndexBits), static_cast<uint32_t>(number)};
}

template <typename Work>
void Execution::Guard(duck::Info info, void (*fail)(duck::Info, const char*), Work work) {
  try {
    work();
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = std::current_exception();
    fail(info, "A callback failed");
  }
}

void Execution::Fail(std::string_view message) {
  CheckStop();
  if (const std::scoped_lock lock(mutex_); failure_) std::rethrow_exception(failure_);
  const auto says = [&](std::string_view words) {
    return message.find(words) != std::string_view::npos;
  };
  if (says("More than one row returned by a subquery"))
    throw BadInput(
        "[SCALAR_SUBQUERY_TOO_MANY_ROWS] A subquery that stands for one value gives several rows");
  if (says("Out of Memory"))
    throw IoError("The query does not fit the memory budget, even with spilling")
        .Hint("Raise --memory. Lists and percentiles of very large groups cannot spill.");
  // The rest of the message quotes SQL that the user never saw.
  const std::string_view cause = message.substr(0, message.find('\n'));
  if (says("IO Error")) throw IoError("The query cannot spill: {}", cause);
  if (says("Out of Range") || says("Conversion Error"))
    throw BadInput("A value of the query is out of range: {}", cause.substr(cause.find(':') + 2));
  throw Unsupported("This form of query is not supported ({})", cause);
}

void Execution::Start() {
  watcher_ = std::jthread([connection = connection_->get()](const std::stop_token& ended) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    while (!never.wait_for(lock, ended, std::chrono::milliseconds(100),
                           [&] { return ended.stop_requested(); })) {
      if (StopRequested()) Api().interrupt(connection);
    }
  });
  const std::string sql =
      ReplaceAll(query_.sql, kExecutionMark, std::to_string(number_ << kIndexBits));
  if (Api().prepare(connection_->get(), sql.c_str(), &statement_) != 0)
    Fail(Api().prepare_error(statement_));
  if (Api().execute_prepared_streaming(statement_, &result_) != 0)
    Fail(Api().result_error(&result_));
}

PendingBatch Execution::Next() {
  if (statement_ == nullptr) Start();
  const auto chunk =
      std::make_shared<duck::Owned<duck::Chunk, &duck::Functions::destroy_data_chunk>>(
          Api().fetch_chunk(result_));
  if (chunk->get() == nullptr) {
    // A failure in mid-stream looks like the end of the rows.
    if (const char* message = Api().result_error(&result_)) Fail(message);
    CheckStop();
    return nullptr;
  }
  return [chunk, &schema = query_.schema] {
    Column records = MakeColumn(MakeSchema());
    records.length = static_cast<int64_t>(Api().data_chunk_get_size(chunk->get()));
    for (const Field& column : schema.children)
      records.children.push_back(
          FromVector(Api().data_chunk_get_vector(chunk->get(), records.children.size()), column,
                     records.length));
    return ComputedBatch(std::move(records));
  };
}

void Execution::BindScan(duck::Info info) {
  const duck::Owned<duck::Value, &duck::Functions::destroy_value> number(
      Api().bind_get_parameter(info, 0));
  const auto [execution, index] = Find(Api().get_int64(number.get()));
  execution->Guard(info, Api().bind_set_error, [&] {
    const Frame& input = *execution->query_.inputs[index];
    Field schema = input.EmptySchema();
    schema.children.push_back(MakeField("kept", Kind::kBoolean));
    for (const Field& column : schema.children)
      Api().bind_add_result_column(info, column.name.c_str(), LogicalType(column).get());
    const auto rows = execution->leaves_.Of(input.source())->EstimatedRows();
    Api().bind_set_cardinality(info, rows + 1, false);
    Api().bind_set_bind_data(info, new ScanState{execution, index}, DeleteAs<ScanState>);
  });
}

void Execution::Scan(duck::Info info, duck::Chunk output) {
  auto& state = *static_cast<ScanState*>(Api().function_get_init_data(info));
  auto& cursor = *static_cast<Cursor*>(Api().function_get_local_init_data(info));
  Execution& execution = *state.execution;
  execution.Guard(info, Api().function_set_error, [&] {
    if (cursor.row == cursor.batch.rows()) {
      if (const std::scoped_lock lock(state.mutex); !state.feed)
        state.feed = execution.leaves_.Open(execution.query_.inputs[state.input], Feed::kAnyOrder);
      cursor = {state.feed->Next().value_or(Batch()), 0};
    }
    const int64_t count = std::min(duck::kChunkRows, cursor.batch.rows() - cursor.row);
    const std::vector<Column>& columns = cursor.batch.records.children;
    for (size_t i = 0; i < columns.size(); ++i)
      ToVector(columns[i], cursor.row, count, /*lends_text=*/true,
               Api().data_chunk_get_vector(output, i));
    if (count > 0)
      std::fill_n(static_cast<bool*>(
                      Api().vector_get_data(Api().data_chunk_get_vector(output, columns.size()))),
                  count, true);
    Api().data_chunk_set_size(output, count);
    cursor.row += count;
  });
}

void Execution::SetScanCallbacks(duck::Function scan) {
  Api().table_function_set_bind(scan, BindScan);
  Api().table_function_set_init(scan, [](duck::Info info) {
    const auto& bound = *static_cast<const ScanState*>(Api().init_get_bind_data(info));
    Api().init_set_init_data(info, new ScanState{bound.execution, bound.input},
                             DeleteAs<ScanState>);
    Api().init_set_max_threads(info, bound.execution->session_.resources().threads);
  });
  Api().table_function_set_local_init(scan, [](duck::Info info) {
    Api().init_set_init_data(info, new Cursor(), DeleteAs<Cursor>);
  });
  Api().table_function_set_function(scan, Scan);
}

void Execution::Compute(duck::Info info, duck::Chunk arguments, duck::Vector result) {
  const auto count = static_cast<int64_t>(Api().data_chunk_get_size(arguments));
  if (count == 0) return;
  const auto [execution, index] = Find(*static_cast<const int64_t*>(
      Api().vector_get_data(Api().data_chunk_get_vector(arguments, 0))));
  execution->Guard(info, Api().scalar_function_set_error, [&] {
    const EngineQuery::Call& call = execution->query_.calls[index];
    Tally tally;
    Rows rows(count, tally);
    for (size_t i = 0; i < call.parameters.size(); ++i)
      rows.Set(call.parameters[i]->column, FromVector(Api().data_chunk_get_vector(arguments, i + 1),
                                                      call.parameters[i]->type, count));
    ToVector(*rows.Evaluate(call.term).Spread(count), 0, count, /*lends_text=*/false, result);
    if (tally.entries().empty()) return;
    const std::scoped_lock lock(execution->mutex_);
    execution->tally_.Add(tally);
  });
}

}  // namespace mastic
