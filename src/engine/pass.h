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

/// Runs every task of `scan` through the frame's steps into the consumer, one whole pipeline on
/// each thread. Neither the result nor which error is thrown depends on the number of threads.
PassResult RunPass(const Frame& frame, Scan& scan, const PassOptions& options);

/// Gives the frame's batches in order, on this thread, until `visit` returns false. Returns what
/// the steps counted.
Tally VisitFirstBatches(const Frame& frame, Scan& scan,
                        const std::function<bool(const Batch&)>& visit);

}  // namespace mastic
