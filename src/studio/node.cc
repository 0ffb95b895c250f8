#include "studio/node.h"

#include "base/text.h"

namespace mastic {

std::string Node::Text(const char* member) const {
  std::string text = settings.value(member, "");
  if (Trim(text).empty()) throw BadInput("{} is required", member);
  return text;
}

const Json& Node::List(const char* member, const char* item) const {
  if (!settings.contains(member) || settings[member].empty())
    throw BadInput("Add at least one {}", item);
  return RequiredList(settings, member, std::numeric_limits<size_t>::max());
}

const std::string& Node::Input(const std::string& input_id) const {
  for (const Node* node : inputs) {
    if (node->id == input_id) return node->variable;
  }
  throw BadInput("The node {} is not one of its inputs", Excerpt(input_id));
}

std::string Node::Assign(const std::string& function, PythonArguments arguments) const {
  // Glue's graph has no member for a source without a bookmark, such as a table to look rows up in.
  if (!inputs.empty() || !id.ends_with("-whole"))
    arguments.emplace_back("transformation_ctx", context());
  return PythonCall(variable + " = " + function, arguments);
}

std::string Node::AssignDataFrame(const std::string& source) const {
  script->imports.insert("from awsglue.dynamicframe import DynamicFrame");
  return PythonCall(variable + " = DynamicFrame.fromDF",
                    {{"dataframe", source}, {"glue_ctx", "glueContext"}, {"name", context()}});
}

}  // namespace mastic
