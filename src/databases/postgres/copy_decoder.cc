#include "databases/postgres/copy_decoder.h"

#include <limits>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "databases/postgres/wire.h"
#include "databases/row_batches.h"
#include "frame/scalar_cast.h"

namespace mastic {
namespace {

using Wire = PgType::Wire;

Field FrameType(const std::string& name, const PgType& type, int modifier) {
  static const std::map<Wire, Kind> kKinds = {
      {Wire::kBool, Kind::kBoolean},    {Wire::kInt2, Kind::kShort},
      {Wire::kInt4, Kind::kInt},        {Wire::kInt8, Kind::kLong},
      {Wire::kFloat4, Kind::kFloat},    {Wire::kFloat8, Kind::kDouble},
      {Wire::kNumeric, Kind::kDecimal}, {Wire::kBytea, Kind::kBinary},
      {Wire::kDate, Kind::kDate},       {Wire::kTimestamp, Kind::kTimestamp},
      {Wire::kArray, Kind::kArray}};
  Field field = MakeField(name, kKinds.contains(type.wire) ? kKinds.at(type.wire) : Kind::kString);
  if (field.kind == Kind::kArray)
    field.children.push_back(FrameType("element", *type.element, modifier));
  if (field.kind == Kind::kDecimal) {
    field.precision = (modifier - 4) >> 16;
    field.scale = (modifier - 4) & 0xFFFF;
    // As in Spark, a numeric of unlimited or greater size reads as decimal(38,18).
    if (modifier < 4 || field.precision > kMaxDecimalDigits || field.scale > field.precision) {
      field.scale = modifier < 4 ? 18 : std::min(field.scale, 18);
      field.precision = kMaxDecimalDigits;
    }
  }
  return field;
}

/// Reads big-endian values from a message.
class WireCursor {
 public:
  explicit WireCursor(std::string_view bytes) : rest_(bytes) {}

  std::string_view Take(size_t size) {
    if (size > rest_.size()) throw IoError("PostgreSQL sent a row that is cut short");
    const std::string_view bytes = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return bytes;
  }
  template <typename T>
  T Take() {
    return SwapBytes(Load<T>(Take(sizeof(T)).data()));
  }
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

class RowDecoder {
 public:
  explicit RowDecoder(RowBatches& rows) : rows_(rows) {}

  void AddRow(WireCursor row) {
    const size_t bytes = row.rest().size();
    if (row.Take<int16_t>() < 0) return;
    for (Column& column : rows_.columns()) {
      current_name_ = column.name;
      AddValue(row, column);
    }
    rows_.EndRow(bytes);
  }

 private:
  void AddValue(WireCursor& row, Column& column) {
    const auto size = row.Take<int32_t>();
    if (size < 0) return column.PushNulls(1);
    WireCursor value(row.Take(size));
    switch (column.kind) {
      case Kind::kBoolean: return column.Push(value.Take<uint8_t>());
      case Kind::kShort: return column.Push(value.Take<uint16_t>());
      case Kind::kInt:
      case Kind::kFloat: return column.Push(value.Take<uint32_t>());
      case Kind::kLong:
      case Kind::kDouble: return column.Push(value.Take<uint64_t>());
      case Kind::kDate: return AddTime<int32_t>(value, kPgEpochDays, column);
      case Kind::kTimestamp: return AddTime<int64_t>(value, kPgEpochMicros, column);
      case Kind::kDecimal: return AddDecimal(value.rest(), column);
      case Kind::kArray: return AddArray(value, column);
      default: return column.PushBytes(value.rest());
    }
  }

  template <typename T>
  void AddTime(WireCursor value, T epoch, Column& column) {
    T time = value.Take<T>();
    if (time == std::numeric_limits<T>::min() || __builtin_add_overflow(time, epoch, &time))
      return Refuse("infinity", column);
    column.Push(time);
  }

  void AddDecimal(std::string_view text, Column& column) {
    if (PushFromText(text, column) != CastOutcome::kConverted) return Refuse(text, column);
    const size_t point = text.find('.');
    if (point != std::string_view::npos &&
        text.find_first_not_of('0', point + 1 + column.scale) != std::string_view::npos) {
      rows_.tally().Add(
          fmt::format("{}: values rounded to {} decimal places", current_name_, column.scale), 1,
          std::string(text));
    }
  }

  void AddArray(WireCursor value, Column& column) {
    const auto dimensions = value.Take<int32_t>();
    if (dimensions > 1) return Refuse("an array of several dimensions", column);
    value.Take(2 * sizeof(int32_t));
    const int32_t count = dimensions == 0 ? 0 : value.Take<int32_t>();
    if (dimensions > 0) value.Take<int32_t>();
    for (int32_t i = 0; i < count; ++i) AddValue(value, column.children[0]);
    column.offsets.Push(static_cast<int32_t>(column.children[0].length));
    ++column.length;
  }

  void Refuse(std::string_view value, Column& column) {
    rows_.Refuse(current_name_, value, column);
  }

  RowBatches& rows_;
  std::string_view current_name_;
};

}  // namespace

std::vector<ReadColumn> DescribeColumns(PgConnection& connection, const std::string& relation) {
  std::vector<ReadColumn> columns;
  for (const auto& result : connection.DescribeQuery("SELECT * FROM " + relation)) {
    const PgType type = LoadType(connection, result.type_id);
    ReadColumn column{FrameType(result.name, type, result.modifier), QuoteName(result.name)};
    const bool array = column.field.kind == Kind::kArray;
    const Kind kind = (array ? column.field.children[0] : column.field).kind;
    const Wire wire = (array ? *type.element : type).wire;
    if (wire == Wire::kInet && !array) {
      // A cast would add a netmask that the value does not show.
      column.expression = "abbrev(" + column.expression + ")";
    } else if (kind == Kind::kDecimal || (kind == Kind::kString && wire != Wire::kText)) {
      column.expression += array ? "::text[]" : "::text";
    }
    columns.push_back(std::move(column));
  }
  return columns;
}

void CopyRowsOut(PgConnection& connection, const std::vector<ReadColumn>& columns,
                 const RowQuery& query, TaskLog& log, const std::function<void(Batch)>& emit) {
  Field schema = MakeSchema();
  std::vector<std::string> expressions;
  for (const ReadColumn& column : columns) {
    schema.children.push_back(column.field);
    expressions.push_back(column.expression);
  }
  RowBatches rows(std::move(schema), query, log, emit);
  RowDecoder decoder(rows);
  bool first = true;
  connection.CopyOut(fmt::format("COPY (SELECT {} {}) TO STDOUT (FORMAT binary)", Join(expressions),
                                 query.from_where),
                     [&](std::string_view message) {
                       WireCursor row(message);
                       if (std::exchange(first, false)) row.Take(kCopyHeader.size());
                       decoder.AddRow(row);
                     });
  rows.Flush();
}

}  // namespace mastic
