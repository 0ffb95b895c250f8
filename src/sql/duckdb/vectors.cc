#include "sql/duckdb/vectors.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "base/text.h"

namespace mastic {
namespace {

using duck::Api;

bool IsShortDecimal(const TypeHead& type) {
  return type.kind == Kind::kDecimal && type.precision <= 18;
}

std::pair<duck::TypeId, const char*> PlainType(const TypeHead& type) {
  switch (type.kind) {
    case Kind::kNull:
    case Kind::kBoolean: return {duck::kBoolean, "BOOLEAN"};
    case Kind::kByte: return {duck::kTinyint, "TINYINT"};
    case Kind::kShort: return {duck::kSmallint, "SMALLINT"};
    case Kind::kFloat: return {duck::kFloat, "FLOAT"};
    case Kind::kDouble: return {duck::kDouble, "DOUBLE"};
    case Kind::kString: return {duck::kVarchar, "VARCHAR"};
    case Kind::kBinary: return {duck::kBlob, "BLOB"};
    default: break;
  }
  if (ValueWidth(type.kind) == 4) return {duck::kInteger, "INTEGER"};
  if (ValueWidth(type.kind) == 8 || IsShortDecimal(type)) return {duck::kBigint, "BIGINT"};
  return {duck::kHugeint, "HUGEINT"};
}

/// DuckDB has no struct without fields.
std::vector<Field> FieldsOf(const Field& type) {
  return type.children.empty() ? std::vector<Field>(1) : type.children;
}

void PutValidity(const Column& column, int64_t first, int64_t count, duck::Vector vector) {
  if (column.valid.all_set()) return;
  Api().vector_ensure_validity_writable(vector);
  auto* bits = reinterpret_cast<uint8_t*>(Api().vector_get_validity(vector));
  if (first % 8 == 0) {
    const std::string_view stored = column.valid.bytes();
    stored.copy(reinterpret_cast<char*>(bits), (count + 7) / 8,
                std::min<size_t>(first / 8, stored.size()));
    return;
  }
  for (int64_t row = 0; row < count; ++row) {
    if (column.IsNull(first + row)) bits[row >> 3] &= static_cast<uint8_t>(~(1U << (row & 7)));
  }
}

void PutStrings(const Column& column, int64_t first, int64_t count, bool lends_text,
                duck::Vector vector) {
  auto* out = static_cast<char*>(Api().vector_get_data(vector));
  const char* bytes = column.values.padded_data();
  const int32_t* offsets = column.offsets.As<int32_t>() + first;
  for (int64_t row = 0; row < count; ++row, out += sizeof(duck::String)) {
    const char* text = bytes + offsets[row];
    const auto size = static_cast<uint32_t>(offsets[row + 1] - offsets[row]);
    if (size > duck::String::kInlineBytes && !lends_text) {
      Api().unsafe_vector_assign_string_element_len(vector, row, text, size);
      continue;
    }
    // What follows a short text must be zeros.
    const uint64_t head = Load<uint32_t>(text) & ~(~uint64_t{0} << 8 * std::min(size, 4U));
    const uint32_t tail_bits = 4 * (std::clamp(size, 4U, 12U) - 4);
    const uint64_t tail = Load<uint64_t>(text + 4) & ~(~uint64_t{0} << tail_bits << tail_bits);
    const std::array<uint64_t, 2> words = {size | head << 32, size > duck::String::kInlineBytes
                                                                  ? std::bit_cast<uint64_t>(text)
                                                                  : tail};
    std::memcpy(out, words.data(), sizeof(words));
  }
}

void PutFields(const Column& column, int64_t first, int64_t count, bool lends_text,
               duck::Vector vector) {
  if (column.children.empty())
    ToVector(MakeColumn({}, count), 0, count, false, Api().struct_vector_get_child(vector, 0));
  for (size_t i = 0; i < column.children.size(); ++i)
    ToVector(column.children[i], first, count, lends_text,
             Api().struct_vector_get_child(vector, i));
}

/// The rows of a vector that are wanted, and whether the values that hold them are there.
struct Wanted {
  int64_t count;
  /// Empty for the first `count`.
  std::span<const uint32_t> rows;
  const Bitmap& valid;

