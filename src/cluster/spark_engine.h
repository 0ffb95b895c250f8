#pragma once

#include <mutex>

#include "cluster/shipment.h"
#include "cluster/spark_rows.h"
#include "engine/cluster.h"

namespace mastic {

/// Runs passes on Spark's executors, and turns frames into its DataFrames and back.
class SparkEngine : public Cluster {
 public:
  SparkEngine(Session& session, std::unique_ptr<SparkHost> host)
      : session_(session), host_(std::move(host)) {}

  std::optional<PassResult> TryPass(const Frame& frame, Scan& scan,
                                    const PassOptions& options) override;
  FramePtr Join(const FramePtr& left, const FramePtr& right, const std::string& type,
                const std::string& condition, const Field& schema) override;
  void Gather() override;

  /// The frame must have one schema. The columns are named by their places.
  DataFrame ToDataFrame(const FramePtr& frame);
  /// `schema` has the shape of the DataFrame's own.
  FramePtr FromDataFrame(const DataFrame& rows, Field schema);

  Session& session() const { return session_; }
  SparkHost& host() const { return *host_; }

 private:
  /// A frame as the jobs of a DataFrame, on one set of scans.
  struct Export {
    FramePtr frame;
    std::shared_ptr<LeafScans> leaves;
    /// `frame`, or else its rows.
    FramePtr shipped;
    std::unique_ptr<Shipment> shipment;
    std::vector<int> counts;
    std::vector<SparkJob> jobs;
  };

 public:
  /// One action on DataFrames. Their plans are fixed, yet a retried or replacing write needs other
  /// rows of a bookmarked source than its frame shows. So their tasks are overridden.
  class Action {
   public:
    Action(SparkEngine& engine, std::shared_ptr<LeafScans> leaves)
        : engine_(engine), leaves_(std::move(leaves)) {}

    void Include(const SparkRows& rows);
    const Overrides& overrides() const { return overrides_; }
    /// Call it once Spark has ended the action.
    void Finish();

   private:
    SparkEngine& engine_;
    std::shared_ptr<LeafScans> leaves_;
    std::vector<Source*> bookmarked_;
    std::vector<std::shared_ptr<Export>> stand_ins_;
    Overrides overrides_;
  };

 private:
  /// `counts` are those of the export that it stands in for, if any.
  std::shared_ptr<Export> MakeExport(const FramePtr& frame, std::shared_ptr<LeafScans> leaves,
                                     std::vector<int> counts);
  /// Null for one of an earlier run's.
  std::shared_ptr<Export> FindExport(int64_t number);

  Session& session_;
  std::unique_ptr<SparkHost> host_;
  std::mutex mutex_;
  /// Both are by the ID of the shipment. The first keeps those that DataFrames may refer to.
  std::map<int64_t, std::shared_ptr<Export>> exports_;
  std::map<int64_t, std::weak_ptr<Export>> listeners_;
};

}  // namespace mastic
