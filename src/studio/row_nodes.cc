// The nodes that choose, combine or group rows.

#include <re2/re2.h>

#include "base/text.h"
#include "studio/node.h"

namespace mastic {
namespace {

/// A value in a filter's test.
struct Operand {
  std::string source;
  /// For a column, an expression that is None where it is missing.
  std::string or_none;
  /// For a constant, the function that makes a column's value comparable with it, if any.
  std::string conversion;
};

/// A constant that is a number, true, false or in double quotes is read as in JSON.
Operand OperandOf(const Json& value, bool is_pattern) {
  const std::vector<std::string> parts = value.at("Value");
  if (parts.empty()) throw BadInput("A condition lacks a column or a value");
  if (value.at("Type") == "CONSTANT") {
    const Json typed = Json::parse(parts[0], nullptr, /*allow_exceptions=*/false);
    const bool is_typed =
        !is_pattern && (typed.is_number() || typed.is_boolean() || typed.is_string());
    const Json constant = is_typed ? typed : Json(parts[0]);
    // In Python, a date never equals a text, and Decimal("0.1") is not 0.1.
    static const RE2 kDate(R"(\d{4}-\d\d-\d\d( .*)?)");
    if (is_pattern || RE2::FullMatch(parts[0], kDate)) return {PythonLiteral(constant), "", "str"};
    return {PythonLiteral(constant), "", constant.is_number_float() ? "float" : ""};
  }
  Operand column{"row"};
  for (const std::string& name : parts) {
    column.source += "[" + PythonLiteral(name) + "]";
    column.or_none =
        fmt::format("{}.get({})", column.or_none.empty() ? "row" : "(" + column.or_none + " or {})",
                    PythonLiteral(name));
  }
  return column;
}

/// As in SQL, a null meets neither a comparison nor its negation.
std::string TestOf(const Json& filter, const Node& node) {
  static const std::map<std::string, std::string> kOperators = {
      {"EQ", "=="}, {"LT", "<"}, {"GT", ">"}, {"LTE", "<="}, {"GTE", ">="}};
  const std::string operation = RequiredName(filter, "Operation");
  const bool is_negated = filter.value("Negated", false);
  const Json& values = RequiredList(filter, "Values", 2);
  const Operand left = OperandOf(values.at(0), false);
  if (left.or_none.empty()) throw BadInput("A condition must start with a column");
  if (operation == "ISNULL")
    return fmt::format("({} is {}None)", left.or_none, is_negated ? "not " : "");
  if (operation != "REGEX" && !kOperators.contains(operation))
    throw BadInput("{} is not an operation", Excerpt(operation));
  const Operand right = OperandOf(values.at(1), operation == "REGEX");
  if (operation == "REGEX") node.script->imports.insert("import re");
  const std::string value =
      right.conversion.empty() ? left.source : fmt::format("{}({})", right.conversion, left.source);
  return fmt::format("({} is not None and {}{}{})", left.or_none,
                     right.or_none.empty() ? "" : right.or_none + " is not None and ",
                     is_negated ? "not " : "",
                     operation == "REGEX"
                         ? fmt::format("bool(re.match({}, {}))", right.source, value)
                         : fmt::format("{} {} {}", value, kOperators.at(operation), right.source));
}

std::string ConditionOf(const Json& group, const Node& node) {
  const std::string logic = group.value("LogicalOperator", "AND");
  if (!IsAmong(logic, "AND OR")) throw BadInput("LogicalOperator must be AND or OR");
  std::vector<std::string> tests;
  for (const Json& filter : group.value("Filters", Json::array()))
    tests.push_back(TestOf(filter, node));
  if (tests.empty()) throw BadInput("Add at least one condition");
  return Join(tests, " " + Lower(logic) + " ");
}

std::string Filter(const Node& node) {
  return node.Assign("Filter.apply", {{"frame", node.input()},
                                      {"f", "lambda row: " + ConditionOf(node.settings, node)}});
}

std::string Route(const Node& node) {
  std::string frames;
  std::vector<std::string> conditions;
  const auto add = [&](const std::string& name, const std::string& condition) {
    frames += fmt::format("        {}: Filter.apply(frame={}, f=lambda row: {}),\n",
                          PythonLiteral(name), node.input(), condition);
  };
  for (const Json& group : node.List("GroupFiltersList", "group"))
    add(RequiredName(group, "GroupName"), conditions.emplace_back(ConditionOf(group, node)));
  add("default_group", "not (" + Join(conditions, " or ") + ")");
  node.script->imports.insert("from awsglue.dynamicframe import DynamicFrameCollection");
  return PythonCall(node.variable + " = DynamicFrameCollection",
                    {{"dynamic_frames", "{\n" + frames + "    }"}, {"glue_ctx", "glueContext"}});
}

std::string JoinNode(const Node& node) {
  const std::string type = node.settings.value("JoinType", "equijoin");
  if (!IsAmong(type, "equijoin left right outer leftsemi leftanti"))
    throw BadInput("{} is not a type of join", Excerpt(type));
  const Json& sides = node.List("Columns", "pair of keys");
  const Json left_keys = FieldPaths(sides.at(0).at("Keys"));
  const Json right_keys = FieldPaths(sides.at(1).at("Keys"));
  if (left_keys.empty() || left_keys.size() != right_keys.size())
    throw BadInput("Choose as many keys on the left as on the right");
  const std::string& left = node.Input(sides[0].at("From"));
  const std::string& right = node.Input(sides[1].at("From"));
  if (type == "equijoin") {
    return node.Assign("Join.apply", {{"frame1", left},
                                      {"frame2", right},
                                      {"keys1", PythonLiteral(left_keys)},
                                      {"keys2", PythonLiteral(right_keys)}});
  }
  std::vector<std::string> tests;
  tests.reserve(left_keys.size());
  for (size_t i = 0; i < left_keys.size(); ++i)
    tests.push_back(fmt::format("(left[{}] == right[{}])", PythonLiteral(left_keys[i]),
                                PythonLiteral(right_keys[i])));
  return fmt::format("left, right = {}.toDF(), {}.toDF()\n", left, right) +
         node.AssignDataFrame(
             fmt::format("left.join(right, {}, \"{}\")", Join(tests, " & "), type));
}

std::string Merge(const Node& node) {
  const std::string& source = node.Input(node.Text("Source"));
  return node.Assign(
      source + ".mergeDynamicFrame",
      {{"stage_dynamic_frame", node.inputs[source == node.input() ? 1 : 0]->variable},
       {"primary_keys", PythonLiteral(FieldPaths(node.List("PrimaryKeys", "key")))}});
}

/// By name, since the order of a DynamicFrame's fields follows its data.
std::string Union(const Node& node) {
  const std::string type = node.settings.value("UnionType", "ALL");
  if (!IsAmong(type, "ALL DISTINCT")) throw BadInput("UnionType must be ALL or DISTINCT");
  return node.AssignDataFrame(fmt::format("{}.toDF().unionByName({}.toDF()){}", node.input(),
                                          node.inputs[1]->variable,
                                          type == "ALL" ? "" : ".distinct()"));
}

std::string Aggregate(const Node& node) {
  std::vector<std::string> calls;
  for (const Json& aggregate : node.List("Aggs", "aggregate")) {
    const std::string function = RequiredName(aggregate, "AggFunc");
    if (!IsAmong(function,
                 "avg count countDistinct first last kurtosis max min skewness stddev_samp "
                 "stddev_pop sum sumDistinct var_samp var_pop"))
      throw BadInput("{} is not an aggregate function", Excerpt(function));
    calls.push_back(
        fmt::format("SqlFuncs.{}({})", function, PythonLiteral(FieldPath(aggregate.at("Column")))));
  }
  node.script->imports.insert("from pyspark.sql import functions as SqlFuncs");
  return node.AssignDataFrame(fmt::format(
      "{}.toDF().groupBy({}).agg({})", node.input(),
      PythonLiteral(FieldPaths(node.settings.value("Groups", Json::array()))), Join(calls)));
}

std::string DropDuplicates(const Node& node) {
  Json names = Json::array();
  for (const std::vector<std::string> path : node.settings.value("Columns", Json::array()))
    names.push_back(Join(path, "."));
  return node.AssignDataFrame(fmt::format("{}.toDF().dropDuplicates({})", node.input(),
                                          names.empty() ? "" : PythonLiteral(names)));
}

std::string Spigot(const Node& node) {
  const Json options = {{"topk", BoundedInteger(node.settings, "Topk", 100, 0, 100)},
                        {"prob", node.settings.value("Prob", 1.0)}};
  return node.Assign("Spigot.apply", {{"frame", node.input()},
                                      {"path", PythonLiteral(node.Text("Path"))},
                                      {"options", PythonLiteral(options)}});
}

}  // namespace

NodeTypes RowNodeTypes() {
  return {{"Filter", {Filter}},
          {"Route", {Route, 1, 1, NodeType::kCollection}},
          {"Join", {JoinNode, 2, 2}},
          {"Merge", {Merge, 2, 2}},
          {"Union", {Union, 2, 2}},
          {"Aggregate", {Aggregate}},
          {"DropDuplicates", {DropDuplicates}},
          {"Spigot", {Spigot}}};
}

}  // namespace mastic
