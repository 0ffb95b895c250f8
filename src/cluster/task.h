// What the driver and its executors send each other.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/deputy.h"
#include "engine/pass.h"

namespace mastic {

/// A source or a step.
struct TaskPart {
  Recipe recipe;
  /// The place of the recipe's function among those of the job, or -1.
  int function = -1;
  bool keeps_bad_records = false;

  void serialize(auto& archive) { archive(recipe, function, keeps_bad_records); }
};

/// One frame. The source of each but the first is made of the frame before.
struct TaskLevel {
  TaskPart source;
  std::vector<TaskPart> steps;
  FileCount file_count;

  void serialize(auto& archive) { archive(source, steps, file_count); }
};

/// What the tasks of a pass are to do with their rows.
struct TaskGoal {
  /// Of a Deputy, if they are to be written.
  Recipe deputy;
  Projection wanted;
  std::optional<Field> expected_schema;

  void serialize(auto& archive) { archive(deputy, wanted, expected_schema); }
};

struct Task {
  int64_t shipment = 0;
  size_t branch = 0;
  std::string s3_root;
  bool keeps_bad_records = false;
  std::vector<TaskLevel> levels;
  TaskGoal goal;
  /// Of the branch's first task, among all of the pass.
  int first_index = 0;
  /// As in TaskPlace.
  int count = 0;

  void serialize(auto& archive) {
    archive(shipment, branch, s3_root, keeps_bad_records, levels, goal, first_index, count);
  }
};

struct KeptRecord {
  size_t stage = 0;
  std::string uri;
  int64_t position = 0;
  /// "" for all but the first few, as finding it takes time.
  std::string place;
  std::string cause;
  std::string text;

  void serialize(auto& archive) { archive(stage, uri, position, place, cause, text); }
};

struct TaskResult {
  struct Level {
    Findings findings;
    std::vector<KeptRecord> bad_records;

    void serialize(auto& archive) { archive(findings, bad_records); }
  };

  int64_t shipment = 0;
  size_t branch = 0;
  int index = 0;
  std::vector<Level> levels;
  std::vector<KeptRecord> salvaged_records;
  /// See Source::ForDriver() and Deputy::Finish().
  std::string from_source;
  std::string from_deputy;
  /// If so, nothing else counts.
  bool outgrew_schema = false;

  void serialize(auto& archive) {
    archive(shipment, branch, index, levels, salvaged_records, from_source, from_deputy,
            outgrew_schema);
  }
};

}  // namespace mastic
