#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "base/json.h"
#include "engine/deputy.h"
#include "engine/frame.h"
#include "engine/report.h"

namespace mastic {

/// One attempt at a write. It takes rows out of readers' sight, and then publishes all of them.
class StagedWrite : public Consumer {
 public:
  /// Prepares for executors to stage the rows, in place of its own lanes. Nothing if they cannot.
  virtual std::optional<Delegation> Delegate() { return std::nullopt; }
  /// Takes over what a Deputy has staged. Calls come in the order of the rows.
  virtual void Adopt(const std::string& /*part*/) {}

  /// Ends staging and checks all that can be checked. Returns the manifest by which the write can
  /// be resolved after a crash. `schema` describes every row that was added.
  virtual Json Seal(const Field& schema) = 0;
  /// Makes the rows durable and visible. After kOutcomeUnknown the write must be resolved;
  /// after any other error nothing was published.
  virtual WriteSummary Publish() = 0;
};

struct StageRequest {
  /// The frame's, if the sink needs it; else it has no columns.
  const Field& schema;
  FileCount file_count;
  /// The journal entry, whose manifest is what NewManifest() gave.
  int64_t entry;
  const Json& manifest;
};

/// Where rows go.
class Sink {
 public:
  virtual ~Sink() = default;
  /// Names the target in reports and in the journal, with no credentials.
  virtual std::string target() const = 0;
  virtual bool needs_schema() const = 0;
  virtual Replaces replaces() const { return Replaces::kNo; }
  /// Says that there is no new input, so that nothing is staged.
  virtual void LeaveAlone() {}

  /// What a later run needs to remove the leftovers of a new attempt.
  virtual Json NewManifest() const = 0;
  /// The write must not outlive the sink.
  virtual std::unique_ptr<StagedWrite> Stage(const StageRequest& request) = 0;
  /// Finds out whether a write to this target that began to publish did so, completing it if need
  /// be. Throws kOutcomeUnknown if it cannot.
  virtual bool Resolve(const Json& manifest) = 0;
};

}  // namespace mastic
