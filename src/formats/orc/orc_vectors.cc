#include "formats/orc/orc_vectors.h"

#include <algorithm>
#include <array>
#include <orc/Int128.hh>

#include "base/clock.h"
#include "formats/row_file.h"
#include "frame/decoding.h"
#include "frame/merge.h"
#include "frame/time/calendar.h"

namespace mastic {
namespace {

/// Where two rows have one ORC kind or one of ours, the first counts.
constexpr std::array<std::pair<orc::TypeKind, Kind>, 21> kKinds = {{
    {orc::BOOLEAN, Kind::kBoolean},
    {orc::BYTE, Kind::kByte},
    {orc::SHORT, Kind::kShort},
    {orc::INT, Kind::kInt},
    {orc::LONG, Kind::kLong},
    {orc::FLOAT, Kind::kFloat},
    {orc::DOUBLE, Kind::kDouble},
    {orc::STRING, Kind::kString},
    {orc::VARCHAR, Kind::kString},
    {orc::CHAR, Kind::kString},
    {orc::STRING, Kind::kNull},
    {orc::BINARY, Kind::kBinary},
    {orc::DECIMAL, Kind::kDecimal},
    {orc::DATE, Kind::kDate},
    {orc::TIMESTAMP, Kind::kTimestamp},
    {orc::TIMESTAMP_INSTANT, Kind::kTimestamp},
    {orc::TIMESTAMP, Kind::kTimestampNtz},
    {orc::LIST, Kind::kArray},
    {orc::MAP, Kind::kMap},
    {orc::STRUCT, Kind::kStruct},
    {orc::STRUCT, Kind::kChoice},
}};

constexpr int kMostSmallDigits = 18;

/// Calls `use` with the vector of a number or boolean. `Base` may be const.
template <typename Base, typename Use>
void VisitNumbers(Kind kind, Base& vector, Use use) {
  const auto as = [&]<typename Vector>(Vector* /*tag*/) {
    use(dynamic_cast<std::conditional_t<std::is_const_v<Base>, const Vector, Vector>&>(vector)
            .data.data());
  };
  switch (kind) {
    case Kind::kBoolean:
    case Kind::kByte: return as(static_cast<orc::ByteVectorBatch*>(nullptr));
    case Kind::kShort: return as(static_cast<orc::ShortVectorBatch*>(nullptr));
    case Kind::kInt: return as(static_cast<orc::IntVectorBatch*>(nullptr));
    case Kind::kFloat: return as(static_cast<orc::FloatVectorBatch*>(nullptr));
    case Kind::kDouble: return as(static_cast<orc::DoubleVectorBatch*>(nullptr));
    default: return as(static_cast<orc::LongVectorBatch*>(nullptr));
  }
}

/// The day that has, in today's calendar, the date that `days` has in Caesar's.
int64_t FromJulian(int64_t days) {
  constexpr int64_t kFirstGregorianDay = -141'427;
  if (days >= kFirstGregorianDay) return days;
  constexpr int64_t kDaysInFourYears = 1461;
  const int64_t since_march = days + kDaysFromMarchOfYearZero + 2;
  const int64_t year = FloorDivide(4 * since_march + 3, kDaysInFourYears);
  return DaysOf({year, 3, 1}) + since_march - FloorDivide(year * kDaysInFourYears, 4);
}

class VectorReader {
 public:
  VectorReader(bool is_julian, Tally& tally) : is_julian_(is_julian), tally_(tally) {}

  Column Read(const std::string& name, const orc::Type& type, const orc::ColumnVectorBatch& vector,
              int64_t rows, int depth) {
    if (depth > kMaxNesting)
      throw BadInput("The schema nests deeper than the limit of {} levels", kMaxNesting);
    if (rows < 0 || std::cmp_greater(rows, vector.capacity))
      throw DamagedFile("ORC", "a list has an impossible length");
    Column column = MakeColumn(MakeField(name, Kind::kStruct));
    column.length = rows;
    for (int64_t row = 0; vector.hasNulls && row < rows; ++row) {
      if (vector.notNull[row] == 0) column.valid.Clear(row);
    }
    if (type.getKind() == orc::UNION) return ReadUnion(column, type, vector, depth);
    column.kind = KindOf(name, type);
    if (IsNested(column.kind)) {
      ReadChildren(type, vector, depth, column);
    } else if (IsBytes(column.kind)) {
      ReadStrings(dynamic_cast<const orc::StringVectorBatch&>(vector), column);
    } else {
      column.values.Resize(rows * ValueWidth(column.kind));
      ReadFixed(type, vector, column);
    }
    return column;
  }

 private:
  static Kind KindOf(const std::string& name, const orc::Type& type) {
    constexpr const char* kSparkType = "spark.sql.catalyst.type";
    if (type.getKind() == orc::LONG && type.hasAttributeKey(kSparkType) &&
        type.getAttributeValue(kSparkType) == "timestamp_ntz")
      return Kind::kTimestampNtz;
    for (const auto& [theirs, ours] : kKinds) {
      if (theirs == type.getKind()) return ours;
    }
    throw Unsupported("The type {} of the column {} is not supported", type.toString(), name);
  }

