#include "bindings/handles.h"

#include <arrow/array.h>
#include <arrow/c/abi.h>
#include <arrow/c/bridge.h>
#include <arrow/chunked_array.h>

#include <nlohmann/json.hpp>

#include "frame/arrow_bridge.h"

namespace mastic {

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
    const arrow::Status status =
        arrow::ExportChunkedArray(std::make_shared<arrow::ChunkedArray>(arrays), stream.get());
    if (!status.ok()) throw IoError("{}", status.message());
  }
  return {stream.release(), "arrow_array_stream", [](void* pointer) noexcept {
            const std::unique_ptr<ArrowArrayStream> owned(static_cast<ArrowArrayStream*>(pointer));
            if (owned->release != nullptr) owned->release(owned.get());
          }};
}

}  // namespace mastic
