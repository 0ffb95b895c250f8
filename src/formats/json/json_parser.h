#pragma once

#include <memory>

#include "formats/text/text_format.h"

namespace mastic {

struct JsonShape {
  /// The records stand in brackets.
  bool in_array = false;
  /// Inside a record, a line may start with a brace. Otherwise such a line starts the next record.
  bool multi_line = false;
};

/// Parses straight into columns in one pass, guessing each key from the record before. Values that
/// `projection` leaves out are still checked, so it does not decide whether a record is bad.
std::unique_ptr<RecordParser> MakeJsonParser(JsonShape shape, const Projection& projection);

/// Checks the value at `at` in a TextWindow, and returns its end. Faults throw Malformed.
const char* SkipJsonValue(const char* at);

}  // namespace mastic
