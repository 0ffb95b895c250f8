#include "bindings/callbacks.h"

#include <algorithm>

#include "base/packing.h"
#include "base/text.h"
#include "bindings/handles.h"
#include "bindings/record_gatherer.h"
#include "bindings/to_python.h"
#include "transforms/conversion.h"
#include "transforms/fields.h"

namespace mastic {
namespace {

class RecordCallback : public Transform {
 public:
  RecordCallback(std::string_view transform, nb::handle function, std::optional<FieldUse> use)
      : transform_(transform), function_(HoldObject(function)), use_(std::move(use)) {
    recipe = {std::string(transform), Pack(use_), function_};
  }

  Projection Needs(const Projection& later) const override {
    if (!use_) return {};
    std::vector<FieldPath> paths;
    for (const std::string& name : use_->used) paths.push_back({name});
    return WholeFields(later, paths);
  }

 protected:
  bool Sees(const std::string& name) const {
    return !use_ || std::ranges::count(use_->used, name) > 0;
  }
  bool MayChange(const Column& field) const {
    return Sees(field.name) &&
           (!use_ || IsNested(field.kind) || std::ranges::count(use_->changed, field.name) > 0);
  }

  /// Gives `take` each row, its record and the function's result. A row for which either raises
  /// is bad, unless `forgives` the exception. Call it with the GIL.
  template <typename Take, typename Forgives>
  BadRows CallForEach(const Column& records, TaskLog& log, Take take, Forgives forgives) const {
    ObjectMaker make(records, ObjectMaker::kRecords);
    make.KeepFields([&](const std::string& name) { return Sees(name); });
    BadRows bad_rows;
    // Unless bad records are kept, the first ends the pass.
    for (int64_t row = 0; row < records.length && (bad_rows.empty() || log.keep_bad_record);
         ++row) {
      try {
        const nb::object record = make(row);
        const nb::object result = nb::steal(PyObject_CallOneArg(function_.get(), record.ptr()));
        if (!result) throw nb::python_error();
        take(row, record, result, bad_rows);
      } catch (const nb::python_error& error) {
        const std::string cause =
            fmt::format("The function of {} raised {}", transform_, Describe(error));
        if (!error.matches(PyExc_Exception)) throw Error(ErrorKind::kCallback, cause);
        if (!forgives(error)) bad_rows[row] = cause;
      }
    }
    return bad_rows;
  }

 private:
  std::string_view transform_;
  std::shared_ptr<PyObject> function_;
  std::optional<FieldUse> use_;
};

class Filter : public RecordCallback {
 public:
  Filter(nb::handle function, std::optional<FieldUse> use)
      : RecordCallback("Filter", function, std::move(use)) {}

  void Apply(Batch& batch, TaskLog& log) const override {
    if (batch.rows() == 0) return;
    std::vector<char> kept(batch.rows());
    const auto take = [&](int64_t row, nb::handle /*record*/, nb::handle result,
                          BadRows& /*bad_rows*/) {
      const int truth = PyObject_IsTrue(result.ptr());
      if (truth < 0) throw nb::python_error();
      kept[row] = static_cast<char>(truth);
    };
    // Scripts rely on this to drop the records that lack a field, or have a null in it.
    const auto forgives = [&](const nb::python_error& error) {
      for (PyObject* kind : {PyExc_KeyError, PyExc_ValueError, PyExc_TypeError}) {
        if (!error.matches(kind)) continue;
        log.tally.Add(fmt::format("Filter: records for which the function raised {} were left out",
                                  nb::type_name(kind).c_str()),
                      1, Excerpt(Describe(error)));
        return true;
      }
      return false;
    };
    const BadRows bad_rows =
        (nb::gil_scoped_acquire(), CallForEach(batch.records, log, take, forgives));
    RejectRows(bad_rows, batch.records, batch, log, std::move(kept));
  }
};

class Map : public RecordCallback {
 public:
  Map(nb::handle function, std::optional<FieldUse> use)
      : RecordCallback("Map", function, std::move(use)) {}

