#include "bindings/from_python.h"

#include <datetime.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <array>
#include <ctime>

#include "base/error.h"
#include "base/text.h"
#include "eval/decimal.h"
#include "expr/types.h"
#include "frame/time/calendar.h"
#include "frame/value_parser.h"
#include "frame/value_printer.h"

namespace mastic {
namespace {

namespace nb = nanobind;

std::string_view TextOf(nb::handle text) {
  Py_ssize_t size = 0;
  const char* bytes = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
  if (bytes == nullptr) throw nb::python_error();
  return {bytes, static_cast<size_t>(size)};
}

int64_t DaysOfDate(PyObject* date) {
  return DaysOf({PyDateTime_GET_YEAR(date), PyDateTime_GET_MONTH(date), PyDateTime_GET_DAY(date)});
}

Int128 MicrosOfDelta(PyObject* delta) {
  return Int128{PyDateTime_DELTA_GET_DAYS(delta)} * kMicrosPerDay +
         PyDateTime_DELTA_GET_SECONDS(delta) * kMicrosPerSecond +
         PyDateTime_DELTA_GET_MICROSECONDS(delta);
}

/// An instant without a zone is in the process's own.
int64_t MicrosOfDateTime(nb::handle value, bool is_instant) {
  PyObject* time = value.ptr();
  const int seconds = PyDateTime_DATE_GET_HOUR(time) * 3600 +
                      PyDateTime_DATE_GET_MINUTE(time) * 60 + PyDateTime_DATE_GET_SECOND(time);
  const int64_t wall = DaysOfDate(time) * kMicrosPerDay + seconds * kMicrosPerSecond +
                       PyDateTime_DATE_GET_MICROSECOND(time);
  if (!is_instant) return wall;
  const nb::object offset =
      PyDateTime_DATE_GET_TZINFO(time) == Py_None ? nb::none() : value.attr("utcoffset")();
  if (!offset.is_none()) return wall - static_cast<int64_t>(MicrosOfDelta(offset.ptr()));
  const std::time_t as_utc = FloorDivide(wall, kMicrosPerSecond);
  std::tm fields{};
  gmtime_r(&as_utc, &fields);
  fields.tm_isdst = -1;
  return std::mktime(&fields) * kMicrosPerSecond + PyDateTime_DATE_GET_MICROSECOND(time);
}

template <typename T>
bool PushInteger(nb::handle value, Column& to) {
  int overflow = 0;
  const int64_t number = PyLong_AsLongLongAndOverflow(value.ptr(), &overflow);
  if (overflow != 0 || number != static_cast<T>(number))
    throw nb::value_error(fmt::format("[VALUE_OUT_OF_BOUNDS] {} does not fit the type {}",
                                      TextOf(nb::str(value)), TypeName(TypeOf(to)))
                              .c_str());
  to.Push(static_cast<T>(number));
  return true;
}

bool PushDecimal(nb::handle value, Column& to) {
  const auto unscaled =
      WithinDigits(ParseDecimal(TextOf(nb::str(value)), to.scale, Rounding::kHalfUp), to.precision);
  if (unscaled) to.Push(*unscaled);
  return unscaled.has_value();
}

/// Any value can become text, and does as in Java.
void PushText(nb::handle value, Kind kind, Column& to) {
  std::array<char, kMaxPrintedBytes> digits{};
  if (kind == Kind::kString) return to.PushBytes(TextOf(value));
  if (kind == Kind::kBoolean) return to.PushBytes(value.is(Py_True) ? "true" : "false");
  if (kind == Kind::kDouble)
    return to.PushBytes(
        {digits.data(), PrintDouble(PyFloat_AS_DOUBLE(value.ptr()), digits.data())});
  if (kind != Kind::kArray && kind != Kind::kMap) return to.PushBytes(TextOf(nb::str(value)));
  Column parts = MakeColumn(Scalar(Kind::kString));
  std::vector<std::string> texts;
  const auto text_of = [&](nb::handle part) {
    if (Py_EnterRecursiveCall("") != 0) throw nb::python_error();
    const std::shared_ptr<void> leave(nullptr, [](void* /*nothing*/) { Py_LeaveRecursiveCall(); });
    part.is_none() ? parts.PushBytes("null") : PushText(part, KindOfObject(part), parts);
    return std::string(parts.Bytes(parts.length - 1));
  };
  for (const nb::handle item : value)
    texts.push_back(kind == Kind::kArray ? text_of(item)
                                         : text_of(item) + "=" + text_of(value[item]));
  to.PushBytes(kind == Kind::kArray ? "[" + Join(texts) + "]" : "{" + Join(texts) + "}");
}

bool PushFields(nb::handle value, Kind kind, Column& to, Tally* misfits) {
  if (PyTuple_Check(value.ptr()) || kind == Kind::kArray) {
    if (nb::len(value) != to.children.size())
      throw nb::value_error(
          fmt::format("[FIELD_STRUCT_LENGTH_MISMATCH] {} has {}, but its type has {}",
                      Excerpt(TextOf(nb::repr(value))),
                      Counted(static_cast<int64_t>(nb::len(value)), "field"), to.children.size())
              .c_str());
    for (size_t i = 0; i < to.children.size(); ++i)
      PushObject(PySequence_Fast_GET_ITEM(value.ptr(), i), to.children[i], misfits);
  } else {
    const nb::object members =
        kind == Kind::kMap ? nb::borrow(value) : nb::getattr(value, "__dict__", nb::none());
    if (members.is_none()) return false;
    for (Column& field : to.children) PushObject(members.attr("get")(field.name), field, misfits);
  }
  ++to.length;
  return true;
}

/// False if the value is not of the column's type.
bool PushIfFits(nb::handle value, Kind kind, Column& to, Tally* misfits) {
  const auto push = [&](auto stored) { return to.Push(stored), true; };
  PyObject* object = value.ptr();
  switch (to.kind) {
    case Kind::kBoolean: return kind == Kind::kBoolean && push(object == Py_True);
    case Kind::kByte: return kind == Kind::kLong && PushInteger<int8_t>(value, to);
    case Kind::kShort: return kind == Kind::kLong && PushInteger<int16_t>(value, to);
    case Kind::kInt: return kind == Kind::kLong && PushInteger<int32_t>(value, to);
    case Kind::kLong: return kind == Kind::kLong && PushInteger<int64_t>(value, to);
    case Kind::kFloat:
      return kind == Kind::kDouble && push(static_cast<float>(PyFloat_AS_DOUBLE(object)));
    case Kind::kDouble: return kind == Kind::kDouble && push(PyFloat_AS_DOUBLE(object));
    case Kind::kDecimal: return kind == Kind::kDecimal && PushDecimal(value, to);
    case Kind::kDate:
      return (kind == Kind::kDate || kind == Kind::kTimestamp) &&
             push(static_cast<int32_t>(DaysOfDate(object)));
    case Kind::kTimestamp:
    case Kind::kTimestampNtz:
      return kind == Kind::kTimestamp && push(MicrosOfDateTime(value, to.kind == Kind::kTimestamp));
    case Kind::kDayInterval:
      return kind == to.kind &&
             MicrosOfDelta(object) == static_cast<int64_t>(MicrosOfDelta(object)) &&
             push(static_cast<int64_t>(MicrosOfDelta(object)));
    case Kind::kString: return PushText(value, kind, to), true;
    case Kind::kStruct: return IsNested(kind) && PushFields(value, kind, to, misfits);
    case Kind::kBinary:
      if (kind != Kind::kBinary) return false;
      to.PushBytes(
          {PyBytes_Check(object) ? PyBytes_AS_STRING(object) : PyByteArray_AS_STRING(object),
           nb::len(value)});
      return true;
    case Kind::kArray:
      if (kind != Kind::kArray && !PyTuple_Check(object)) return false;
      for (const nb::handle element : value) PushObject(element, to.children[0], misfits);
      return to.EndList(), true;
    case Kind::kMap:
      if (kind != Kind::kMap) return false;
      for (const auto& [key, entry] : nb::borrow<nb::dict>(value)) {
        PushObject(key, to.children[0]);
        PushObject(entry, to.children[1], misfits);
      }
      return to.EndList(), true;
    default: return false;
  }
}

void Infer(nb::handle value, Field& type, int depth);

void InferFields(nb::handle value, Field& type, int depth) {
  const auto add = [&](const std::string& name, nb::handle member) {
    Field* field = FindChild(type, name);
    Infer(member,
          field != nullptr ? *field : type.children.emplace_back(MakeField(name, Kind::kNull)),
          depth + 1);
  };
  if (!PyTuple_Check(value.ptr()) && !PyList_Check(value.ptr())) {
    const nb::object members =
        PyDict_Check(value.ptr()) ? nb::borrow(value) : nb::getattr(value, "__dict__", nb::none());
    if (members.is_none())
      throw nb::type_error(fmt::format("[CANNOT_INFER_SCHEMA_FOR_TYPE] No schema can be inferred "
                                       "for {}. Give the schema, or make each row a tuple.",
                                       TextOf(nb::inst_name(value)))
                               .c_str());
    nb::list keys(members);
    keys.sort();
    for (const nb::handle key : keys) add(std::string(TextOf(key)), members[key]);
    return;
  }
  // The rows' values go by their places, whatever later rows call them.
  for (size_t i = 0; i < nb::len(value); ++i) {
    if (i == type.children.size()) {
      const nb::object names =
          nb::getattr(value, "__fields__", nb::getattr(value, "_fields", nb::none()));
      type.children.push_back(
          MakeField(names.is_none() ? fmt::format("_{}", i + 1) : std::string(TextOf(names[i])),
                    Kind::kNull));
    }
    Infer(PySequence_Fast_GET_ITEM(value.ptr(), i), type.children[i], depth + 1);
  }
}

Field NewType(Kind kind) {
  if (kind == Kind::kDecimal) return DecimalType(kMaxDecimalDigits, 18);
  if (kind == Kind::kDayInterval) return IntervalType(kDays, kSeconds);
  if (kind == Kind::kArray) return ArrayOf({});
  return kind == Kind::kMap ? MapOf({}, {}) : Scalar(kind);
}

void Infer(nb::handle value, Field& type, int depth) {
  if (depth > kMaxNesting)
    throw BadInput("The values nest deeper than the limit of {}", kMaxNesting);
  const Kind kind = KindOfObject(value);
  if (kind == Kind::kNull) return;
  if (kind != type.kind) {
    const bool as_text =
        std::max(kind, type.kind) == Kind::kString ||
        (std::min(kind, type.kind) == Kind::kString && std::max(kind, type.kind) == Kind::kBinary);
    if (type.kind != Kind::kNull && !as_text)
      throw nb::type_error(
          fmt::format(
              "[CANNOT_MERGE_TYPE] The field {} holds both {} and {}. Give its values one type.",
              type.name, TypeName(type), TypeName(NewType(kind)))
              .c_str());
    type = WithNullable(Named(type.name, NewType(as_text ? Kind::kString : kind)), type.nullable);
  }
  if (kind == Kind::kStruct) return InferFields(value, type, depth);
  if (!IsList(kind)) return;
  for (const nb::handle item : value) {
    Infer(item, type.children[0], depth + 1);
    if (kind == Kind::kMap) Infer(value[item], type.children[1], depth + 1);
  }
}

}  // namespace

Kind KindOfObject(nb::handle value) {
  PyObject* object = value.ptr();
  if (value.is_none()) return Kind::kNull;
  if (PyUnicode_Check(object)) return Kind::kString;
  if (PyLong_Check(object)) return PyBool_Check(object) ? Kind::kBoolean : Kind::kLong;
  if (PyFloat_Check(object)) return Kind::kDouble;
  if (PyTuple_Check(object)) return Kind::kStruct;
  if (PyList_Check(object)) return Kind::kArray;
  if (PyDict_Check(object)) return Kind::kMap;
  if (PyBytes_Check(object) || PyByteArray_Check(object)) return Kind::kBinary;
  if (std::string_view(Py_TYPE(object)->tp_name) == "decimal.Decimal") return Kind::kDecimal;
  if (PyDateTimeAPI == nullptr) PyDateTime_IMPORT;
  if (PyDateTime_Check(object)) return Kind::kTimestamp;
  if (PyDate_Check(object)) return Kind::kDate;
  return PyDelta_Check(object) ? Kind::kDayInterval : Kind::kStruct;
}

void PushObject(nb::handle value, Column& to, Tally* misfits) {
  const Kind kind = KindOfObject(value);
  if (kind == Kind::kNull && !to.nullable && misfits == nullptr)
    throw nb::value_error(
        fmt::format("[FIELD_NOT_NULLABLE] The field {} is not nullable, but is given None", to.name)
            .c_str());
  if (kind == Kind::kNull) return to.PushNulls(1);
  if (PushIfFits(value, kind, to, misfits)) return;
  const std::string shown = Excerpt(TextOf(nb::repr(value)));
  if (misfits == nullptr)
    throw nb::type_error(
        fmt::format("[FIELD_DATA_TYPE_UNACCEPTABLE] The field {} is {}, and cannot take the {} {}",
                    to.name, TypeName(TypeOf(to)), TextOf(nb::inst_name(value)), shown)
            .c_str());
  misfits->Add("Results of a UDF that are not of its return type became null", 1, shown);
  to.PushNulls(1);
}

void InferRecordType(nb::handle record, Field& schema) { InferFields(record, schema, 0); }

Column LiteralValue(nb::handle value) {
  Field type = NewType(KindOfObject(value));
  if (IsNested(type.kind))
    throw nb::type_error(fmt::format("[UNSUPPORTED_FEATURE.LITERAL_TYPE] A {} cannot be a literal",
                                     TextOf(nb::inst_name(value)))
                             .c_str());
  if (int32_t narrow = 0; type.kind == Kind::kLong && nb::try_cast(value, narrow))
    type.kind = Kind::kInt;
  if (type.kind == Kind::kDecimal) {
    const nb::object parts = value.attr("as_tuple")();
    int exponent = 0;
    nb::try_cast(parts[2], exponent);
    const int scale = std::clamp(-exponent, 0, kMaxDecimalDigits);
    type = DecimalType(
        std::clamp(static_cast<int>(nb::len(nb::object(parts[1]))) + std::max(exponent, 0), scale,
                   kMaxDecimalDigits),
        scale);
  }
  Column column = MakeColumn(type);
  PushObject(value, column);
  return column;
}

}  // namespace mastic
