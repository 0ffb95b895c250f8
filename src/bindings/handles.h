#pragma once

// What the files of the extension module share. Its types are declared in
// python/mastic/_native.pyi.

#include <nanobind/nanobind.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "engine/frame.h"
#include "expr/syntax.h"
#include "jobs/job_run.h"
#include "sql/relation.h"

namespace mastic {

namespace nb = nanobind;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

// Each handle holds the run, which must outlive what it refers to.

struct FrameHandle {
  std::shared_ptr<JobRun> run;
  std::shared_ptr<Frame> frame;

  FrameHandle With(std::shared_ptr<Frame> next) const { return {run, std::move(next)}; }
  FrameHandle Then(TransformPtr step) const { return With(frame->Then(std::move(step))); }
};

struct RelationHandle {
  std::shared_ptr<JobRun> run;
  Relation relation;

  SqlContext& context() const { return run->sql(); }
  /// The next DataFrame.
  RelationHandle With(Relation next) const { return {run, Stamped(std::move(next))}; }
};

/// Python's object for an ExprPtr, so that C++ never holds Python's.
struct ExprHandle {
  ExprPtr expr;
};

/// Anything but a container, number or boolean is taken as its text, as a pathlib.Path is.
Json ToJson(nb::handle value, int depth = 0);
/// The Arrow stream of struct columns of one type. Call it with the GIL.
nb::capsule ExportStream(std::vector<Column> parts);
/// The two capsules of __arrow_c_array__(), and the column of an object that has that method.
nb::tuple ExportArray(Column records);
Column ImportArray(nb::handle object);

/// A reference that any thread may let go of.
std::shared_ptr<PyObject> HoldObject(nb::handle object);

void BindTransforms(nb::class_<FrameHandle>& frame);
void BindFrame(nb::module_& module);
void BindQuality(nb::module_& module);
void BindRun(nb::module_& module);
void BindExpressions(nb::module_& module);
void BindRelation(nb::module_& module);
void BindSpark(nb::module_& module);
void BindCluster(nb::module_& module);

}  // namespace mastic

// NOLINTBEGIN(readability-identifier-naming): nanobind's names.
template <>
struct nanobind::detail::type_caster<mastic::ExprPtr> {
  NB_TYPE_CASTER(mastic::ExprPtr, const_name("Expr"))

  bool from_python(handle source, uint8_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    if (!isinstance<mastic::ExprHandle>(source)) return false;
    value = inst_ptr<mastic::ExprHandle>(source)->expr;
    return true;
  }
  static handle from_cpp(const mastic::ExprPtr& expr, rv_policy /*policy*/,
                         cleanup_list* cleanup) noexcept {
    return make_caster<mastic::ExprHandle>::from_cpp(mastic::ExprHandle{expr}, rv_policy::move,
                                                     cleanup);
  }
};
// NOLINTEND(readability-identifier-naming)