  bool follows_values() const override { return true; }

  void Apply(Batch& batch, TaskLog& log) const override {
    Column input = std::exchange(batch.records, MakeColumn(MakeSchema()));
    if (input.length == 0) return;
    // Where the function gave back its argument, which stands for the whole record.
    std::vector<int32_t> returned(input.length, -1);
    BadRows bad_rows;
    batch.records = Call(input, returned, bad_rows, log);
    batch.types_follow_values = true;
    const Column as_it_was = bad_rows.empty() ? Column() : input;
    if (std::ranges::max(returned) >= 0) AddUnchanged(std::move(input), returned, batch.records);
    RejectRows(bad_rows, as_it_was, batch, log);
  }

 private:
  Column Call(const Column& input, std::vector<int32_t>& returned, BadRows& bad_rows,
              TaskLog& log) const {
    const nb::gil_scoped_acquire gil;
    std::string fault;
    RecordGatherer results("", fault);
    const auto take = [&](int64_t row, nb::handle record, nb::handle result, BadRows& bad) {
      if (result.is(record)) returned[row] = static_cast<int32_t>(row);
      if (PyDict_Check(result.ptr()) && (result.is(record) || PyDict_GET_SIZE(result.ptr()) > 0)) {
        results.Set(row, result, {&input, row});
      } else {
        fault = fmt::format("The function of Map must return a record, not {}",
                            Excerpt(nb::repr(result).c_str()));
      }
      if (!fault.empty()) bad[row] = std::exchange(fault, "");
    };
    bad_rows =
        CallForEach(input, log, take, [](const nb::python_error& /*error*/) { return false; });
    return results.FinishRecords(input.length);
  }

  /// Puts the fields that the function could not change back in their places.
  void AddUnchanged(Column input, const std::vector<int32_t>& returned, Column& records) const {
    const bool always_returned = std::ranges::min(returned) >= 0;
    std::vector<Column> fields;
    for (Column& field : input.children) {
      const auto made = std::ranges::find(records.children, field.name, &Column::name);
      std::vector<Column> values;
      if (!MayChange(field) && (always_returned || !Sees(field.name)))
        values.push_back(always_returned ? std::move(field) : OnlyIn(returned, field));
      if (made != records.children.end()) {
        if (values.empty() || !always_returned) values.push_back(std::move(*made));
        records.children.erase(made);
      }
      if (!values.empty()) fields.push_back(Overlay(std::move(values)));
    }
    std::ranges::move(records.children, std::back_inserter(fields));
    records.children = std::move(fields);
  }

  static Column OnlyIn(const std::vector<int32_t>& rows, const Column& field) {
    Column kept = TakeOrNull(field, rows);
    for (int64_t row = 0; row < kept.length; ++row) {
      if (rows[row] < 0) kept.present.Clear(row);
    }
    return kept;
  }
};

}  // namespace

TransformPtr MakeFilter(nb::handle function, std::optional<FieldUse> use) {
  return std::make_shared<Filter>(function, std::move(use));
}

TransformPtr MakeMap(nb::handle function, std::optional<FieldUse> use) {
  return std::make_shared<Map>(function, std::move(use));
}

TransformPtr RemakeCallback(const Recipe& recipe) {
  return (recipe.maker == "Filter" ? MakeFilter : MakeMap)(
      static_cast<PyObject*>(recipe.function.get()),
      Unpack<std::optional<FieldUse>>(recipe.arguments));
}

std::string Describe(const nb::python_error& error) {
  const nb::str text(error.value());
  const auto bytes =
      nb::steal<nb::bytes>(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "replace"));
  return fmt::format("{}: {}", nb::inst_name(error.value()).c_str(), bytes.c_str());
}

}  // namespace mastic
