#include "frame/cast.h"

#include <algorithm>
#include <unordered_map>

#include "base/text.h"
#include "base/utf8.h"
#include "frame/json_printer.h"
#include "frame/plain_numbers.h"
#include "frame/scalar_cast.h"

namespace mastic {
namespace {

void LoseValue(const Column& column, int64_t row, CastLosses& losses) {
  if (column.kind == Kind::kString && Trim(column.Bytes(row)).empty()) return;
  if (losses.unconvertible++ > 0) return;
  losses.sample = JsonPrinter(column).Text(row);
  losses.sample_row = row;
}

Column LoseAll(const Column& column, const Field& type, CastLosses& losses) {
  for (int64_t row = 0; row < column.length; ++row) {
    if (!column.IsNull(row)) LoseValue(column, row, losses);
  }
  return MakeColumn(type, column.length);
}

Column CastToText(const Column& column, const Field& type, CastLosses& losses) {
  const JsonPrinter printer(column);
  Column text = MakeColumn(type);
  for (int64_t row = 0; row < column.length; ++row) {
    if (column.IsNull(row)) {
      text.PushNulls(1);
    } else if (!IsBytes(column.kind)) {
      printer.AppendText(row, text.values);
      text.EndBytes();
    } else if (IsUtf8(column.Bytes(row))) {
      text.PushBytes(column.Bytes(row));
    } else {
      LoseValue(column, row, losses);
      text.PushNulls(1);
    }
  }
  return text;
}

/// Converts the strings from `row` on for as long as they are plainly spelt, and says where that
/// ended. `to` must have room for all.
int64_t PushPlainTexts(const Column& texts, int64_t row, Column& to) {
  WithPlainType(to.kind, [&]<typename T>(T value) {
    const char* bytes = texts.values.padded_data();
    const auto* offsets = texts.offsets.As<int32_t>();
    T* values = to.values.As<T>();
    for (const int64_t end = texts.length;
         row < end && ReadPlain({bytes + offsets[row], bytes + offsets[row + 1]}, value); ++row)
      values[row] = value;
    to.values.Extend<T>(row - std::exchange(to.length, row));
    return true;
  });
  return row;
}

Column CastScalars(const Column& column, const Field& type, CastLosses& losses) {
  Column cast = MakeColumn(type);
  cast.values.Reserve(column.length * ValueWidth(type.kind));
  if (column.kind == Kind::kInt && type.kind == Kind::kLong) {
    std::ranges::copy(column.values.Span<int32_t>(), cast.values.Extend<int64_t>(column.length));
    cast.valid = column.valid;
    cast.length = column.length;
    return cast;
  }
  std::optional<JsonPrinter> printer;
  for (int64_t row = 0; row < column.length; ++row) {
    if (column.kind == Kind::kString && (row = PushPlainTexts(column, row, cast)) == column.length)
      break;
    if (!column.IsNull(row)) {
      const CastOutcome outcome = PushFromScalar(column, row, cast);
      if (outcome == CastOutcome::kConverted) continue;
      if (outcome == CastOutcome::kOverflow) {
        if (!printer) printer.emplace(column);
        losses.overflows.try_emplace(row, printer->Text(row));
      } else {
        LoseValue(column, row, losses);
      }
    }
    cast.PushNulls(1);
  }
  return cast;
}

Column CastStruct(Column column, const Field& type, CastLosses& losses) {
  std::vector<Column> unmatched;
  std::vector<Column> fields(type.children.size());
  std::vector<bool> filled(fields.size());
  std::unordered_map<std::string_view, size_t> places;
  for (size_t i = 0; i < fields.size(); ++i) places.emplace(type.children[i].name, i);
  const auto fill = [&](size_t place, Column child) {
    child = Cast(std::move(child), type.children[place], losses);
    if (filled[place]) child = FirstValid({std::move(fields[place]), std::move(child)});
    fields[place] = std::move(child);
    filled[place] = true;
  };
  for (Column& child : column.children) {
    if (const auto place = places.find(child.name); place != places.end()) {
      fill(place->second, std::move(child));
    } else {
      unmatched.push_back(std::move(child));
    }
  }
  std::ranges::sort(unmatched, {}, &Column::name);
  for (Column& child : unmatched) {
    if (const int place = FindIgnoringCase(type, child.name); place >= 0)
      fill(place, std::move(child));
  }
  for (size_t i = 0; i < fields.size(); ++i) {
    if (filled[i]) continue;
    fields[i] = MakeColumn(type.children[i], column.length);
    fields[i].present.ClearRange(0, column.length);
  }
  column.children = std::move(fields);
  return column;
}

Column CastList(Column column, const Field& type, CastLosses& losses) {
  CastLosses inner;
  for (size_t i = 0; i < column.children.size(); ++i) {
    column.children[i] = Cast(std::move(column.children[i]), type.children[i], inner);
  }
  for (auto& [element, text] : inner.overflows)
    losses.overflows.try_emplace(column.RowOfElement(element), std::move(text));
  if (losses.unconvertible == 0 && inner.unconvertible > 0) {
    losses.sample = inner.sample;
    losses.sample_row = column.RowOfElement(inner.sample_row);
  }
  losses.unconvertible += inner.unconvertible;
  if (column.kind != Kind::kMap ||
      column.children[0].valid.CountClear(column.children[0].length) == 0) {
    return column;
  }
  // A map cannot have a null key, so a key that does not convert makes its whole map null.
  std::vector<int32_t> rows(column.length);
  const auto null_row = static_cast<int32_t>(column.length);
  for (int32_t row = 0; row < null_row; ++row) rows[row] = row;
  for (int64_t element = 0; element < column.children[0].length; ++element) {
    if (column.children[0].IsNull(element)) rows[column.RowOfElement(element)] = null_row;
  }
  column.PushNulls(1);
  return TakeRows(column, rows);
}

Column CastToChoice(Column column, const Field& type, CastLosses& losses) {
  auto place = std::ranges::find(type.children, column.kind, &Field::kind);
  if (place == type.children.end() && IsInteger(column.kind)) {
    place = std::ranges::find_if(type.children, IsInteger, &Field::kind);
  }
  if (place == type.children.end()) return LoseAll(column, type, losses);
  Column choice = MakeColumn(type, column.length);
  Column& alternative = choice.children[place - type.children.begin()];
  alternative = Cast(std::move(column), *place, losses);
  choice.valid = alternative.valid;
  return choice;
}

/// A JSON object read as a struct becomes the map of its present fields.
Column CastStructToMap(Column column, const Field& type, CastLosses& losses) {
  Column values = MakeColumn(type.children[1]);
  for (Column& child : column.children) {
    const Bitmap present = child.present;
    AppendAll(
        Cast(std::exchange(child, Column{static_cast<TypeHead&>(child)}), type.children[1], losses),
        values);
    child.present = present;
  }
  Column map =
      MakeColumn(MakeField("", Kind::kMap, {MakeField("key", Kind::kString), type.children[1]}));
  std::vector<int32_t> picks;
  for (int64_t row = 0; row < column.length; ++row) {
    for (size_t i = 0; i < column.children.size() && !column.IsNull(row); ++i) {
      if (!column.children[i].present.Get(row)) continue;
      map.children[0].PushBytes(column.children[i].name);
      picks.push_back(static_cast<int32_t>(i * column.length + row));
    }
    map.offsets.Push(static_cast<int32_t>(picks.size()));
  }
  AppendRows(values, picks, map.children[1]);
  map.length = column.length;
  map.valid = std::move(column.valid);
  return CastList(std::move(map), type, losses);
}

Column CastValues(Column column, const Field& type, CastLosses& losses) {
  if (HasType(column, type)) return column;
  if (column.kind == Kind::kNull) return MakeColumn(type, column.length);
  if (column.kind == Kind::kChoice) {
    for (Column& alternative : column.children)
      alternative = Cast(std::move(alternative), type, losses);
    return FirstValid(std::move(column.children));
  }
  if (type.kind == Kind::kChoice) return CastToChoice(std::move(column), type, losses);
  if ((column.kind == Kind::kString && type.kind == Kind::kBinary) ||
      (IsTimestamp(column.kind) && IsTimestamp(type.kind))) {
    column.kind = type.kind;
    return column;
  }
  if (IsBytes(type.kind)) return CastToText(column, type, losses);
  if (column.kind == Kind::kStruct && type.kind == Kind::kMap) {
    return CastStructToMap(std::move(column), type, losses);
  }
  if (column.kind == type.kind && IsList(type.kind))
    return CastList(std::move(column), type, losses);
  if (column.kind == type.kind && IsNested(type.kind))
    return CastStruct(std::move(column), type, losses);
  if (IsNested(column.kind) || ValueWidth(type.kind) == 0) return LoseAll(column, type, losses);
  return CastScalars(column, type, losses);
}

}  // namespace

Column Cast(Column column, const Field& type, CastLosses& losses) {
  Bitmap present = std::exchange(column.present, {});
  Column cast = CastValues(std::move(column), type, losses);
  cast.name = type.name;
  cast.present = std::move(present);
  return cast;
}

}  // namespace mastic
