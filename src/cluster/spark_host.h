#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/frame.h"

namespace mastic {

/// Spark's own object.
using DataFrame = std::shared_ptr<void>;
/// Gives struct columns, and then nothing.
using ColumnStream = std::function<std::optional<Column>()>;

/// Tasks that are alike.
struct SparkJob {
  /// Each is packed. With `rows` there is one, which runs on each of its partitions.
  std::vector<std::string> tasks;
  std::vector<std::shared_ptr<void>> functions;
  DataFrame rows;
  /// How `rows` is to be partitioned first.
  FileCount partitions;
};

/// For one action, other tasks in place of those that a DataFrame was made with: by the number of
/// its export, the tasks of each job.
using Overrides = std::map<int64_t, std::vector<std::vector<std::string>>>;

/// The calls to Spark, which only Python can make. Safe from several threads.
class SparkHost {
 public:
  virtual ~SparkHost() = default;

  /// How many tasks can run at once.
  virtual size_t Slots() = 0;
  /// The result of one attempt at each task.
  virtual std::vector<std::string> Run(const SparkJob& job, const Overrides& overrides) = 0;
  /// The rows of the jobs, which run whenever an action needs them, in these partitions.
  virtual DataFrame Export(int64_t number, const std::vector<SparkJob>& jobs, const Field& schema,
                           FileCount partitions) = 0;
  /// The results of exported tasks that have come in since the last call.
  virtual std::vector<std::string> TakeResults() = 0;
  /// See Cluster::Join().
  virtual DataFrame Join(const DataFrame& left, const DataFrame& right, const std::string& type,
                         const std::string& condition) = 0;
  /// Brings the rows to the driver, a partition at a time.
  virtual ColumnStream Stream(const DataFrame& rows, const Overrides& overrides) = 0;

  struct Lineage {
    /// The exports that its rows come from.
    std::vector<int64_t> exports;
    /// Those of them that it has through an RDD or a checkpoint, whose rows Spark may have kept.
    std::vector<int64_t> frozen;
  };
  virtual Lineage LineageOf(const DataFrame& rows) = 0;
};

}  // namespace mastic
