#pragma once

#include <mutex>

#include "cluster/spark_host.h"
#include "cluster/task.h"
#include "engine/cluster.h"
#include "engine/derived/derived_source.h"

namespace mastic {

/// What only Python can give an executor.
struct TaskContext {
  /// Its partition in the job.
  int index = 0;
  int64_t attempt = 0;
  size_t threads = 1;
  /// A folder of this process's own.
  std::string scratch_folder;
  std::vector<std::shared_ptr<void>> functions;
  /// The partition's rows, if the job has a DataFrame.
  ColumnStream input;
  /// These follow the recipes of what calls the script's functions.
  std::function<TransformPtr(const Recipe&)> make_step;
  std::function<std::shared_ptr<Source>(const Recipe&, const FramePtr& input, int first_partition)>
      make_source;
};

/// One attempt at one task. Call either Run(), or Next() to the end and then Finish().
class Attempt : private Relay {
 public:
  Attempt(std::string_view packed_task, const TaskContext& context);
  ~Attempt() override;

  /// Gives the rows to the task's deputy, if it has one. Returns a packed TaskResult.
  std::string Run();
  std::optional<Column> Next();
  std::string Finish();

 private:
  void Keep(const Frame* frame, size_t stage, const BadRecord& record) override;
  void Found(const Frame& frame, const Findings& findings) override;
  void AddLevel(TaskLevel& level, const TaskContext& context);
  size_t LevelOf(const Frame& frame) const;

  Task task_;
  TaskPlace place_;
  Session session_;
  std::vector<FramePtr> frames_;
  /// Of the partitions that the last of those has.
  int first_partition_ = 0;
  std::mutex mutex_;
  TaskResult result_;
  /// By level, those of the pass that is under way.
  std::vector<std::vector<KeptRecord>> bad_records_;
  int64_t located_ = 0;
  std::unique_ptr<Feed> feed_;
};

}  // namespace mastic
