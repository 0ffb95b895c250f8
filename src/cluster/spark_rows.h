#pragma once

#include "cluster/spark_host.h"
#include "engine/derived/derived_source.h"

namespace mastic {

class SparkEngine;

/// The rows of a DataFrame. Its inputs are the frames that were exported into it.
class SparkRows : public DerivedSource {
 public:
  SparkRows(SparkEngine& engine, DataFrame rows, SparkHost::Lineage lineage, Field schema,
            std::vector<FramePtr> inputs);

  BatchStream Open(LeafScans& leaves) override;

  const DataFrame& rows() const { return rows_; }
  const SparkHost::Lineage& lineage() const { return lineage_; }

 private:
  SparkEngine& engine_;
  DataFrame rows_;
  SparkHost::Lineage lineage_;
};

/// Columns from Spark, under the names and with the choices that `schema` has.
BatchStream BatchesOf(ColumnStream columns, Field schema);

}  // namespace mastic
