#pragma once

#include <deque>
#include <functional>

#include "cluster/spark_host.h"
#include "cluster/task.h"

namespace mastic {

class SparkRows;

/// One pass over a frame as jobs for executors, and what they have found. A union has a branch for
/// each input, and each branch is one job. One thread at a time.
class Shipment {
 public:
  using ScanOf = std::function<Scan&(Source& leaf)>;

  /// The frame and the scans must outlive it. `observer` is that of PassOptions.
  Shipment(const Frame& frame, const ScanOf& scan_of, ErrorPolicy::Observer observer = nullptr);

  int64_t id() const { return id_; }
  /// Whether executors can make every source and step.
  bool is_possible() const { return is_possible_; }
  /// The DataFrames that branches start from.
  std::vector<const SparkRows*> DataFrames() const;

  /// How many tasks each branch is to have, given a limit on their sum; 0 for a DataFrame that
  /// stays as it is. Empty if the limits cannot be kept.
  std::vector<int> CountTasks(size_t slots, FileCount limit) const;
  /// `first_index` is the number of tasks that the branches before have.
  SparkJob Job(size_t branch, const std::vector<int>& counts, int first_index,
               const TaskGoal& goal) const;

  /// Keeps its bad records, which may throw. A task that has reported before is passed over.
  void Receive(TaskResult result);
  /// Tells the report and the sources what the tasks have found so far.
  PassResult Conclude(bool is_reported);

 private:
  struct Node {
    const Frame& frame;
    /// Null if the source is derived.
    Scan* scan;
    std::unique_ptr<ErrorPolicy> errors;
  };
  /// From the source up.
  using Branch = std::vector<Node*>;

  void Add(const Frame& frame, Branch above, const ScanOf& scan_of, ErrorPolicy::Observer observer);
  /// The partitions that each mapPartitions of the branch asks for.
  static std::vector<FileCount> MappedPartitions(const Branch& branch);

  int64_t id_;
  bool is_possible_ = true;
  /// The first is the whole frame's.
  std::deque<Node> nodes_;
  std::vector<Branch> branches_;
  /// By branch and task, and then by level.
  std::map<std::pair<size_t, int>, std::vector<Findings>> found_;
};

}  // namespace mastic
