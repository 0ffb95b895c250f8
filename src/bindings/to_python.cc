#include "bindings/to_python.h"

#include <datetime.h>

#include <array>
#include <ctime>

#include "base/error.h"
#include "expr/types.h"
#include "frame/time/calendar.h"
#include "frame/value_printer.h"

namespace mastic {
namespace {

namespace nb = nanobind;

nb::object Checked(PyObject* made) {
  if (made == nullptr) throw nb::python_error();
  return nb::steal(made);
}

nb::object MakeDateTime(int64_t micros) {
  const CivilDate date = CivilOf(DayOf(micros));
  const auto seconds = static_cast<int>(TimeOfDay(micros) / kMicrosPerSecond);
  return Checked(PyDateTime_FromDateAndTime(date.year, date.month, date.day, seconds / 3600,
                                            seconds / 60 % 60, seconds % 60,
                                            TimeOfDay(micros) % kMicrosPerSecond));
}

int64_t InOwnZone(int64_t micros) {
  const std::time_t seconds = FloorDivide(micros, kMicrosPerSecond);
  std::tm local{};
  localtime_r(&seconds, &local);
  return micros + local.tm_gmtoff * kMicrosPerSecond;
}

}  // namespace

ObjectMaker::ObjectMaker(const Column& column, Structs structs)
    : column_(&column), structs_(structs) {
  // Interned, so that the names in a function's code find their keys by identity.
  PyObject* name = nb::str(column.name.data(), column.name.size()).release().ptr();
  PyUnicode_InternInPlace(&name);
  name_ = nb::steal(name);
  if (column.kind >= Kind::kDate && column.kind <= Kind::kDayInterval && PyDateTimeAPI == nullptr)
    PyDateTime_IMPORT;
  if (column.kind == Kind::kMonthInterval)
    throw Unsupported("Python has no type for an interval of months").Hint("Cast it to a number.");
  if (column.kind == Kind::kDecimal) class_ = nb::module_::import_("decimal").attr("Decimal");
  if (column.kind == Kind::kStruct)
    class_ = structs == kRows
                 ? nb::module_::import_("pyspark.sql.row").attr("Row")
                 : nb::module_::import_("awsglue.dynamic_record").attr("DynamicRecord");
  children_.reserve(column.children.size());
  for (const Column& child : column.children)
    field_names_.append(children_.emplace_back(child, structs).name_);
}

void ObjectMaker::KeepFields(const std::function<bool(const std::string&)>& keep) {
  std::erase_if(children_, [&](const ObjectMaker& field) { return !keep(field.column_->name); });
}

nb::object ObjectMaker::operator()(int64_t row) const {
  if (column_->IsNull(row)) return nb::none();
  switch (column_->kind) {
    case Kind::kBoolean: return nb::bool_(column_->Value<bool>(row));
    case Kind::kFloat:
    case Kind::kDouble: return nb::float_(column_->Floating(row));
    case Kind::kString: return nb::str(column_->Bytes(row).data(), column_->Bytes(row).size());
    case Kind::kBinary: return nb::bytes(column_->Bytes(row).data(), column_->Bytes(row).size());
    case Kind::kTimestamp: return MakeDateTime(InOwnZone(column_->Integer(row)));
    case Kind::kTimestampNtz: return MakeDateTime(column_->Integer(row));
    case Kind::kStruct: return structs_ == kRows ? MakeRow(row) : MakeRecord(row);
    case Kind::kChoice: return children_[&column_->Chosen(row) - column_->children.data()](row);
    case Kind::kDecimal: {
      std::array<char, kMaxPrintedBytes> digits{};
      return class_(
          nb::str(digits.data(), PrintFixed(*column_, row, digits.data()) - digits.data()));
    }
    case Kind::kDate: {
      const CivilDate date = CivilOf(column_->Integer(row));
      return Checked(PyDate_FromDate(date.year, date.month, date.day));
    }
    case Kind::kDayInterval: {
      const int64_t micros = column_->Integer(row);
      return Checked(PyDelta_FromDSU(DayOf(micros), TimeOfDay(micros) / kMicrosPerSecond,
                                     TimeOfDay(micros) % kMicrosPerSecond));
    }
    case Kind::kArray: {
      nb::list elements;
      for (int32_t i = column_->Offset(row); i < column_->Offset(row + 1); ++i)
        elements.append(children_[0](i));
      return elements;
    }
    case Kind::kMap: {
      nb::dict entries;
      for (int32_t i = column_->Offset(row); i < column_->Offset(row + 1); ++i)
        entries[children_[0](i)] = children_[1](i);
      return entries;
    }
    default: return nb::int_(column_->Integer(row));
  }
}

/// Goes round Row's own constructor, which would take most of the time.
nb::object ObjectMaker::MakeRow(int64_t row) const {
  static PyObject* const kFields = PyUnicode_InternFromString("__fields__");
  auto* type = reinterpret_cast<PyTypeObject*>(class_.ptr());
  nb::object made = Checked(type->tp_alloc(type, std::ssize(children_)));
  for (int64_t i = 0; i < std::ssize(children_); ++i)
    PyTuple_SET_ITEM(made.ptr(), i, children_[i](row).release().ptr());
  if (PyObject_GenericSetAttr(made.ptr(), kFields, field_names_.ptr()) != 0)
    throw nb::python_error();
  return made;
}

nb::object ObjectMaker::MakeRecord(int64_t row) const {
  nb::object made =
      Checked(PyDict_Type.tp_new(reinterpret_cast<PyTypeObject*>(class_.ptr()), nullptr, nullptr));
  for (const ObjectMaker& field : children_) {
    if (field.column_->present.Get(row) &&
        PyDict_SetItem(made.ptr(), field.name_.ptr(), field(row).ptr()) != 0)
      throw nb::python_error();
  }
  return made;
}

nb::object ColumnForNumpy(const Column& column) {
  if (ValueWidth(column.kind) == 0 || column.kind == Kind::kDecimal || column.kind == Kind::kDate ||
      column.kind == Kind::kMonthInterval) {
    const ObjectMaker make(column);
    nb::list objects;
    for (int64_t row = 0; row < column.length; ++row) objects.append(make(row));
    return objects;
  }
  const nb::bytearray values(column.values.padded_data(), column.values.size());
  if (column.valid.CountClear(column.length) == 0) return nb::make_tuple(values, nb::none());
  Buffer flags;
  flags.Resize(column.length);
  column.valid.AddTo(flags.As<uint8_t>(), column.length);
  return nb::make_tuple(values, nb::bytes(flags.data(), flags.size()));
}

}  // namespace mastic
