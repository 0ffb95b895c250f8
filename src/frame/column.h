#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "frame/bitmap.h"
#include "frame/field.h"

namespace mastic {

using RowList = std::span<const int32_t>;

/// Values of one type in Arrow's memory layout, in buffers that can grow. The type travels with
/// the values. One thing differs from Arrow: a boolean takes a byte.
///
/// Dates are days and timestamps microseconds since 1970. The children of a struct or choice are
/// as long as it is, and null wherever it is; in a choice at most one is not null in each row.
/// A null string or list is empty.
struct Column : TypeHead {
  int64_t length = 0;
  Bitmap valid;
  /// Clear where the record lacks the field altogether, which makes the value null too.
  Bitmap present;
  /// Fixed-width values, or the bytes of strings.
  Buffer values;
  /// For strings and lists: length + 1 offsets of 32 bits.
  Buffer offsets;
  std::vector<Column> children;

  bool IsNull(int64_t row) const { return !valid.Get(row); }
  template <typename T>
  T Value(int64_t row) const {
    return Load<T>(values.data() + row * sizeof(T));
  }
  int32_t Offset(int64_t row) const { return offsets.As<int32_t>()[row]; }
  std::string_view Bytes(int64_t row) const {
    return {values.data() + Offset(row), static_cast<size_t>(Offset(row + 1) - Offset(row))};
  }
  /// The row of a list column that holds the given element.
  int64_t RowOfElement(int64_t element) const;
  /// The value of any kind that is stored as an integer of up to 64 bits.
  int64_t Integer(int64_t row) const {
    switch (ValueWidth(kind)) {
      case 1: return Value<int8_t>(row);
      case 2: return Value<int16_t>(row);
      case 4: return Value<int32_t>(row);
      default: return Value<int64_t>(row);
    }
  }
  double Floating(int64_t row) const {
    return kind == Kind::kFloat ? Value<float>(row) : Value<double>(row);
  }
  /// The alternative that holds a choice's value in `row`, which must not be null.
  const Column& Chosen(int64_t row) const {
    const Column* alternative = children.data();
    while (alternative->IsNull(row)) ++alternative;
    return *alternative;
  }

  template <typename T>
  void Push(T value) {
    values.Push(value);
    ++length;
  }
  /// Ends the string whose bytes were just appended to `values`.
  void EndBytes() {
    offsets.Push(static_cast<int32_t>(values.size()));
    ++length;
  }
  void PushBytes(std::string_view bytes) {
    values.Append(bytes);
    EndBytes();
  }
  void PushNulls(int64_t count);
  /// Ends the list whose elements were just appended to the children.
  void EndList() {
    offsets.Push(static_cast<int32_t>(children.front().length));
    ++length;
  }
  /// Keeps the first `rows` rows, and drops any part of a later one.
  void Truncate(int64_t rows);
  /// Drops the rows, and keeps the type and the memory.
  void Clear();

  void serialize(auto& archive) {
    archive(name, kind, precision, scale, nullable, length, valid, present, values, offsets,
            children);
  }
};

inline bool HasOffsets(Kind kind) { return IsBytes(kind) || IsList(kind); }

/// A column of `length` nulls.
Column MakeColumn(const Field& type, int64_t length = 0);
Field TypeOf(const Column& column);
bool HasType(const Column& column, const Field& type);
/// Roughly the memory that the column takes.
size_t ByteSize(const Column& column);

/// Appends all of `from`, or the given rows of it, to a column of the same type.
void AppendAll(const Column& from, Column& to);
void AppendRows(const Column& from, RowList rows, Column& to);
Column TakeRows(const Column& from, RowList rows);
/// As TakeRows, where a row of -1 gives null.
Column TakeOrNull(const Column& from, std::vector<int32_t> rows);

/// All rows of `parts`, which have one type.
Column Concatenate(std::vector<Column> parts);
/// For each row, the value of the first of `columns` that is not null there. All have one type.
Column FirstValid(std::vector<Column> columns);

}  // namespace mastic
