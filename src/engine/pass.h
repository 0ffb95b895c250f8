#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "engine/consumer.h"
#include "engine/error_records.h"
#include "engine/frame.h"

namespace mastic {

struct PassOptions {
  /// Null to only count the rows and find their schema.
  Consumer* consumer = nullptr;
  Projection wanted;
  /// If set, a batch that this does not describe ends the pass with SchemaOutgrown.
  std::optional<Field> expected_schema;
  /// For the progress line.
  std::string label;
  bool is_reported = true;
  ErrorPolicy::Observer observe_bad_record;
};

struct SchemaOutgrown {};

struct PassResult {
  int64_t rows_read = 0;
  int64_t rows = 0;
  Field schema = MakeSchema();
};

/// What tasks have seen. Adding these up in the order of the tasks keeps fields in the order of the
/// rows.
struct Findings {
  PassResult result;
  Field source_schema = MakeSchema();
  Tally tally;

  void Add(const Findings& later);
  void serialize(auto& archive) {
    archive(result.rows_read, result.rows, result.schema, source_schema, tally);
  }
};

/// Runs every task of `scan` through the frame's steps into the consumer, one whole pipeline on
/// each thread. Neither the result nor which error is thrown depends on the number of threads.
PassResult RunPass(const Frame& frame, Scan& scan, const PassOptions& options);

/// Tells the report and the source what a pass has found. `scan` may be null if that is derived.
PassResult ConcludePass(const Frame& frame, Scan* scan, Findings findings, bool is_reported);

/// Gives the frame's batches in order, on this thread, until `visit` returns false. Returns what
/// the steps counted.
Tally VisitFirstBatches(const Frame& frame, Scan& scan,
                        const std::function<bool(const Batch&)>& visit);

}  // namespace mastic
