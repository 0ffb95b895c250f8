#include "eval/sort_keys.h"

#include <bit>
#include <cmath>

#include "base/text.h"

namespace mastic {
namespace {

void PushOrdered(int64_t value, Buffer& out) {
  out.Push(__builtin_bswap64(static_cast<uint64_t>(value) ^ uint64_t{1} << 63));
}

void AppendKey(const Column& column, int64_t row, Buffer& out) {
  out.Push(!column.IsNull(row));
  if (column.IsNull(row)) return;
  if (HasSortNumbers(column.kind)) {
    PushOrdered(SortNumber(column, row), out);
  } else if (column.kind == Kind::kDecimal) {
    const auto value = column.Value<Int128>(row);
    PushOrdered(static_cast<int64_t>(value >> 64), out);
    out.Push(__builtin_bswap64(static_cast<uint64_t>(value)));
  } else if (IsBytes(column.kind)) {
    // Two zeros end the text, so a zero inside it is followed by something greater.
    const std::string_view bytes = column.Bytes(row);
    if (bytes.find('\0') == std::string_view::npos) [[likely]] {
      out.SetEnd(CopyPadded({column.values.padded_data() + column.Offset(row), bytes.size()},
                            out.Reserve(bytes.size())));
    } else {
      out.Append(ReplaceAll(bytes, {"\0", 1}, {"\0\xFF", 2}));
    }
    out.Push(uint16_t{0});
  } else if (IsList(column.kind)) {
    for (int32_t element = column.Offset(row); element < column.Offset(row + 1); ++element) {
      out.Push(true);
      for (const Column& child : column.children) AppendKey(child, element, out);
    }
    out.Push(false);
  } else {
    for (const Column& child : column.children) AppendKey(child, row, out);
  }
}

}  // namespace

void AppendSortKey(const Column& values, int64_t row, bool descending, bool nulls_first,
                   Buffer& out) {
  if (values.IsNull(row)) return out.Push<uint8_t>(nulls_first ? 0 : 2);
  const size_t start = out.size() + 1;
  AppendKey(values, row, out);
  // Whole words are inverted, the last of them into the slack.
  for (size_t at = start; descending && at < out.size(); at += sizeof(uint64_t)) {
    const uint64_t inverted = ~Load<uint64_t>(out.data() + at);
    std::memcpy(out.data() + at, &inverted, sizeof(inverted));
  }
}

Column SortKeysOf(const Column& values) {
  Column keys = MakeColumn(Scalar(Kind::kBinary));
  for (int64_t row = 0; row < values.length; ++row) {
    AppendKey(values, row, keys.values);
    keys.EndBytes();
  }
  return keys;
}

TermPtr Comparable(const TermPtr& value) {
  if (!IsNested(value->type.kind)) return value;
  return CallTerm("sort key", WithNullable(Scalar(Kind::kBinary), value->type.nullable), {value},
                  [](const Inputs& in) {
                    const Vector values = in[0].Spread(in.rows);
                    Column keys = MakeColumn(in.type);
                    for (int64_t row = 0; row < in.rows; ++row) {
                      if (!values->IsNull(row)) AppendKey(*values, row, keys.values);
                      keys.EndBytes();
                    }
                    keys.valid = values->valid;
                    return keys;
                  });
}

}  // namespace mastic
