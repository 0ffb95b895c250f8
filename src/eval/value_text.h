#pragma once

#include <string>

#include "eval/settings.h"

namespace mastic {

enum class TextStyle {
  kSparkCast,
  /// DataFrame.show().
  kSparkShow,
  kAthenaCast,
  /// What Athena gives as a query's result.
  kAthenaResult,
};

/// Appends the text of any value, null included.
void AppendValueText(const Column& column, int64_t row, TextStyle style,
                     const SqlSettings& settings, std::string& out);

std::string ValueText(const Column& column, int64_t row, TextStyle style,
                      const SqlSettings& settings);

}  // namespace mastic
