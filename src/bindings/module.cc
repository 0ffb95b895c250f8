// The extension module mastic._native: its errors and its plain functions.

#include <nanobind/stl/function.h>

#include "base/stop.h"
#include "bindings/handles.h"
#include "cli/cli.h"
#include "jobs/worker.h"
#include "storage/aws_settings.h"

namespace mastic {
namespace {

void TranslateError(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::module_ errors = nb::module_::import_("mastic.errors");
    const std::string_view text = error.what();
    const auto message = nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
    const std::map<ErrorKind, const char*> classes = {
        {ErrorKind::kSyntax, "ParseException"},
        {ErrorKind::kAnalysis, "AnalysisException"},
        {ErrorKind::kCallback, "PythonException"},
        {ErrorKind::kUnsupported, "UnsupportedError"},
        {ErrorKind::kNotFound, "NotFoundError"},
        {ErrorKind::kConflict, "ConflictError"},
        {ErrorKind::kOutcomeUnknown, "OutcomeUnknownError"},
        {ErrorKind::kStopped, "Stopped"}};
    PyErr_SetObject(
        errors.attr(classes.contains(error.kind()) ? classes.at(error.kind()) : "MasticError")
            .ptr(),
        message.ptr());
  }
}

}  // namespace
}  // namespace mastic

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's signature.
NB_MODULE(_native, module) {
  mastic::RetainFreedBuffers();
  mastic::SetInterpreter(
      nanobind::cast<std::string>(nanobind::module_::import_("sys").attr("executable")));
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(mastic::TranslateError);
  mastic::BindFrame(module);
  mastic::BindRun(module);
  mastic::BindQuality(module);
  mastic::BindExpressions(module);
  mastic::BindRelation(module);
  mastic::BindSpark(module);
  mastic::BindCluster(module);
  module.attr("version") = MASTIC_VERSION;
  module.def("main", &mastic::RunCommandLine);
  module.def("is_aws_url", &mastic::IsAwsUrl);
  module.def("stop_on_signals", &mastic::StopOnSignals);
  module.def("resolve_options",
             [](const std::vector<std::string>& words, const std::vector<std::string>& names) {
               return mastic::Arguments(words).Resolve(names);
             });
}