  static void ReadStrings(const orc::StringVectorBatch& strings, Column& column) {
    column.offsets.Push(int32_t{0});
    for (int64_t row = 0; row < column.length; ++row) {
      if (!column.IsNull(row))
        column.values.Append({strings.data[row], static_cast<size_t>(strings.length[row])});
      column.offsets.Push(static_cast<int32_t>(column.values.size()));
    }
  }

  void ReadFixed(const orc::Type& type, const orc::ColumnVectorBatch& vector, Column& column) {
    const auto fill = [&](auto value_of) {
      auto* values = column.values.As<decltype(value_of(0))>();
      column.valid.ForEachSet(column.length, [&](int64_t row) { values[row] = value_of(row); });
    };
    if (column.kind == Kind::kDecimal) {
      if (type.getPrecision() == 0 || type.getPrecision() > kMaxDecimalDigits ||
          type.getScale() > type.getPrecision())
        throw Unsupported("The type {} is not supported", type.toString());
      column.precision = static_cast<int>(type.getPrecision());
      column.scale = static_cast<int>(type.getScale());
      if (const auto* small = dynamic_cast<const orc::Decimal64VectorBatch*>(&vector))
        return fill([&](int64_t row) { return Int128{small->values[row]}; });
      const auto& large = dynamic_cast<const orc::Decimal128VectorBatch&>(vector);
      fill([&](int64_t row) {
        return Int128{large.values[row].getHighBits()} << 64 | large.values[row].getLowBits();
      });
    } else if (column.kind == Kind::kDate) {
      const auto& days = dynamic_cast<const orc::LongVectorBatch&>(vector);
      fill([&](int64_t row) { return static_cast<int32_t>(Day(days.data[row])); });
    } else if (column.kind == Kind::kTimestamp) {
      const auto& times = dynamic_cast<const orc::TimestampVectorBatch&>(vector);
      constexpr int64_t kSecondsPerDay = 86'400;
      fill([&](int64_t row) {
        const auto micros =
            MicrosOf(Day(FloorDivide(times.data[row], kSecondsPerDay)),
                     FloorModulo(times.data[row], kSecondsPerDay) * kMicrosPerSecond +
                         CutNanoseconds(times.nanoseconds[row], column.name, tally_));
        if (!micros) throw BadInput("A time in the column {} is out of range", column.name);
        return *micros;
      });
    } else {
      VisitNumbers(column.kind, vector,
                   [&](const auto* values) { fill([&](int64_t row) { return values[row]; }); });
    }
  }

  int64_t Day(int64_t days) const { return is_julian_ ? FromJulian(days) : days; }

  void ReadChildren(const orc::Type& type, const orc::ColumnVectorBatch& vector, int depth,
                    Column& column) {
    const auto add = [&](const std::string& name, const orc::ColumnVectorBatch& child,
                         int64_t rows) {
      column.children.push_back(
          Read(name, *type.getSubtype(column.children.size()), child, rows, depth + 1));
    };
    const auto take_offsets = [&](const auto& list) {
      for (int64_t row = 0; row <= column.length; ++row) {
        const int64_t offset = column.length == 0 ? 0 : list.offsets[row];
        if (offset != static_cast<int32_t>(offset) ||
            offset < (row > 0 ? column.Offset(row - 1) : 0))
          throw DamagedFile("ORC", "a list has an impossible length");
        column.offsets.Push(static_cast<int32_t>(offset));
      }
      return column.Offset(column.length);
    };
    if (column.kind == Kind::kArray) {
      const auto& list = dynamic_cast<const orc::ListVectorBatch&>(vector);
      add("element", *list.elements, take_offsets(list));
    } else if (column.kind == Kind::kMap) {
      const auto& map = dynamic_cast<const orc::MapVectorBatch&>(vector);
      const int64_t count = take_offsets(map);
      add("key", *map.keys, count);
      add("value", *map.elements, count);
    } else {
      const auto& fields = dynamic_cast<const orc::StructVectorBatch&>(vector).fields;
      for (size_t i = 0; i < fields.size(); ++i)
        add(type.getFieldName(i), *fields[i], column.length);
    }
  }

  Column ReadUnion(const Column& head, const orc::Type& type, const orc::ColumnVectorBatch& vector,
                   int depth) {
    const auto& variants = dynamic_cast<const orc::UnionVectorBatch&>(vector);
    std::vector<Column> branches = {MakeColumn(MakeField(head.name, Kind::kNull), head.length)};
    for (size_t tag = 0; tag < variants.children.size(); ++tag) {
      std::vector<int32_t> rows(head.length, -1);
      int32_t count = 0;
      head.valid.ForEachSet(head.length, [&](int64_t row) {
        if (variants.tags[row] == tag) rows[row] = count++;
      });
      branches.push_back(TakeOrNull(
          Read("", *type.getSubtype(tag), *variants.children[tag], count, depth + 1), rows));
    }
    return Overlay(std::move(branches));
  }

