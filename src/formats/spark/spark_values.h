#pragma once

#include <optional>
#include <string>

#include "base/options.h"
#include "frame/column.h"
#include "frame/json_printer.h"
#include "frame/time/date_pattern.h"

namespace mastic {

// Numbers as Java reads them.

/// Digits with an optional sign, and nothing else.
std::optional<int64_t> ParseJavaInteger(std::string_view text);
/// Allows blanks around it, a closing d or f, NaN and Infinity.
template <typename T>
std::optional<T> ParseJavaFloating(std::string_view text);

/// Appends to a column of an integer kind, unless the value does not fit.
bool PushIfInRange(int64_t value, Column& to);

/// Spark's options for dates and times in CSV and JSON.
class TimeFormats {
 public:
  explicit TimeFormats(const Options& options);

  /// Appends to a column of dates or timestamps, unless the text does not parse.
  bool Push(std::string_view text, Column& to) const;
  /// Whether inference takes the text for a value of this kind.
  bool Resembles(std::string_view text, Kind kind) const;
  std::string Text(const Column& column, int64_t row) const;
  /// They must not outlive this.
  JsonRules Rules(bool omit_nulls) const;

 private:
  const TimeZone* zone_;
  std::optional<DatePattern> date_;
  std::optional<DatePattern> timestamp_;
  std::optional<DatePattern> timestamp_ntz_;
};

/// What a reader does with a malformed record.
struct MalformedRule {
  enum Mode { kPermissive, kDrop, kFail };

  explicit MalformedRule(const Options& options);

  Mode mode = kPermissive;
  /// The column that gets the record's text, if the schema has it.
  std::string column;
};

/// The narrowest type for a number that is whole but not a long: a decimal, or else a double.
Field TypeOfHugeInteger(std::string_view text);

/// The type that holds inferred values of both types; string if there is no better one.
Field WiderInferredType(Field left, const Field& right);

}  // namespace mastic
