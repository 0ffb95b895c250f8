#include "databases/row_batches.h"

#include <numeric>

#include "base/stop.h"
#include "frame/json_printer.h"
#include "frame/type_names.h"

namespace mastic {

void RowBatches::Refuse(std::string_view name, std::string_view value, Column& column) {
  bad_rows_.try_emplace(records_.length,
                        fmt::format("The column {} holds {}, which a frame's {} cannot. Cast it to "
                                    "text with the option query",
                                    name, value, HiveTypeName(TypeOf(column))));
  column.PushNulls(1);
}

void RowBatches::EndRow(size_t bytes) {
  constexpr size_t kBatchBytes = size_t{256} << 10;
  ++records_.length;
  if ((bytes_ += bytes + sizeof(int64_t)) >= kBatchBytes) Flush();
}

void RowBatches::Flush() {
  CheckStop();
  bytes_ = 0;
  Batch batch{std::exchange(records_, MakeColumn(schema_)), &origin_, {}};
  batch.positions.resize(batch.rows());
  std::iota(batch.positions.begin(), batch.positions.end(), next_position_);
  next_position_ += batch.rows();
  if (!bad_rows_.empty()) {
    const JsonPrinter printer(batch.records);
    for (const auto& [row, cause] : bad_rows_)
      log_.Reject({&origin_, batch.positions[row], cause, printer.Text(row)});
    batch.Filter([&](int32_t row) { return !bad_rows_.contains(row); });
    bad_rows_.clear();
  }
  if (batch.rows() > 0) emit_(std::move(batch));
}

}  // namespace mastic