  bool is_julian_;
  Tally& tally_;
};

void WriteTimes(const Column& column, orc::TimestampVectorBatch& times) {
  for (int64_t row = 0; row < column.length; ++row) {
    const auto micros = column.Value<int64_t>(row);
    times.data[row] = FloorDivide(micros, kMicrosPerSecond);
    times.nanoseconds[row] = FloorModulo(micros, kMicrosPerSecond) * 1000;
    // The format would give these back a second later.
    if (times.data[row] == -1 && times.nanoseconds[row] >= 1'000'000 && !column.IsNull(row))
      throw BadInput("ORC cannot hold a fraction of the last second of 1969, as {} has",
                     column.name)
          .Hint("Write Parquet, or cast the column to string.");
  }
}

void WriteDecimals(const Column& column, orc::ColumnVectorBatch& vector) {
  if (column.precision <= kMostSmallDigits) {
    auto& small = dynamic_cast<orc::Decimal64VectorBatch&>(vector);
    for (int64_t row = 0; row < column.length; ++row)
      small.values[row] = static_cast<int64_t>(column.Value<Int128>(row));
    return;
  }
  auto& large = dynamic_cast<orc::Decimal128VectorBatch&>(vector);
  for (int64_t row = 0; row < column.length; ++row) {
    const auto value = column.Value<Int128>(row);
    large.values[row] = {static_cast<int64_t>(value >> 64), static_cast<uint64_t>(value)};
  }
}

}  // namespace

Column FromOrc(const std::string& name, const orc::Type& type, const orc::ColumnVectorBatch& vector,
               int64_t rows, bool is_julian, Tally& tally) {
  Column column = VectorReader(is_julian, tally).Read(name, type, vector, rows, 0);
  RequireUtf8(column);
  return column;
}

std::unique_ptr<orc::Type> OrcType(const Field& type) {
  if (type.kind == Kind::kDecimal) return orc::createDecimalType(type.precision, type.scale);
  if (type.kind == Kind::kArray) return orc::createListType(OrcType(type.children[0]));
  if (type.kind == Kind::kMap)
    return orc::createMapType(OrcType(type.children[0]), OrcType(type.children[1]));
  if (IsNested(type.kind)) {
    auto record = orc::createStructType();
    for (const Field& field : type.children) record->addStructField(field.name, OrcType(field));
    return record;
  }
  for (const auto& [theirs, ours] : kKinds) {
    if (ours == type.kind) return orc::createPrimitiveType(theirs);
  }
  throw BadInput("ORC cannot hold the column {}, which is {}", type.name, KindName(type.kind));
}

void ToOrc(const Column& column, orc::ColumnVectorBatch& vector) {
  const int64_t rows = column.length;
  vector.resize(rows);
  vector.numElements = rows;
  vector.hasNulls = !column.valid.all_set();
  char* not_null = vector.notNull.data();
  for (int64_t row = 0; row < rows; ++row) not_null[row] = static_cast<char>(!column.IsNull(row));
  if (column.kind == Kind::kNull) return;
  if (IsBytes(column.kind)) {
    auto& strings = dynamic_cast<orc::StringVectorBatch&>(vector);
    char** starts = strings.data.data();
    int64_t* lengths = strings.length.data();
    for (int64_t row = 0; row < rows; ++row) {
      starts[row] = const_cast<char*>(column.values.padded_data()) + column.Offset(row);
      lengths[row] = column.Offset(row + 1) - column.Offset(row);
    }
  } else if (column.kind == Kind::kArray) {
    auto& list = dynamic_cast<orc::ListVectorBatch&>(vector);
    std::copy_n(column.offsets.As<int32_t>(), rows + 1, list.offsets.data());
    ToOrc(column.children[0], *list.elements);
  } else if (column.kind == Kind::kMap) {
    auto& map = dynamic_cast<orc::MapVectorBatch&>(vector);
    std::copy_n(column.offsets.As<int32_t>(), rows + 1, map.offsets.data());
    ToOrc(column.children[0], *map.keys);
    ToOrc(column.children[1], *map.elements);
  } else if (IsNested(column.kind)) {
    const auto& fields = dynamic_cast<orc::StructVectorBatch&>(vector).fields;
    for (size_t i = 0; i < fields.size(); ++i) ToOrc(column.children[i], *fields[i]);
  } else if (IsTimestamp(column.kind)) {
    WriteTimes(column, dynamic_cast<orc::TimestampVectorBatch&>(vector));
  } else if (column.kind == Kind::kDecimal) {
    WriteDecimals(column, vector);
  } else if (column.kind == Kind::kDate) {
    std::copy_n(column.values.As<int32_t>(), rows,
                dynamic_cast<orc::LongVectorBatch&>(vector).data.data());
  } else {
    VisitNumbers(column.kind, vector, [&]<typename Number>(Number* values) {
      std::copy_n(column.values.As<Number>(), rows, values);
    });
  }
}

}  // namespace mastic
