#include "bindings/handles.h"

#include <arrow/array.h>
#include <arrow/c/abi.h>
#include <arrow/c/bridge.h>
#include <arrow/chunked_array.h>

#include <nlohmann/json.hpp>

#include "frame/arrow_bridge.h"

namespace mastic {
namespace {

void CheckArrow(const arrow::Status& status) {
  if (!status.ok()) throw IoError("{}", status.message());
}

template <typename ArrowStruct>
nb::capsule CapsuleOf(std::unique_ptr<ArrowStruct> exported, const char* name) {
  return {exported.release(), name, [](void* pointer) noexcept {
            const std::unique_ptr<ArrowStruct> owned(static_cast<ArrowStruct*>(pointer));
            if (owned->release != nullptr) owned->release(owned.get());
          }};
}

}  // namespace

Json ToJson(nb::handle value, int depth) {
  if (depth > kMaxNesting) throw BadInput("The options nest too deeply");
  if (value.is_none()) return nullptr;
  if (nb::isinstance<nb::bool_>(value)) return nb::cast<bool>(value);
  if (nb::isinstance<nb::dict>(value)) {
    Json object = Json::object();
    for (const auto& [key, member] : nb::borrow<nb::dict>(value))
      object[nb::cast<std::string>(nb::str(key))] = ToJson(member, depth + 1);
    return object;
  }
  if (nb::isinstance<nb::list>(value) || nb::isinstance<nb::tuple>(value) ||
      nb::isinstance<nb::set>(value)) {
    Json array = Json::array();
    for (const nb::handle item : value) array.push_back(ToJson(item, depth + 1));
    return array;
  }
  return nb::cast<std::string>(nb::str(value));
}

std::shared_ptr<PyObject> HoldObject(nb::handle object) {
  return {object.inc_ref().ptr(), [](PyObject* held) {
            if (!nb::is_alive()) return;
            const nb::gil_scoped_acquire gil;
            Py_DECREF(held);
          }};
}

nb::capsule ExportStream(std::vector<Column> parts) {
  auto stream = std::make_unique<ArrowArrayStream>();
  {
    const nb::gil_scoped_release release;
    arrow::ArrayVector arrays;
    for (Column& records : parts) arrays.push_back(ToArrow(std::move(records)));
    CheckArrow(
        arrow::ExportChunkedArray(std::make_shared<arrow::ChunkedArray>(arrays), stream.get()));
  }
  return CapsuleOf(std::move(stream), "arrow_array_stream");
}

nb::tuple ExportArray(Column records) {
  auto schema = std::make_unique<ArrowSchema>();
  auto array = std::make_unique<ArrowArray>();
  CheckArrow(arrow::ExportArray(*ToArrow(std::move(records)), array.get(), schema.get()));
  return nb::make_tuple(CapsuleOf(std::move(schema), "arrow_schema"),
                        CapsuleOf(std::move(array), "arrow_array"));
}

Column ImportArray(nb::handle object) {
  const auto [schema, array] =
      nb::cast<std::pair<nb::capsule, nb::capsule>>(object.attr("__arrow_c_array__")());
  const auto imported = arrow::ImportArray(static_cast<ArrowArray*>(array.data()),
                                           static_cast<ArrowSchema*>(schema.data()));
  CheckArrow(imported.status());
  Tally tally;
  return FromArrow("", **imported, tally);
}

}  // namespace mastic
