// The nodes that hold SQL, rules or Python, and the one that takes a frame from their results.

#include "base/text.h"
#include "studio/node.h"

namespace mastic {
namespace {

constexpr const char* kSqlQuery =
    R"(def sparkSqlQuery(glueContext, query, mapping, transformation_ctx):
    for alias in mapping:
        mapping[alias].toDF().createOrReplaceTempView(alias)
    return DynamicFrame.fromDF(glueContext.spark_session.sql(query), glueContext, transformation_ctx)
)";

/// A dictionary of frames, from pairs of a name and an input's ID.
std::string FramesByName(const Node& node,
                         const std::vector<std::pair<std::string, std::string>>& pairs) {
  std::vector<std::string> items;
  items.reserve(pairs.size());
  for (const auto& [name, id] : pairs) items.push_back(PythonLiteral(name) + ": " + node.Input(id));
  return "{" + Join(items) + "}";
}

std::string SparkSql(const Node& node) {
  std::vector<std::pair<std::string, std::string>> aliases;
  for (const Json& alias : node.List("SqlAliases", "alias"))
    aliases.emplace_back(RequiredName(alias, "Alias"), RequiredName(alias, "From"));
  node.script->imports.insert("from awsglue.dynamicframe import DynamicFrame");
  node.script->functions["sparkSqlQuery"] = kSqlQuery;
  return node.Assign("sparkSqlQuery", {{"glueContext", "glueContext"},
                                       {"query", PythonLiteral(node.Text("SqlQuery"))},
                                       {"mapping", FramesByName(node, aliases)}});
}

/// Its Code is the function's body, or the whole function. It stands where the node does, so that
/// two nodes may share a ClassName.
std::string CustomCode(const Node& node) {
  const std::string name = PythonName(node.Text("ClassName"));
  std::string code = node.Text("Code");
  code.erase(code.find_last_not_of(" \t\r\n") + 1);
  if (("\n" + code).find("\ndef " + name + "(") == std::string::npos)
    code = fmt::format("def {}(glueContext, dfc) -> DynamicFrameCollection:\n    {}", name,
                       ReplaceAll(code, "\n", "\n    "));
  std::vector<std::string> frames;
  frames.reserve(node.inputs.size());
  for (const Node* input : node.inputs)
    frames.push_back(fmt::format("\"{0}\": {0}", input->variable));
  node.script->imports.insert({"from awsglue.dynamicframe import DynamicFrame",
                               "from awsglue.dynamicframe import DynamicFrameCollection"});
  return fmt::format("{}\n\n\n{} = {}(glueContext, DynamicFrameCollection({{{}}}, glueContext))",
                     code, node.variable, name, Join(frames));
}

Json ParameterValue(const std::string& type, const std::string& text) {
  if (type == "str") return text;
  Json value = Json::parse(Lower(text), nullptr, /*allow_exceptions=*/false);
  if (!value.is_number() && !value.is_boolean())
    throw BadInput("{} is not of the type {}", Excerpt(text), type);
  return value;
}

std::string DynamicTransform(const Node& node) {
  const std::string function = PythonName(node.Text("FunctionName"));
  PythonArguments arguments;
  for (const Json& parameter : node.settings.value("Parameters", Json::array())) {
    const bool is_list = parameter.at("Type") == "list";
    Json values = Json::array();
    for (const std::string text : parameter.value("Value", Json::array()))
      values.push_back(ParameterValue(parameter.value(is_list ? "ListType" : "Type", "str"), text));
    if (!values.empty())
      arguments.emplace_back(PythonName(RequiredName(parameter, "Name")),
                             PythonLiteral(is_list ? values : values[0]));
  }
  node.script->imports.insert("import " + function);
  return PythonCall(fmt::format("{} = {}.{}", node.variable, node.input(), function), arguments);
}

/// Evaluates the rules into the collection `results`, and fails the job when the node says to.
std::string Evaluate(const Node& node, const std::string& results) {
  std::vector<std::pair<std::string, std::string>> others;
  const Json aliases = node.settings.value("AdditionalDataSources", Json::object());
  for (const auto& [id, alias] : aliases.items()) {
    if (id != node.inputs[0]->id) others.emplace_back(alias, id);
  }
  PythonArguments arguments = {
      {"frame", node.input()},
      {"ruleset", PythonLiteral(node.Text("Ruleset"))},
      {"publishing_options", PythonLiteral({{"dataQualityEvaluationContext", node.id}})},
      {"additional_options",
       PythonLiteral(node.settings.value("AdditionalOptions", Json::object()))}};
  if (!others.empty())
    arguments.emplace_back("additional_data_sources", FramesByName(node, others));
  node.script->imports.insert("from awsgluedq.transforms import EvaluateDataQuality");
  std::string statements = PythonCall(results + " = EvaluateDataQuality().process_rows", arguments);
  const std::string timing =
      node.settings.value("/StopJobOnFailureOptions/StopJobOnFailureTiming"_json_pointer, "");
  if (timing.empty()) return statements;
  (timing == "Immediate" ? statements : node.script->ending) += fmt::format(
      "\nif {}[\"ruleOutcomes\"].filter(lambda rule: rule[\"Outcome\"] == \"Failed\").count() > "
      "0:\n    raise ValueError({})",
      results, PythonLiteral("The data failed the rules of " + node.settings.value("Name", "")));
  return statements;
}

std::string QualityOfFrames(const Node& node) { return Evaluate(node, node.variable); }

std::string QualityOfFrame(const Node& node) {
  const std::string results = node.variable + "_results";
  const bool gives_rules = node.settings.value("Output", "") == "EvaluationResults";
  return fmt::format("{}\n{} = {}", Evaluate(node, results), node.variable,
                     gives_rules ? results + "[\"ruleOutcomes\"]" : node.input());
}

/// Glue Studio names the outputs of a quality node after their keys.
std::string SelectFromCollection(const Node& node) {
  const std::string name = node.settings.value("Name", "");
  const bool is_named = node.inputs[0]->type == "EvaluateDataQualityMultiFrame" &&
                        IsAmong(name, "ruleOutcomes rowLevelOutcomes originalData");
  const std::string key = is_named
                              ? PythonLiteral(name)
                              : fmt::format("list({}.keys())[{}]", node.input(),
                                            BoundedInteger(node.settings, "Index", 0, 0, 1000));
  return node.Assign("SelectFromCollection.apply", {{"dfc", node.input()}, {"key", key}});
}

}  // namespace

NodeTypes CodeNodeTypes() {
  return {
      {"SparkSQL", {SparkSql, 1, kMostInputs}},
      {"CustomCode", {CustomCode, 1, kMostInputs, NodeType::kCollection}},
      {"DynamicTransform", {DynamicTransform}},
      {"EvaluateDataQuality", {QualityOfFrame}},
      {"EvaluateDataQualityMultiFrame", {QualityOfFrames, 1, kMostInputs, NodeType::kCollection}},
      {"SelectFromCollection",
       {SelectFromCollection, 1, 1, NodeType::kFrame, NodeType::kOneCollection}}};
}

}  // namespace mastic
