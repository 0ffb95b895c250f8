#include "frame/column.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "base/error.h"

namespace mastic {
namespace {

void CheckOffset(size_t offset) {
  if (offset > std::numeric_limits<int32_t>::max()) {
    throw BadInput("One column holds more than 2 GiB in a single batch of rows");
  }
}

void GatherBits(const Bitmap& from, RowList rows, int64_t at, Bitmap& to) {
  if (from.all_set()) return;
  auto* out = to.Store(at + std::ssize(rows)).As<uint8_t>();
  for (const int32_t row : rows) {
    out[at >> 3] ^= static_cast<uint8_t>((from.Get(row) ? 0U : 1U) << (at & 7));
    ++at;
  }
}

template <size_t kWidth>
void GatherValues(const char* from, RowList rows, char* out) {
  for (const int32_t row : rows) {
    std::memcpy(out, from + row * kWidth, kWidth);
    out += kWidth;
  }
}

void GatherFixed(const Column& from, RowList rows, Column& to) {
  const size_t width = ValueWidth(from.kind);
  char* out = to.values.Extend(rows.size() * width);
  switch (width) {
    case 1: GatherValues<1>(from.values.data(), rows, out); break;
    case 2: GatherValues<2>(from.values.data(), rows, out); break;
    case 4: GatherValues<4>(from.values.data(), rows, out); break;
    case 8: GatherValues<8>(from.values.data(), rows, out); break;
    default: GatherValues<16>(from.values.data(), rows, out);
  }
}

/// Appends the offsets of `rows`, and returns how many bytes or elements they span.
size_t GatherOffsets(const Column& from, RowList rows, Column& to) {
  const auto* in = from.offsets.As<int32_t>();
  const auto start = static_cast<size_t>(to.Offset(to.length));
  auto* out = to.offsets.Extend<int32_t>(rows.size());
  size_t end = start;
  for (const int32_t row : rows) {
    end += static_cast<size_t>(in[row + 1] - in[row]);
    *out++ = static_cast<int32_t>(end);
  }
  CheckOffset(end);
  return end - start;
}

void GatherBytes(const Column& from, RowList rows, Column& to) {
  const size_t bytes = GatherOffsets(from, rows, to);
  if (bytes == 0) return;
  const auto* offsets = from.offsets.As<int32_t>();
  const char* in = from.values.data();
  char* out = to.values.Extend(bytes);
  for (const int32_t row : rows) {
    out = CopyPadded({in + offsets[row], in + offsets[row + 1]}, out);
  }
}

void GatherLists(const Column& from, RowList rows, Column& to) {
  Buffer elements;
  auto* out = elements.Extend<int32_t>(GatherOffsets(from, rows, to));
  for (const int32_t row : rows) {
    const int32_t begin = from.Offset(row);
    const int32_t count = from.Offset(row + 1) - begin;
    // Most lists are short; writing eight indexes into the slack spares a branch on the length.
    std::iota(out, out + 8, begin);
    if (count > 8) std::iota(out, out + count, begin);
    out += count;
  }
  for (size_t i = 0; i < from.children.size(); ++i) {
    AppendRows(from.children[i], elements.Span<int32_t>(), to.children[i]);
  }
}

void ReserveFor(const std::vector<const Column*>& parts, Column& all) {
  size_t value_bytes = 0;
  size_t offset_bytes = 0;
  for (const Column* part : parts) {
    value_bytes += part->values.size();
    offset_bytes += part->offsets.size();
  }
  all.values.Reserve(value_bytes);
  all.offsets.Reserve(offset_bytes);
  for (size_t i = 0; i < all.children.size(); ++i) {
    std::vector<const Column*> children = parts;
    for (const Column*& child : children) child = &child->children[i];
    ReserveFor(children, all.children[i]);
  }
}

}  // namespace

int64_t Column::RowOfElement(int64_t element) const {
  const auto starts = offsets.Span<int32_t>();
  return std::ranges::upper_bound(starts, element) - starts.begin() - 1;
}

void Column::PushNulls(int64_t count) {
  if (count == 0) return;
  valid.ClearRange(length, length + count);
  if (HasOffsets(kind)) {
    const int32_t end = Offset(length);
    std::fill_n(offsets.Extend<int32_t>(count), count, end);
  } else {
    values.Resize((length + count) * ValueWidth(kind));
    for (Column& child : children) child.PushNulls(count);
  }
  length += count;
}

void Column::Truncate(int64_t rows) {
  length = rows;
  valid.SetFrom(rows);
  present.SetFrom(rows);
  if (HasOffsets(kind)) offsets.Resize((rows + 1) * sizeof(int32_t));
  values.Resize(IsBytes(kind) ? Offset(rows) : rows * ValueWidth(kind));
  for (Column& child : children) child.Truncate(IsList(kind) ? Offset(rows) : rows);
}

void Column::Clear() {
  length = 0;
  valid = {};
  present = {};
  values.Clear();
  if (HasOffsets(kind)) offsets.Resize(sizeof(int32_t));
  for (Column& child : children) child.Clear();
}

Column MakeColumn(const Field& type, int64_t length) {
  Column column;
  static_cast<TypeHead&>(column) = type;
  if (HasOffsets(type.kind)) column.offsets.Push<int32_t>(0);
  column.children.reserve(type.children.size());
  for (const Field& child : type.children) column.children.push_back(MakeColumn(child));
  column.PushNulls(length);
  return column;
}

Field TypeOf(const Column& column) {
  Field type{column, {}};
  type.children.reserve(column.children.size());
  for (const Column& child : column.children) type.children.push_back(TypeOf(child));
  return type;
}

bool HasType(const Column& column, const Field& type) {
  return column.kind == type.kind && column.precision == type.precision &&
         column.scale == type.scale &&
         std::ranges::equal(column.children, type.children, [](const Column& c, const Field& f) {
           return c.name == f.name && HasType(c, f);
         });
}

size_t ByteSize(const Column& column) {
  size_t bytes =
      2 * sizeof(Column) + column.values.size() + column.offsets.size() + column.length / 8;
  for (const Column& child : column.children) bytes += ByteSize(child);
  return bytes;
}

void AppendAll(const Column& from, Column& to) {
  to.valid.Place(to.length, from.valid, from.length);
  to.present.Place(to.length, from.present, from.length);
  if (HasOffsets(from.kind)) {
    const int32_t shift = to.Offset(to.length);
    CheckOffset(static_cast<size_t>(shift) + from.Offset(from.length));
    std::ranges::transform(from.offsets.Span<int32_t>().subspan(1),
                           to.offsets.Extend<int32_t>(from.length),
                           [shift](int32_t offset) { return offset + shift; });
  }
  to.values.Append(from.values.view());
  for (size_t i = 0; i < from.children.size(); ++i) AppendAll(from.children[i], to.children[i]);
  to.length += from.length;
}

void AppendRows(const Column& from, RowList rows, Column& to) {
  GatherBits(from.valid, rows, to.length, to.valid);
  GatherBits(from.present, rows, to.length, to.present);
  if (ValueWidth(from.kind) > 0) {
    GatherFixed(from, rows, to);
  } else if (IsBytes(from.kind)) {
    GatherBytes(from, rows, to);
  } else if (IsList(from.kind)) {
    GatherLists(from, rows, to);
  } else {
    for (size_t i = 0; i < from.children.size(); ++i)
      AppendRows(from.children[i], rows, to.children[i]);
  }
  to.length += std::ssize(rows);
}

Column TakeRows(const Column& from, RowList rows) {
  Column taken = MakeColumn(TypeOf(from));
  AppendRows(from, rows, taken);
  return taken;
}

Column TakeOrNull(const Column& from, std::vector<int32_t> rows) {
  if (std::ranges::none_of(rows, [](int32_t row) { return row < 0; })) return TakeRows(from, rows);
  // Only what is taken is copied to stand beside the null, as `from` may be far longer.
  std::vector<int32_t> taken;
  for (int32_t& row : rows) {
    if (row >= 0) taken.push_back(row);
    row = row < 0 ? 0 : static_cast<int32_t>(taken.size());
  }
  Column values = MakeColumn(TypeOf(from), 1);
  AppendRows(from, taken, values);
  return TakeRows(values, rows);
}

Column Concatenate(std::vector<Column> parts) {
  if (parts.size() == 1) return std::move(parts.front());
  Column all = MakeColumn(TypeOf(parts.front()));
  std::vector<const Column*> sources;
  sources.reserve(parts.size());
  for (const Column& part : parts) sources.push_back(&part);
  ReserveFor(sources, all);
  for (const Column& part : parts) AppendAll(part, all);
  return all;
}

Column FirstValid(std::vector<Column> columns) {
  const auto length = static_cast<int32_t>(columns.front().length);
  Column all = Concatenate(std::move(columns));
  if (all.length == length) return all;
  std::vector<int32_t> rows(length);
  for (int32_t row = 0; row < length; ++row) {
    int32_t pick = row;
    while (pick < all.length && all.IsNull(pick)) pick += length;
    rows[row] = pick < all.length ? pick : row;
  }
  return TakeRows(all, rows);
}

}  // namespace mastic