  uint64_t operator[](int64_t i) const { return rows.empty() ? i : rows[i]; }
};

Bitmap ValidityOf(duck::Vector vector, const Wanted& wanted) {
  Bitmap valid;
  const uint64_t* bits = Api().vector_get_validity(vector);
  if (bits != nullptr && wanted.rows.empty() && wanted.count > 0) {
    Buffer& stored = valid.Store(wanted.count);
    std::memcpy(stored.data(), bits, stored.size());
    valid.SetFrom(wanted.count);
    if (valid.CountClear(wanted.count) == 0) valid = {};
  } else if (bits != nullptr) {
    for (int64_t i = 0; i < wanted.count; ++i) {
      if ((bits[wanted[i] >> 6] >> (wanted[i] & 63) & 1) == 0) valid.Clear(i);
    }
  }
  valid.ClearWhereClear(wanted.valid);
  return valid;
}

template <typename From, typename To = From>
void TakeFixed(const void* data, const Wanted& wanted, Column& to) {
  auto* out = to.values.Extend<To>(wanted.count);
  const auto* in = static_cast<const char*>(data);
  if (wanted.rows.empty() && to.valid.all_set()) {
    for (int64_t i = 0; i < wanted.count; ++i) out[i] = Load<From>(in + i * sizeof(From));
    return;
  }
  for (int64_t i = 0; i < wanted.count; ++i)
    out[i] = to.IsNull(i) ? 0 : Load<From>(in + wanted[i] * sizeof(From));
}

void TakeStrings(const duck::String* strings, const Wanted& wanted, Column& to) {
  auto* offsets = to.offsets.Extend<int32_t>(wanted.count);
  size_t end = 0;
  for (int64_t i = 0; i < wanted.count; ++i)
    offsets[i] = static_cast<int32_t>(end += to.IsNull(i) ? 0 : strings[wanted[i]].size);
  if (end > std::numeric_limits<int32_t>::max())
    throw BadInput("One column holds more than 2 GiB in a single batch of rows");
  char* out = to.values.Extend(end);
  for (int64_t i = 0; i < wanted.count; ++i) {
    const duck::String& text = strings[wanted[i]];
    const auto size = static_cast<uint32_t>(offsets[i] - offsets[i - 1]);
    if (size <= duck::String::kInlineBytes) {
      std::memcpy(out, reinterpret_cast<const char*>(&text) + sizeof(text.size),
                  duck::String::kInlineBytes);
    } else {
      std::memcpy(out, text.pointer, size);
    }
    out += size;
  }
}

void Take(duck::Vector vector, const Wanted& wanted, Column& to) {
  to.length = wanted.count;
  if (wanted.count == 0) return;
  to.valid = ValidityOf(vector, wanted);
  const void* data = to.kind == Kind::kStruct ? nullptr : Api().vector_get_data(vector);
  if (IsBytes(to.kind)) return TakeStrings(static_cast<const duck::String*>(data), wanted, to);
  if (IsShortDecimal(to)) return TakeFixed<int64_t, Int128>(data, wanted, to);
  switch (ValueWidth(to.kind)) {
    case 1: return TakeFixed<int8_t>(data, wanted, to);
    case 2: return TakeFixed<int16_t>(data, wanted, to);
    case 4: return TakeFixed<int32_t>(data, wanted, to);
    case 8: return TakeFixed<int64_t>(data, wanted, to);
    case 16: return TakeFixed<Int128>(data, wanted, to);
    default: break;
  }
  if (!IsList(to.kind)) {
    for (size_t i = 0; i < to.children.size(); ++i)
      Take(Api().struct_vector_get_child(vector, i), {wanted.count, wanted.rows, to.valid},
           to.children[i]);
    return;
  }
  std::vector<uint32_t> elements;
  for (int64_t i = 0; i < wanted.count; ++i) {
    const duck::ListEntry entry =
        to.IsNull(i) ? duck::ListEntry{} : static_cast<const duck::ListEntry*>(data)[wanted[i]];
    elements.resize(elements.size() + entry.size);
    std::iota(elements.end() - static_cast<int64_t>(entry.size), elements.end(), entry.offset);
    to.offsets.Push(static_cast<int32_t>(elements.size()));
  }
  const duck::Vector child = Api().list_vector_get_child(vector);
  for (size_t i = 0; i < to.children.size(); ++i)
    Take(to.kind == Kind::kMap ? Api().struct_vector_get_child(child, i) : child,
         {std::ssize(elements), elements, {}}, to.children[i]);
}

}  // namespace

std::string EngineType(const Field& type) {
  if (!IsNested(type.kind)) return PlainType(type).second;
  if (type.kind == Kind::kArray) return EngineType(type.children[0]) + "[]";
  std::vector<std::string> fields;
  for (const Field& field : FieldsOf(type))
    fields.push_back(fmt::format("f{} {}", fields.size(), EngineType(field)));
  return fmt::format("STRUCT({}){}", Join(fields), type.kind == Kind::kMap ? "[]" : "");
}

duck::OwnedType LogicalType(const Field& type) {
  if (!IsNested(type.kind))
    return duck::OwnedType(Api().create_logical_type(PlainType(type).first));
  if (IsList(type.kind)) {
    const duck::OwnedType element =
        LogicalType(type.kind == Kind::kMap ? MakeSchema(type.children) : type.children[0]);
    return duck::OwnedType(Api().create_list_type(element.get()));
  }
  std::vector<duck::OwnedType> owned;
  std::vector<duck::Type> types;
  std::vector<std::string> names;
  for (const Field& field : FieldsOf(type)) {
    names.push_back(fmt::format("f{}", names.size()));
    types.push_back(owned.emplace_back(LogicalType(field)).get());
  }
  std::vector<const char*> name_pointers(names.size());
  std::ranges::transform(names, name_pointers.begin(), &std::string::c_str);
  return duck::OwnedType(
      Api().create_struct_type(types.data(), name_pointers.data(), types.size()));
}

void ToVector(const Column& column, int64_t first, int64_t count, bool lends_text,
              duck::Vector vector) {
  if (count == 0) return;
  PutValidity(column, first, count, vector);
  if (IsBytes(column.kind)) return PutStrings(column, first, count, lends_text, vector);
  if (column.kind == Kind::kStruct) return PutFields(column, first, count, lends_text, vector);
  void* data = Api().vector_get_data(vector);
  if (IsShortDecimal(column)) {
    for (int64_t row = 0; row < count; ++row)
      static_cast<int64_t*>(data)[row] = static_cast<int64_t>(column.Value<Int128>(first + row));
  } else if (const size_t width = ValueWidth(column.kind); width > 0) {
    std::memcpy(data, column.values.data() + first * width, count * width);
  } else if (IsList(column.kind)) {
    const int32_t begin = column.Offset(first);
    const int32_t size = column.Offset(first + count) - begin;
    for (int64_t row = 0; row < count; ++row) {
      const auto offset = static_cast<uint64_t>(column.Offset(first + row));
      static_cast<duck::ListEntry*>(data)[row] = {offset - begin,
                                                  column.Offset(first + row + 1) - offset};
    }
    Api().list_vector_reserve(vector, size);
    Api().list_vector_set_size(vector, size);
    const duck::Vector child = Api().list_vector_get_child(vector);
    column.kind == Kind::kMap ? PutFields(column, begin, size, lends_text, child)
                              : ToVector(column.children[0], begin, size, lends_text, child);
  }
}

Column FromVector(duck::Vector vector, const Field& type, int64_t count) {
  Column column = MakeColumn(type);
  Take(vector, {count, {}, {}}, column);
  return column;
}

}  // namespace mastic
