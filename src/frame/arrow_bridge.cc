#include "frame/arrow_bridge.h"

#include <arrow/array.h>
#include <arrow/buffer.h>
#include <arrow/extension_type.h>
#include <arrow/type.h>
#include <arrow/util/bitmap_ops.h>
#include <arrow/util/decimal.h>
#include <arrow/util/float16.h>
#include <arrow/util/key_value_metadata.h>

#include <algorithm>

#include "base/clock.h"
#include "base/error.h"
#include "frame/decoding.h"

namespace mastic {
namespace {

using arrow::Type;

template <typename To, typename From = To>
void CopyValues(const arrow::Array& array, Kind kind, Column& column) {
  column.kind = kind;
  std::copy_n(array.data()->GetValues<From>(1), array.length(),
              column.values.Extend<To>(array.length()));
}

template <typename To, typename Get>
void FillValues(Kind kind, Column& column, Get get) {
  column.kind = kind;
  auto* out = column.values.Extend<To>(column.length);
  for (int64_t row = 0; row < column.length; ++row)
    out[row] = column.IsNull(row) ? To{} : static_cast<To>(get(row));
}

template <typename BytesArray>
void CopyBytes(const arrow::Array& array, Kind kind, Column& column) {
  const auto& bytes = static_cast<const BytesArray&>(array);
  column.kind = kind;
  auto* offsets = column.offsets.Extend<int32_t>(column.length + 1);
  offsets[0] = 0;
  if constexpr (std::is_same_v<BytesArray, arrow::BinaryArray>) {
    if (column.length == 0) return;
    const int32_t start = bytes.value_offset(0);
    for (int64_t row = 1; row <= column.length; ++row)
      offsets[row] = bytes.value_offset(row) - start;
    column.values.Append({bytes.GetView(0).data(), static_cast<size_t>(offsets[column.length])});
  } else {
    for (int64_t row = 0; row < column.length; ++row) {
      if (!column.IsNull(row)) column.values.Append(bytes.GetView(row));
      offsets[row + 1] = static_cast<int32_t>(column.values.size());
    }
  }
}

template <typename DecimalArray, typename Get>
void CopyDecimals(const arrow::Array& array, Column& column, Get get) {
  const auto& type = static_cast<const arrow::DecimalType&>(*array.type());
  if (type.precision() > kMaxDecimalDigits || type.scale() < 0) {
    throw Unsupported("The type {} of the column {} is not supported", type.ToString(),
                      column.name);
  }
  column.precision = type.precision();
  column.scale = type.scale();
  FillValues<Int128>(Kind::kDecimal, column, [&](int64_t row) {
    return get(
        reinterpret_cast<const char*>(static_cast<const DecimalArray&>(array).GetValue(row)));
  });
}

void CopyTimestamps(const arrow::Array& array, Column& column, Tally& tally) {
  const auto& type = static_cast<const arrow::TimestampType&>(*array.type());
  const auto* values = array.data()->GetValues<int64_t>(1);
  const arrow::TimeUnit::type unit = type.unit();
  const int64_t factor = unit == arrow::TimeUnit::SECOND ? kMicrosPerSecond : 1000;
  int64_t cut = 0;
  FillValues<int64_t>(
      type.timezone().empty() ? Kind::kTimestampNtz : Kind::kTimestamp, column, [&](int64_t row) {
        int64_t micros = values[row];
        if (unit == arrow::TimeUnit::NANO) {
          cut += micros % 1000 != 0 ? 1 : 0;
          return FloorDivide(micros, 1000);
        }
        if (unit != arrow::TimeUnit::MICRO && __builtin_mul_overflow(micros, factor, &micros)) {
          throw BadInput("The column {} holds a timestamp that is out of range", column.name);
        }
        return micros;
      });
  CountCutTimes(column.name, cut, tally);
}

/// Copies the elements of every list that is not null, in order.
template <typename ListArray>
Column CopyElements(const arrow::Array& array, Column& column, Tally& tally) {
  const auto& lists = static_cast<const ListArray&>(array);
  const int64_t last = column.length - 1;
  const int64_t start = last < 0 ? 0 : lists.value_offset(0);
  const int64_t span = last < 0 ? 0 : lists.value_offset(last) + lists.value_length(last) - start;
  Column elements = FromArrow(column.name, *lists.values()->Slice(start, span), tally);
  elements.name = "element";
  auto* offsets = column.offsets.Extend<int32_t>(column.length + 1);
  offsets[0] = 0;
  for (int64_t row = 0; row <= last; ++row) {
    offsets[row + 1] =
        offsets[row] + (column.IsNull(row) ? 0 : static_cast<int32_t>(lists.value_length(row)));
  }
  if (offsets[column.length] == span) return elements;
  std::vector<int32_t> kept;
  for (int64_t row = 0; row <= last; ++row) {
    for (int32_t i = 0; i < offsets[row + 1] - offsets[row]; ++i) {
      kept.push_back(static_cast<int32_t>(lists.value_offset(row) - start + i));
    }
  }
  return TakeRows(elements, kept);
}

template <typename ListArray>
void CopyLists(const arrow::Array& array, Column& column, Tally& tally) {
  column.kind = Kind::kArray;
  column.children.push_back(CopyElements<ListArray>(array, column, tally));
}

void CopyStructs(const arrow::Array& array, Column& column, Tally& tally) {
  column.kind = Kind::kStruct;
  for (int i = 0; i < array.num_fields(); ++i) {
    const auto field =
        static_cast<const arrow::StructArray&>(array).GetFlattenedField(i).ValueOrDie();
    column.children.push_back(FromArrow(array.type()->field(i)->name(), *field, tally));
  }
}

Column Decode(const std::string& name, const arrow::DictionaryArray& array, Tally& tally) {
  Column values = FromArrow(name, *array.dictionary(), tally);
  const int64_t null_row = values.length;
  values.PushNulls(1);
  std::vector<int32_t> rows(array.length());
  for (int64_t row = 0; row < array.length(); ++row) {
    rows[row] = static_cast<int32_t>(array.IsNull(row) ? null_row : array.GetValueIndex(row));
  }
  return TakeRows(values, rows);
}

void CopyContent(const arrow::Array& array, Column& column, Tally& tally) {
  switch (array.type_id()) {
    case Type::NA: return column.valid.ClearRange(0, column.length);
    case Type::BOOL:
      return FillValues<bool>(Kind::kBoolean, column, [&](int64_t row) {
        return static_cast<const arrow::BooleanArray&>(array).Value(row);
      });
    case Type::INT8: return CopyValues<int8_t>(array, Kind::kByte, column);
    case Type::UINT8: return CopyValues<int16_t, uint8_t>(array, Kind::kShort, column);
    case Type::INT16: return CopyValues<int16_t>(array, Kind::kShort, column);
    case Type::UINT16: return CopyValues<int32_t, uint16_t>(array, Kind::kInt, column);
    case Type::INT32:
    case Type::TIME32: return CopyValues<int32_t>(array, Kind::kInt, column);
    case Type::UINT32: return CopyValues<int64_t, uint32_t>(array, Kind::kLong, column);
    case Type::INT64:
    case Type::TIME64: return CopyValues<int64_t>(array, Kind::kLong, column);
    case Type::UINT64:
      column.precision = 20;
      return CopyValues<Int128, uint64_t>(array, Kind::kDecimal, column);
    case Type::HALF_FLOAT:
      return FillValues<float>(Kind::kFloat, column, [&](int64_t row) {
        return arrow::util::Float16::FromBits(array.data()->GetValues<uint16_t>(1)[row]).ToFloat();
      });
    case Type::FLOAT: return CopyValues<float>(array, Kind::kFloat, column);
    case Type::DOUBLE: return CopyValues<double>(array, Kind::kDouble, column);
    case Type::DECIMAL128:
      return CopyDecimals<arrow::Decimal128Array>(
          array, column, [](const char* bytes) { return Load<Int128>(bytes); });
    case Type::DECIMAL256:
      return CopyDecimals<arrow::Decimal256Array>(
          array, column, [](const char* bytes) { return Load<Int128>(bytes); });
    case Type::DATE32: return CopyValues<int32_t>(array, Kind::kDate, column);
    case Type::TIMESTAMP: return CopyTimestamps(array, column, tally);
    case Type::STRING: return CopyBytes<arrow::BinaryArray>(array, Kind::kString, column);
    case Type::BINARY: return CopyBytes<arrow::BinaryArray>(array, Kind::kBinary, column);
    case Type::LARGE_STRING:
      return CopyBytes<arrow::LargeBinaryArray>(array, Kind::kString, column);
    case Type::LARGE_BINARY:
      return CopyBytes<arrow::LargeBinaryArray>(array, Kind::kBinary, column);
    case Type::FIXED_SIZE_BINARY:
      return CopyBytes<arrow::FixedSizeBinaryArray>(array, Kind::kBinary, column);
    case Type::LIST: return CopyLists<arrow::ListArray>(array, column, tally);
    case Type::LARGE_LIST: return CopyLists<arrow::LargeListArray>(array, column, tally);
    case Type::FIXED_SIZE_LIST: return CopyLists<arrow::FixedSizeListArray>(array, column, tally);
    case Type::MAP:
      column.kind = Kind::kMap;
      column.children = CopyElements<arrow::ListArray>(array, column, tally).children;
      column.children[0].name = "key";
      column.children[1].name = "value";
      return;
    case Type::STRUCT: return CopyStructs(array, column, tally);
    default:
      throw Unsupported("The type {} of the column {} is not supported", array.type()->ToString(),
                        column.name);
  }
}

/// Lets Arrow own one of our buffers.
class AdoptedBuffer : public arrow::Buffer {
 public:
  explicit AdoptedBuffer(mastic::Buffer bytes)
      : arrow::Buffer(nullptr, 0), bytes_(std::move(bytes)) {
    bytes_.Reserve(0);
    data_ = bytes_.As<uint8_t>();
    size_ = capacity_ = static_cast<int64_t>(bytes_.size());
  }

