#include "cluster/spark_rows.h"

#include "cluster/spark_engine.h"
#include "eval/evaluator.h"

namespace mastic {

SparkRows::SparkRows(SparkEngine& engine, DataFrame rows, SparkHost::Lineage lineage, Field schema,
                     std::vector<FramePtr> inputs)
    : DerivedSource(engine.session(), std::move(schema), std::move(inputs)),
      engine_(engine),
      rows_(std::move(rows)),
      lineage_(std::move(lineage)) {}

BatchStream SparkRows::Open(LeafScans& leaves) {
  const auto action = std::make_shared<SparkEngine::Action>(engine_, leaves.shared_from_this());
  action->Include(*this);
  return BatchesOf(
      [action, next = engine_.host().Stream(rows_, action->overrides())] {
        std::optional<Column> column = next();
        if (!column) action->Finish();
        return column;
      },
      schema());
}

BatchStream BatchesOf(ColumnStream columns, Field schema) {
  return [columns = std::move(columns), schema = std::move(schema)]() -> PendingBatch {
    std::optional<Column> records = columns();
    while (records && records->length == 0) records = columns();
    if (!records) return nullptr;
    // Rows without columns travel with one.
    records->children.resize(schema.children.size());
    Relabel(*records, schema);
    return Ready(ComputedBatch(std::move(*records)));
  };
}

}  // namespace mastic
