#pragma once

#include <stop_token>
#include <thread>

#include "sql/duckdb/query_engine.h"

namespace mastic {

/// Stands in a query's SQL for the number by which callbacks find its execution. No literal holds
/// this byte.
inline constexpr std::string_view kExecutionMark = "\x01";

/// One run of a query in DuckDB, and the callbacks by which that reads our frames and computes our
/// terms. Errors of ours come out as they were thrown.
class Execution {
 public:
  /// The references must outlive it.
  Execution(Session& session, duck::OwnedConnection connection, const EngineQuery& query,
            LeafScans& leaves);
  Execution(const Execution&) = delete;
  ~Execution();

  /// One thread at a time.
  PendingBatch Next();

  static void SetScanCallbacks(duck::Function scan);
  static void Compute(duck::Info info, duck::Chunk arguments, duck::Vector result);

 private:
  struct ScanState;

  static void BindScan(duck::Info info);
  static void Scan(duck::Info info, duck::Chunk output);
  /// The execution and the index that a callback's number stands for.
  static std::pair<Execution*, size_t> Find(int64_t number);

  void Start();
  /// Runs `work`, and tells DuckDB by `fail` if that throws.
  template <typename Work>
  void Guard(duck::Info info, void (*fail)(duck::Info, const char*), Work work);
  [[noreturn]] void Fail(std::string_view message);

  Session& session_;
  const EngineQuery& query_;
  LeafScans& leaves_;
  int64_t number_;
  std::mutex mutex_;
  std::exception_ptr failure_;
  Tally tally_;
  std::optional<duck::OwnedConnection> connection_;
  duck::Statement statement_ = nullptr;
  duck::Result result_{};
  /// Interrupts DuckDB when the run is told to stop.
  std::jthread watcher_;
};

}  // namespace mastic
