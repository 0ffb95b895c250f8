#pragma once

#include <map>
#include <string>

#include "frame/batch.h"
#include "frame/cast.h"

namespace mastic {

/// By row, why it is a bad record.
using BadRows = std::map<int64_t, std::string>;

/// Counts the values of the field `label` that became null in a cast to `type`, and adds the rows
/// whose numbers are too large for it to `bad_rows`.
void ReportLosses(const CastLosses& losses, std::string_view transform, const std::string& label,
                  const Field& type, Tally& tally, BadRows& bad_rows);

/// Sets bad rows aside or throws, and drops them from the batch. `input` is the batch's records as
/// they were; it is needed only if the log keeps bad records. If `kept` is given, the rows whose
/// flag is clear are dropped too.
void RejectRows(const BadRows& bad_rows, const Column& input, Batch& batch, TaskLog& log,
                std::vector<char> kept = {});

}  // namespace mastic
