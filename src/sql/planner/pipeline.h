#pragma once

#include "engine/derived/derived_source.h"
#include "sql/plan.h"

namespace mastic {

/// Streamed steps of a plan on the batches of a frame, which become one step of that frame.
struct Pipeline {
  struct Input {
    /// What the batch's field of this name is cast to.
    Field stored;
    /// The column as queries see it, which has the same shape.
    TermPtr column;
  };

  struct Step {
    PlanPtr plan;
    /// The columns that are needed afterwards, sorted.
    std::vector<ColumnId> needed;
  };

  FramePtr frame;
  std::vector<Input> inputs;
  /// The column for the name of each row's file, or 0.
  ColumnId file_name = 0;
  Projection projection = Projection::Nothing();
  std::vector<Step> steps;
};

/// The frame of `columns`, as the fields of `schema`.
FramePtr Finish(Pipeline pipeline, const Terms& columns, const Field& schema);
/// Just its last step.
std::shared_ptr<Transform> MakeQueryStep(Pipeline pipeline, Terms columns, Field schema);

/// What the tests say about the values that a column must have.
std::vector<ValueRange> RangesOf(const Terms& tests, const Term& column);

}  // namespace mastic
