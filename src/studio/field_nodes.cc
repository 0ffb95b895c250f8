// The nodes that change which columns there are.

#include <algorithm>

#include "base/text.h"
#include "studio/node.h"

namespace mastic {
namespace {

/// A child's FromPath and ToKey may or may not repeat its parent's.
void AddMappings(const Json& mappings, const std::vector<std::string>& from_parent,
                 const std::string& to_parent, std::string& lines) {
  for (const Json& mapping : mappings) {
    if (mapping.value("Dropped", false)) continue;
    std::vector<std::string> from = mapping.value("FromPath", Json::array());
    if (from.empty()) throw BadInput("A mapping has no FromPath");
    std::string to = mapping.value("ToKey", from.back());
    if (to.empty()) throw BadInput("The column {} needs a name", Excerpt(from.back()));
    if (to == from.back()) to = FieldPath(Json::array({to}));
    if (!to.starts_with(to_parent)) to.insert(0, to_parent);
    if (from.size() <= from_parent.size() ||
        !std::equal(from_parent.begin(), from_parent.end(), from.begin()))
      from.insert(from.begin(), from_parent.begin(), from_parent.end());
    if (const Json children = mapping.value("Children", Json::array()); !children.empty()) {
      AddMappings(children, from, to + ".", lines);
      continue;
    }
    const std::string from_type = RequiredName(mapping, "FromType");
    lines += fmt::format("        ({}, {}, {}, {}),\n", PythonLiteral(FieldPath(from)),
                         PythonLiteral(from_type), PythonLiteral(to),
                         PythonLiteral(mapping.value("ToType", from_type)));
  }
}

std::string ApplyMapping(const Node& node) {
  std::string lines;
  AddMappings(node.List("Mapping", "column"), {}, "", lines);
  if (lines.empty()) throw BadInput("Keep at least one column");
  return node.Assign("ApplyMapping.apply",
                     {{"frame", node.input()}, {"mappings", "[\n" + lines + "    ]"}});
}

/// SelectFields, DropFields and SplitFields are named as their classes are.
std::string OnPaths(const Node& node) {
  return node.Assign(node.type + ".apply",
                     {{"frame", node.input()},
                      {"paths", PythonLiteral(FieldPaths(node.List("Paths", "column")))}});
}

std::string RenameField(const Node& node) {
  return node.Assign("RenameField.apply",
                     {{"frame", node.input()},
                      {"old_name", PythonLiteral(FieldPath(node.List("SourcePath", "column")))},
                      {"new_name", PythonLiteral(FieldPath(node.List("TargetPath", "new name")))}});
}

constexpr const char* kDropNulls = R"(def dropNullFields(frame, null_values, transformation_ctx):
    rows = frame.toDF()

    def is_null(name):
        column = rows["`" + name.replace("`", "``") + "`"]
        found = rows.select(column).distinct().limit(len(null_values) + 2).collect()
        return all(row[0] is None or row[0] in null_values for row in found)

    names = [name for name in rows.columns if is_null(name)]
    paths = ["`" + name.replace("`", "``") + "`" for name in names]
    return DropFields.apply(frame=frame, paths=paths, transformation_ctx=transformation_ctx)
)";

std::string DropNullFields(const Node& node) {
  const Json boxes = node.settings.value("NullCheckBoxList", Json::object());
  Json values = Json::array();
  if (boxes.value("IsEmpty", false)) values.push_back("");
  if (boxes.value("IsNullString", false)) values.push_back("null");
  if (boxes.value("IsNegOne", false)) values.push_back(-1);
  for (const Json& field : node.settings.value("NullTextList", Json::array())) {
    const std::string text = field.at("Value");
    const bool is_text = field.value("/Datatype/Id"_json_pointer, "string") == "string";
    const Json value =
        is_text ? Json(text) : Json::parse(text, nullptr, /*allow_exceptions=*/false);
    if (!value.is_primitive() || value.is_discarded())
      throw BadInput("{} is not a value of its type", Excerpt(text));
    values.push_back(value);
  }
  node.script->functions["dropNullFields"] = kDropNulls;
  return node.Assign("dropNullFields",
                     {{"frame", node.input()}, {"null_values", PythonLiteral(values)}});
}

}  // namespace

NodeTypes FieldNodeTypes() {
  return {{"ApplyMapping", {ApplyMapping}}, {"SelectFields", {OnPaths}},
          {"DropFields", {OnPaths}},        {"SplitFields", {OnPaths, 1, 1, NodeType::kCollection}},
          {"RenameField", {RenameField}},   {"DropNullFields", {DropNullFields}}};
}

}  // namespace mastic
