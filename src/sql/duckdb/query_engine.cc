#include "sql/duckdb/query_engine.h"

#include <filesystem>

#include "base/hash.h"
#include "base/text.h"
#include "sql/duckdb/execution.h"
#include "sql/duckdb/vectors.h"

namespace mastic {
namespace {

using duck::Api;

constexpr std::string_view kSpillPrefix = "spill-";

/// One function serves all terms that give one type.
std::string FunctionFor(const Term& term) {
  return fmt::format("mastic_{:x}", HashBytes(EngineType(term.type), term.is_volatile ? 1 : 0));
}

class QuerySource : public DerivedSource {
 public:
  QuerySource(Session& session, std::shared_ptr<QueryEngine> engine, EngineQuery query)
      : DerivedSource(session, query.schema, query.inputs),
        engine_(std::move(engine)),
        query_(std::move(query)) {}

  BatchStream Open(LeafScans& leaves) override {
    return [execution = std::make_shared<Execution>(session(), engine_->Connect(query_), query_,
                                                    leaves)] { return execution->Next(); };
  }
  bool matches_inputs() const override { return true; }

 private:
  std::shared_ptr<QueryEngine> engine_;
  EngineQuery query_;
};

/// DuckDB removes its own folder, unless its run is killed.
void RemoveSpillsOfDeadRuns(const Home& home) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(home.scratch_folder(), ignored)) {
    const std::string name = entry.path().filename();
    if (name.starts_with(kSpillPrefix) &&
        !home.IsLocked(RunLockName(name.substr(kSpillPrefix.size()))))
      std::filesystem::remove_all(entry, ignored);
  }
}

void CheckState(duck::State state, std::string_view action) {
  if (state != 0) throw IoError("DuckDB cannot {}", action);
}

}  // namespace

std::string ScanCall(size_t input, bool is_filtered) {
  // The column is always true. Told that a table is filtered, DuckDB joins it early.
  return fmt::format("mastic_scan({} + {}){}", kExecutionMark, input,
                     is_filtered ? " WHERE kept" : "");
}

std::string FunctionCall(const Term& term, size_t call, const Names& arguments) {
  return fmt::format("{}({} + {}{}{})", FunctionFor(term), kExecutionMark, call,
                     arguments.empty() ? "" : ", ", Join(arguments));
}

FramePtr QueryEngine::Run(EngineQuery query) {
  return std::make_shared<Frame>(
      std::make_shared<QuerySource>(session_, shared_from_this(), std::move(query)));
}

void QueryEngine::Open() {
  const Home& home = session_.workspace.home;
  RemoveSpillsOfDeadRuns(home);
  duck::Owned<duck::Config, &duck::Functions::destroy_config> config;
  CheckState(Api().create_config(config.out()), "start");
  const std::map<const char*, std::string> settings = {
      {"threads", std::to_string(session_.resources().query_threads())},
      {"memory_limit", fmt::format("{}B", session_.resources().query_bytes())},
      {"temp_directory",
       fmt::format("{}/{}{}", home.scratch_folder(), kSpillPrefix, session_.run.id)},
      {"autoinstall_known_extensions", "false"},
      {"autoload_known_extensions", "false"},
      // Where the order matters, the query says it.
      {"preserve_insertion_order", "false"}};
  for (const auto& [name, value] : settings)
    CheckState(Api().set_config(config.get(), name, value.c_str()), fmt::format("set {}", name));
  duck::Owned<duck::Database, &duck::Functions::close> database;
  CheckState(Api().open_ext(nullptr, database.out(), config.get(), nullptr), "start");
  duck::OwnedConnection connection;
  CheckState(Api().connect(database.get(), connection.out()), "connect");
  duck::Owned<duck::Function, &duck::Functions::destroy_table_function> scan(
      Api().create_table_function());
  Api().table_function_set_name(scan.get(), "mastic_scan");
  Api().table_function_add_parameter(scan.get(), LogicalType(Scalar(Kind::kLong)).get());
  Execution::SetScanCallbacks(scan.get());
  CheckState(Api().register_table_function(connection.get(), scan.get()), "register the scan");
  database_.emplace(std::move(database));
}

duck::OwnedConnection QueryEngine::Connect(const EngineQuery& query) {
  const std::scoped_lock lock(mutex_);
  if (!database_) Open();
  duck::OwnedConnection connection;
  CheckState(Api().connect(database_->get(), connection.out()), "connect");
  // Its search for shared parts of a plan takes longer than most of our queries.
  CheckState(
      Api().query(connection.get(),
                  "SET max_expression_depth = 100000; SET disabled_optimizers = 'common_subplan'",
                  nullptr),
      "be set up");
  for (const EngineQuery::Call& call : query.calls) {
    const std::string name = FunctionFor(*call.term);
    if (functions_.contains(name)) continue;
    duck::Owned<duck::Function, &duck::Functions::destroy_scalar_function> function(
        Api().create_scalar_function());
    Api().scalar_function_set_name(function.get(), name.c_str());
    Api().scalar_function_set_varargs(function.get(),
                                      duck::OwnedType(Api().create_logical_type(duck::kAny)).get());
    Api().scalar_function_set_return_type(function.get(), LogicalType(call.term->type).get());
    // We deal with nulls ourselves.
    Api().scalar_function_set_special_handling(function.get());
    if (call.term->is_volatile) Api().scalar_function_set_volatile(function.get());
    Api().scalar_function_set_function(function.get(), Execution::Compute);
    CheckState(Api().register_scalar_function(connection.get(), function.get()),
               "register a function");
    functions_.insert(name);
  }
  return connection;
}

}  // namespace mastic
