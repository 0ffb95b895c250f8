#include "transforms/conversion.h"

#include <fmt/format.h>

#include "base/text.h"
#include "frame/json_printer.h"
#include "frame/type_names.h"
#include "transforms/fields.h"

namespace mastic {

void ReportLosses(const CastLosses& losses, std::string_view transform, const std::string& label,
                  const Field& type, Tally& tally, BadRows& bad_rows) {
  if (losses.unconvertible > 0) {
    tally.Add(fmt::format("{}: values of {} that do not convert to {} became null", transform,
                          label, KindName(type.kind)),
              losses.unconvertible, Excerpt(losses.sample));
  }
  for (const auto& [row, text] : losses.overflows) {
    bad_rows.try_emplace(
        row, fmt::format("The value {} of {} is too large for {}. Map it to a wider type", text,
                         label, HiveTypeName(type)));
  }
}

void RejectRows(const BadRows& bad_rows, const Column& input, Batch& batch, TaskLog& log,
                std::vector<char> kept) {
  if (bad_rows.empty() && kept.empty()) return;
  kept.resize(batch.rows(), 1);
  std::optional<JsonPrinter> printer;
  if (log.keep_bad_record && !bad_rows.empty()) printer.emplace(input);
  for (const auto& [row, cause] : bad_rows) {
    log.Reject({batch.origin, batch.positions[row], cause, printer ? printer->Text(row) : ""});
    kept[row] = 0;
  }
  KeepRows(batch, kept);
}

}  // namespace mastic
