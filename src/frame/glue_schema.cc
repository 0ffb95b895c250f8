#include "frame/glue_schema.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/json.h"
#include "frame/merge.h"
#include "frame/type_names.h"

namespace mastic {
namespace {

Field TypeOfJson(const Json& json, std::string name, int depth) {
  if (depth > kMaxNesting)
    throw BadInput("The schema nests deeper than the limit of {}", kMaxNesting);
  const std::string kind = json.at("dataType");
  Field type = MakeField(std::move(name), Kind::kNull);
  if (kind == "struct") {
    type.kind = Kind::kStruct;
    for (const Json& field : json.at("fields"))
      type.children.push_back(TypeOfJson(field.at("container"), field.at("name"), depth + 1));
  } else if (kind == "array" || kind == "set") {
    type.kind = Kind::kArray;
    type.children = {TypeOfJson(json.at("elementType"), "element", depth + 1)};
  } else if (kind == "map") {
    type.kind = Kind::kMap;
    type.children = {MakeField("key", Kind::kString),
                     TypeOfJson(json.at("valueType"), "value", depth + 1)};
  } else if (kind == "choice") {
    for (const Json& choice : json.at("choices"))
      MergeType(TypeOfJson(choice, "", depth + 1), type);
  } else if (kind == "decimal") {
    MergeType(ParseType(fmt::format("decimal({},{})", json.value("precision", 10),
                                    json.value("scale", 2))),
              type);
  } else if (kind != "unknown") {
    type.kind = kind == "enum" ? Kind::kString : ParseType(kind).kind;
  }
  return type;
}

Json JsonOfType(const Field& type) {
  Json json = {{"dataType", KindName(type.kind)}, {"properties", Json::object()}};
  if (type.kind == Kind::kDecimal)
    json.update({{"precision", type.precision}, {"scale", type.scale}});
  if (IsList(type.kind))
    json[type.kind == Kind::kMap ? "valueType" : "elementType"] = JsonOfType(type.children.back());
  if (type.kind == Kind::kStruct) json["fields"] = Json::array();
  for (const Field& child : type.children) {
    if (type.kind == Kind::kChoice) json["choices"].push_back(JsonOfType(child));
    if (type.kind == Kind::kStruct)
      json["fields"].push_back(
          {{"name", child.name}, {"container", JsonOfType(child)}, {"properties", Json::object()}});
  }
  return json;
}

}  // namespace

Field ParseGlueSchema(std::string_view text) try {
  Field schema = TypeOfJson(Json::parse(text), "", 0);
  if (schema.kind != Kind::kStruct) throw BadInput("The schema must be a StructType");
  return schema;
} catch (const Json::exception& error) {
  throw BadInput("The schema cannot be read: {}", error.what())
      .Hint("Give json.dumps(schema.jsonValue()) of a StructType from awsglue.gluetypes.");
}

std::string PrintGlueSchema(const Field& schema) { return JsonOfType(schema).dump(); }

}  // namespace mastic
