#include "bindings/record_gatherer.h"

#include <nanobind/stl/string.h>

#include <cmath>

#include "base/error.h"
#include "bindings/from_python.h"
#include "frame/cast.h"
#include "frame/column_builder.h"
#include "frame/merge.h"

namespace mastic {

namespace nb = nanobind;

namespace {

Kind IntegerKind(nb::handle value, Kind former) {
  int overflow = 0;
  const int64_t number = PyLong_AsLongLongAndOverflow(value.ptr(), &overflow);
  if (overflow != 0) return Kind::kDecimal;
  if (former == Kind::kLong || !std::in_range<int32_t>(number)) return Kind::kLong;
  const bool fits = (former == Kind::kByte && std::in_range<int8_t>(number)) ||
                    (former == Kind::kShort && std::in_range<int16_t>(number));
  return fits ? former : Kind::kInt;
}

Kind KindToKeep(nb::handle value, Kind former) {
  const Kind kind = KindOfObject(value);
  if (kind == Kind::kLong) return IntegerKind(value, former);
  if (kind == Kind::kTimestamp && former == Kind::kTimestampNtz) return former;
  if (kind == Kind::kMap) return former == Kind::kMap ? former : Kind::kStruct;
  if (kind == Kind::kStruct)
    return PyTuple_Check(value.ptr()) || PyAnySet_Check(value.ptr()) ? Kind::kArray : Kind::kChoice;
  if (kind != Kind::kDouble || former != Kind::kFloat) return kind;
  const double number = PyFloat_AS_DOUBLE(value.ptr());
  return static_cast<float>(number) == number || std::isnan(number) ? former : kind;
}

}  // namespace

struct RecordGatherer::Member {
  nb::object key;
  RecordGatherer values;
  /// The struct in which `former` was looked up.
  const Column* former_parent = nullptr;
  const Column* former = nullptr;
};

Column& RecordGatherer::At(Kind kind, int64_t row) {
  auto& column = columns_.at(static_cast<size_t>(kind));
  if (!column) column = std::make_unique<Column>(MakeColumn(MakeField(name_, kind)));
  if (column->length < row) column->PushNulls(row - column->length);
  return *column;
}

void RecordGatherer::Set(int64_t row, nb::handle value, FormerValue former) {
  if (row > next_row_) present_.ClearRange(next_row_, row);
  next_row_ = row + 1;
  // After a fault, a record that holds itself twice would be walked without end.
  if (value.is_none() || !fault_.empty()) return;
  if (former.column != nullptr && former.column->kind == Kind::kChoice)
    former.column =
        former.column->IsNull(former.row) ? nullptr : &former.column->Chosen(former.row);
  if (former.column != nullptr && former.column->IsNull(former.row)) former.column = nullptr;
  const Kind kind = KindToKeep(value, former.column != nullptr ? former.column->kind : Kind::kNull);
  if (former.column != nullptr && former.column->kind != kind) former.column = nullptr;
  if (kind == Kind::kChoice || IsInterval(kind)) {
    fault_ = fmt::format("The field {} is a {}, which a record cannot hold", name_,
                         nb::inst_name(value).c_str());
  } else if (depth_ > kMaxNesting) {
    fault_ = fmt::format("The record nests deeper than the limit of {}", kMaxNesting);
  } else if (kind == Kind::kStruct) {
    SetFields(row, value, former);
  } else if (IsList(kind)) {
    SetElements(row, value, kind, former);
  } else {
    SetScalar(row, value, kind, former.column);
  }
}

void RecordGatherer::SetScalar(int64_t row, nb::handle value, Kind kind, const Column* former) try {
  Column& column = At(kind, row);
  if (kind != Kind::kDecimal) return PushObject(value, column);
  const nb::object number = PyLong_Check(value.ptr())
                                ? nb::module_::import_("decimal").attr("Decimal")(value)
                                : nb::borrow(value);
  Field type = TypeOf(column);
  WidenDecimal(LiteralValue(number), type);
  if (former != nullptr) WidenDecimal(*former, type);
  if (type.precision != column.precision || type.scale != column.scale) {
    CastLosses losses;
    Column wider = Cast(column, type, losses);
    if (!losses.overflows.empty())
      throw nb::value_error("Its decimals do not fit 38 digits together. Round them");
    column = std::move(wider);
  }
  PushObject(number, column);
} catch (const nb::python_error& error) {
  fault_ = fmt::format("The field {} cannot be stored: {}", name_, nb::str(error.value()).c_str());
} catch (const nb::builtin_exception& error) {
  fault_ = fmt::format("The field {} cannot be stored: {}", name_, error.what());
}

RecordGatherer::Member& RecordGatherer::MemberFor(nb::handle key, size_t guess) {
  if (guess < members_.size() && members_[guess]->key.is(key)) return *members_[guess];
  if (!member_places_) member_places_ = nb::dict();
  const nb::str name = PyUnicode_Check(key.ptr()) ? nb::borrow<nb::str>(key) : nb::str(key);
  if (PyObject* place = PyDict_GetItem(member_places_.ptr(), name.ptr()))
    return *members_[PyLong_AsSize_t(place)];
  if (members_.size() == kMaxFields)
    throw BadInput("The records have more than {} different fields in one object", kMaxFields);
  member_places_[name] = members_.size();
  return *members_.emplace_back(std::make_shared<Member>(
      Member{name, RecordGatherer(nb::cast<std::string>(name), fault_, depth_ + 1)}));
}

void RecordGatherer::SetFields(int64_t row, nb::handle dict, FormerValue former) {
  ++At(Kind::kStruct, row).length;
  size_t place = 0;
  for (const auto& [key, value] : nb::borrow<nb::dict>(dict)) {
    Member& member = MemberFor(key, place++);
    if (member.values.next_row_ > row) {
      fault_ = fmt::format("Two keys are both spelt {}", member.values.name_);
      continue;
    }
    if (std::exchange(member.former_parent, former.column) != former.column)
      member.former =
          former.column != nullptr ? FindChild(*former.column, member.values.name_) : nullptr;
    member.values.Set(row, value, {member.former, former.row});
  }
}

void RecordGatherer::SetElements(int64_t row, nb::handle value, Kind kind, FormerValue former) {
  const size_t first = kind == Kind::kArray ? 0 : 1;
  const int32_t begin = former.column != nullptr ? former.column->Offset(former.row) : 0;
  const int32_t end = former.column != nullptr ? former.column->Offset(former.row + 1) : 0;
  const std::array<const char*, 3> names = {"element", "key", "value"};
  for (size_t part = first; part <= 2 * first; ++part) {
    auto& items = items_.at(part);
    if (!items) items = std::make_unique<RecordGatherer>(names.at(part), fault_, depth_ + 1);
    const Column* former_items = begin < end ? &former.column->children[part - first] : nullptr;
    int32_t place = begin;
    for (const nb::handle item :
         part == 2 ? nb::object(value.attr("values")()) : nb::borrow(value)) {
      if (part == 1 && item.is_none()) fault_ = fmt::format("The map {} has None as a key", name_);
      items->Set(item_counts_.at(part)++, item, {former_items, std::min(place++, end - 1)});
    }
  }
  Column& lists = At(kind, row);
  lists.offsets.Push(item_counts_.at(first));
  ++lists.length;
}

Column RecordGatherer::Finish(int64_t length) {
  std::vector<Column> alternatives;
  for (const auto& gathered : columns_) {
    if (!gathered) continue;
    Column& column = alternatives.emplace_back(std::move(At(gathered->kind, length)));
    const auto add_items = [&](size_t part) {
      column.children.push_back(items_.at(part)->Finish(item_counts_.at(part)));
    };
    if (column.kind == Kind::kArray) add_items(0);
    if (column.kind == Kind::kMap) add_items(1), add_items(2);
    if (column.kind != Kind::kStruct) continue;
    for (const auto& member : members_) column.children.push_back(member->values.Finish(length));
  }
  Column column = JoinAlternatives(name_, std::move(alternatives), length);
  if (next_row_ < length) present_.ClearRange(next_row_, length);
  column.present = std::move(present_);
  return column;
}

}  // namespace mastic
