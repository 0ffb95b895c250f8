#include "bindings/type_tuples.h"

#include <nanobind/stl/string.h>

#include <algorithm>
#include <array>

#include "base/error.h"

namespace mastic {
namespace {

namespace nb = nanobind;

/// By Kind.
constexpr std::array<std::string_view, 19> kTypeNames = {"void",
                                                         "boolean",
                                                         "byte",
                                                         "short",
                                                         "integer",
                                                         "long",
                                                         "float",
                                                         "double",
                                                         "decimal",
                                                         "date",
                                                         "timestamp",
                                                         "timestamp_ntz",
                                                         "yearmonthinterval",
                                                         "daytimeinterval",
                                                         "string",
                                                         "binary",
                                                         "array",
                                                         "map",
                                                         "struct"};

}  // namespace

Field FieldOf(nb::handle tuple, int depth) {
  if (depth > kMaxNesting)
    throw BadInput("The type nests deeper than the limit of {}", kMaxNesting);
  const auto kind = nb::cast<std::string>(tuple[1]);
  const auto* known = std::ranges::find(kTypeNames, kind);
  if (known == kTypeNames.end()) throw Unsupported("The type {} is not supported", kind);
  Field field{{nb::cast<std::string>(tuple[0]), static_cast<Kind>(known - kTypeNames.begin()),
               nb::cast<int>(tuple[2]), nb::cast<int>(tuple[3]), nb::cast<bool>(tuple[4])},
              {}};
  if (field.kind == Kind::kDecimal && (field.precision < 1 || field.precision > kMaxDecimalDigits ||
                                       field.scale < 0 || field.scale > field.precision))
    throw BadQuery("There is no type decimal({},{})", field.precision, field.scale)
        .Hint("A decimal has 1 to 38 digits, of which the scale is a part.");
  for (const nb::handle child : tuple[5]) field.children.push_back(FieldOf(child, depth + 1));
  return field;
}

nb::tuple TupleOf(const Field& field) {
  nb::list children;
  for (const Field& child : field.children) children.append(TupleOf(child));
  return nb::make_tuple(field.name, kTypeNames.at(static_cast<size_t>(field.kind)).data(),
                        field.precision, field.scale, field.nullable, children);
}

}  // namespace mastic
