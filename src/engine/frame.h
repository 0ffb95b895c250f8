#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "engine/source.h"
#include "transforms/transform.h"

namespace mastic {

/// How many files a frame is written as, in each folder.
struct FileCount {
  /// 0 leaves it to the engine.
  int files = 0;
  /// Whether rows are dealt out to that many files; otherwise it is only an upper limit.
  bool spread = false;
  /// Whether the rows were sorted, so that every file must keep their order.
  bool is_sorted = false;

  /// After a coalesce or, if it is `spread`, a repartition.
  FileCount Then(FileCount asked) const;
  void serialize(auto& archive) { archive(files, spread, is_sorted); }
};

/// A lazy plan: a source, and the steps that its rows go through. Nothing is read until something
/// needs the rows. Safe from several threads.
class Frame {
 public:
  explicit Frame(std::shared_ptr<Source> source, std::vector<TransformPtr> steps = {},
                 FileCount file_count = {});

  std::shared_ptr<Frame> Then(TransformPtr step) const;
  /// With a step that comes before all others.
  std::shared_ptr<Frame> WithFirst(TransformPtr step) const;
  /// As coalesce and repartition change it.
  std::shared_ptr<Frame> WithFileCount(FileCount file_count) const;
  std::shared_ptr<Frame> WithLayout(FileCount file_count) const;

  int64_t Count();
  /// Reads all rows, once, unless the plan alone tells the schema.
  Field Schema();
  /// A schema that also covers the rows that a write which replaces its target would get.
  Field SchemaForQueries();
  /// The first `rows` rows as JSON lines.
  std::string Show(int64_t rows);
  /// The first `rows` rows, as a struct column.
  Column FirstRows(int64_t rows);
  /// All rows in order, as columns that have the frame's schema.
  std::vector<Column> Collect();
  size_t PartitionCount();

  int64_t id() const { return id_; }
  Source& source() const { return *source_; }
  FileCount file_count() const { return file_count_; }
  /// What the source must read so that the steps can give `wanted`.
  Projection Needs(const Projection& wanted) const;
  const std::vector<TransformPtr>& steps() const { return steps_; }
  /// Whether the plan gives every batch the same schema.
  bool has_one_schema() const;
  /// Whether a step's types depend on values, so that no schema of the source tells the frame's.
  bool follows_values() const;
  /// The schema if it is known without reading.
  std::optional<Field> KnownSchema() const;
  /// The schema when there are no rows.
  Field EmptySchema() const;
  Field SchemaAfterSteps(const Field& input) const;

 private:
  std::shared_ptr<Source> source_;
  std::vector<TransformPtr> steps_;
  FileCount file_count_;
  int64_t id_;
  mutable std::mutex mutex_;
  std::optional<int64_t> count_;
  std::optional<Field> schema_;
};

}  // namespace mastic
