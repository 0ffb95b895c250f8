#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "frame/column.h"

namespace mastic {

/// Where Spark's JSON differs from Glue's.
struct JsonRules {
  bool omit_nulls = false;
  /// Gives the text of a date, timestamp or interval.
  std::function<std::string(const Column& column, int64_t row)> time_text;
};

/// Prints the values of one column, which must outlive it. Whatever can be settled for the whole
/// column, such as its keys and whether any string needs escaping, is settled once.
class JsonPrinter {
 public:
  enum class Style { kCompact, kSpaced };

  explicit JsonPrinter(const Column& column, Style style = Style::kCompact,
                       const JsonRules* rules = nullptr);

  /// Appends the value as JSON. Absent fields are left out; a choice prints as what it holds.
  void AppendJson(int64_t row, Buffer& out) const;
  /// Appends the value as plain text: a string or date without quotes, a nested value as JSON.
  /// The value must not be null.
  void AppendText(int64_t row, Buffer& out) const;
  std::string Text(int64_t row) const;

 private:
  /// Where printing stands in a buffer, kept apart so that it can live in registers.
  struct Output;

  char* Print(int64_t row, char* at, Output& out) const;
  char* PrintRare(int64_t row, char* at, Output& out) const;
  char* PrintStruct(int64_t row, char* at, Output& out) const;
  char* PrintList(int64_t row, char* at, Output& out) const;
  bool HasTimeRule() const {
    return rules_ != nullptr && (kind_ == Kind::kDate || IsTimestamp(kind_) || IsInterval(kind_));
  }
  const JsonPrinter& Chosen(int64_t row) const;

  const Column* column_;
  const JsonRules* rules_;
  /// The rows in which this field of a struct is printed.
  const Bitmap* shown_;
  Kind kind_;
  bool spaced_;
  bool needs_escaping_ = false;
  /// A comma, then this column's quoted name and a colon.
  Buffer key_;
  std::vector<JsonPrinter> children_;
};

}  // namespace mastic
