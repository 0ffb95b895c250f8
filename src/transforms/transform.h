#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "base/options.h"
#include "base/recipe.h"
#include "frame/batch.h"
#include "frame/projection.h"

namespace mastic {

/// How many bad records a step may have, and all steps up to it. 0 sets no limit.
struct ErrorLimits {
  int64_t stage = 0;
  int64_t total = 0;

  void serialize(auto& archive) { archive(stage, total); }
};

/// A step that turns one batch into another. Safe from several threads.
class Transform {
 public:
  virtual ~Transform() = default;
  /// What this step reads of its input, given what later steps need of its output.
  virtual Projection Needs(const Projection& later) const = 0;
  /// Changes the batch in place. It may have no rows, before or after.
  virtual void Apply(Batch& batch, TaskLog& log) const = 0;
  /// Whether every batch comes out with the same schema, whatever went in.
  virtual bool fixes_schema() const { return false; }
  /// Whether the schema that comes out depends on the values, and not just the types, that went in.
  virtual bool follows_values() const { return false; }
  /// Set if the step does nothing but give thresholds to the one before.
  virtual const ErrorLimits* error_limits() const { return nullptr; }

  /// See cluster/steps.cc.
  Recipe recipe;
  /// Set once the script has asked for this step's bad records.
  mutable std::atomic<bool> keeps_bad_records = false;
};

using TransformPtr = std::shared_ptr<const Transform>;

TransformPtr MakeThreshold(ErrorLimits limits);

/// One entry of ApplyMapping. An empty type means whatever type the value has.
struct Mapping {
  std::string source;
  std::string source_type;
  std::string target;
  std::string target_type;

  void serialize(auto& archive) { archive(source, source_type, target, target_type); }
};

/// Keeps, renames and converts fields. A value converts from the type that it really has.
TransformPtr MakeApplyMapping(const std::vector<Mapping>& mappings, bool case_sensitive);

// Paths are spelt as in Glue. One that no record has is no fault.

/// Fields keep their order, and the structs and arrays around them.
TransformPtr MakeSelectFields(const std::vector<std::string>& paths);
TransformPtr MakeDropFields(const std::vector<std::string>& paths);
TransformPtr MakeRenameField(const std::string& old_path, const std::string& new_path);
/// The paths that DropNullFields drops.
std::vector<std::string> NullFields(const Field& schema);

/// Paths, each with an action such as "cast:long".
using ChoiceSpecs = std::vector<std::pair<std::string, std::string>>;

TransformPtr MakeResolveChoice(const ChoiceSpecs& specs);
/// Whether these must come after MakeConform, since one batch may show no choice.
bool NeedsWholeSchema(const ChoiceSpecs& specs);
ChoiceSpecs SpecsForAllChoices(const Field& schema, const std::string& action);
/// Casts each choice to the type that a table's `columns` have in its place.
ChoiceSpecs SpecsToMatch(const Field& schema, const Field& columns);

/// Casts every record to `schema`.
TransformPtr MakeConform(const Field& schema);
/// These two must come after MakeConform, since one batch may show a struct as null.
TransformPtr MakeUnnest();
TransformPtr MakeDynamoUnwrap(bool deeply);

/// Parses the text at `path` as a JSON object or a line of CSV.
TransformPtr MakeUnbox(const std::string& path, const std::string& format, const Options& options);

struct Comparison {
  std::string path;
  std::string operation;
  Column constant;

  void serialize(auto& archive) { archive(path, operation, constant); }
};

/// Keeps the rows for which all comparisons hold or, unless `matching`, the others.
TransformPtr MakeSplitRows(const std::vector<Comparison>& comparisons, bool matching);
/// Keeps about this share of the rows.
TransformPtr MakeSample(double share);

}  // namespace mastic
