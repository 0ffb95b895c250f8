// What the engine knows of running on several machines. src/cluster has the rest.

#pragma once

#include "engine/pass.h"

namespace mastic {

/// The driver's way to other machines. Safe from several threads.
class Cluster {
 public:
  virtual ~Cluster() = default;

  /// As RunPass(), on executors. Nothing if they cannot run it.
  virtual std::optional<PassResult> TryPass(const Frame& frame, Scan& scan,
                                            const PassOptions& options) = 0;
  /// Has Spark join two frames, each of one schema. In `condition`, which is Spark SQL, they are l
  /// and r, and their columns are named by their places. `schema` has the shape of the result.
  virtual std::shared_ptr<Frame> Join(const std::shared_ptr<Frame>& left,
                                      const std::shared_ptr<Frame>& right, const std::string& type,
                                      const std::string& condition, const Field& schema) = 0;
  /// Takes note of what executors have read for the script's DataFrames so far.
  virtual void Gather() = 0;
};

/// Takes what an executor's passes find, which is the driver's to judge and to keep.
class Relay {
 public:
  virtual ~Relay() = default;
  /// `frame` is null for a record that was read in part. Safe from several threads.
  virtual void Keep(const Frame* frame, size_t stage, const BadRecord& record) = 0;
  virtual void Found(const Frame& frame, const Findings& findings) = 0;
};

}  // namespace mastic
