#pragma once

#include <functional>
#include <string_view>

#include "sql/context.h"

namespace mastic {

// Results as Athena shows them.

enum class ResultStyle {
  /// As in its result files: a header, every value in quotes, and nothing for a null.
  kCsv,
  kJsonLines,
};

/// Passes on the text in order, as it comes, and returns the number of rows. A query that fails at
/// once gives no text.
int64_t WriteResult(SqlContext& context, const Relation& relation, ResultStyle style,
                    const std::function<void(std::string_view)>& write);

/// All the values as text.
std::vector<Names> ResultCells(SqlContext& context, const Relation& relation,
                               const std::string& null_text);

}  // namespace mastic