 private:
  mastic::Buffer bytes_;
};

std::shared_ptr<arrow::Buffer> Adopt(Buffer& bytes) {
  return std::make_shared<AdoptedBuffer>(std::move(bytes));
}

std::shared_ptr<arrow::DataType> ArrowType(const Column& column) {
  arrow::FieldVector fields;
  for (const Column& child : column.children) {
    const auto mark =
        child.kind == Kind::kChoice ? arrow::key_value_metadata({"mastic.choice"}, {""}) : nullptr;
    fields.push_back(arrow::field(child.name, ArrowType(child), mark));
  }
  switch (column.kind) {
    case Kind::kNull: return arrow::null();
    case Kind::kBoolean: return arrow::boolean();
    case Kind::kByte: return arrow::int8();
    case Kind::kShort: return arrow::int16();
    case Kind::kInt: return arrow::int32();
    case Kind::kLong: return arrow::int64();
    case Kind::kFloat: return arrow::float32();
    case Kind::kDouble: return arrow::float64();
    case Kind::kDecimal: return arrow::decimal128(column.precision, column.scale);
    case Kind::kDate: return arrow::date32();
    case Kind::kTimestamp: return arrow::timestamp(arrow::TimeUnit::MICRO, "UTC");
    case Kind::kTimestampNtz: return arrow::timestamp(arrow::TimeUnit::MICRO);
    case Kind::kString: return arrow::utf8();
    case Kind::kBinary: return arrow::binary();
    case Kind::kArray: return arrow::list(fields[0]);
    case Kind::kMap: return arrow::map(fields[0]->type(), fields[1]);
    default: return arrow::struct_(fields);
  }
}

std::shared_ptr<arrow::ArrayData> ToArrowData(Column& column,
                                              const std::shared_ptr<arrow::DataType>& type) {
  const int64_t nulls = column.valid.CountClear(column.length);
  const bool has_bitmap = nulls > 0 && column.kind != Kind::kNull;
  auto data = arrow::ArrayData::Make(
      type, column.length, {has_bitmap ? Adopt(column.valid.Store(column.length)) : nullptr},
      nulls);
  if (HasOffsets(column.kind)) data->buffers.push_back(Adopt(column.offsets));
  if (column.kind == Kind::kBoolean) {
    data->buffers.push_back(
        Adopt(Bitmap::FromFlags(column.values.data(), column.length).Store(column.length)));
  } else if (IsBytes(column.kind) || ValueWidth(column.kind) > 0) {
    data->buffers.push_back(Adopt(column.values));
  }
  auto parent = data;
  if (column.kind == Kind::kMap) {
    parent =
        arrow::ArrayData::Make(type->field(0)->type(), column.children[0].length, {nullptr}, 0);
    data->child_data.push_back(parent);
  }
  for (int i = 0; i < std::ssize(column.children); ++i) {
    parent->child_data.push_back(ToArrowData(column.children[i], parent->type->field(i)->type()));
  }
  return data;
}

}  // namespace

Column FromArrow(const std::string& name, const arrow::Array& array, Tally& tally) {
  if (array.type_id() == Type::DICTIONARY)
    return Decode(name, static_cast<const arrow::DictionaryArray&>(array), tally);
  if (array.type_id() == Type::EXTENSION) {
    return FromArrow(name, *static_cast<const arrow::ExtensionArray&>(array).storage(), tally);
  }
  Column column;
  column.name = name;
  column.length = array.length();
  if (array.null_count() > 0 && array.null_bitmap_data() != nullptr) {
    arrow::internal::CopyBitmap(array.null_bitmap_data(), array.offset(), array.length(),
                                column.valid.Store(column.length).As<uint8_t>(), 0);
  }
  CopyContent(array, column, tally);
  if (column.kind == Kind::kString) RequireUtf8(column);
  return column;
}

std::shared_ptr<arrow::Array> ToArrow(Column column) {
  return arrow::MakeArray(ToArrowData(column, ArrowType(column)));
}

}  // namespace mastic
