#include "base/text.h"
#include "studio/node.h"

namespace mastic {
namespace {

Json PartitionKeys(const Node& node) {
  Json keys = Json::array();
  for (const std::vector<std::string> names : node.settings.value("PartitionKeys", Json::array())) {
    if (names.size() != 1) throw BadInput("A partition key must be a column that is not nested");
    keys.push_back(names[0]);
  }
  return keys;
}

std::string FrameToWrite(const Node& node) {
  const int64_t files =
      ParseInteger(node.settings.value("NumberTargetPartitions", "0")).value_or(-1);
  if (files < 0 || files > 1'000'000)
    throw BadInput("NumberTargetPartitions must be a number of files");
  return files == 0 ? node.input() : fmt::format("{}.coalesce({})", node.input(), files);
}

Json PolicyOf(const Node& node) {
  return node.settings.value("SchemaChangePolicy", Json::object());
}

std::string ToS3(const Node& node, const std::string& format) {
  if (!IsAmong(format, "json csv avro orc parquet glueparquet xml"))
    throw Unsupported("The format {} is not supported", Excerpt(format));
  const std::string compression = node.settings.value("Compression", "none");
  const bool compresses = format == "glueparquet" ? node.settings.contains("Compression")
                                                  : !IsAmong(compression, "none uncompressed");
  const std::string codec = compression == "none" ? "uncompressed" : compression;
  const Json policy = PolicyOf(node);
  if (!policy.value("EnableUpdateCatalog", false)) {
    Json options = {{"path", node.Text("Path")}, {"partitionKeys", PartitionKeys(node)}};
    Json format_options = Json::object();
    if (compresses) (format == "glueparquet" ? format_options : options)["compression"] = codec;
    return node.Assign("glueContext.write_dynamic_frame.from_options",
                       {{"frame", FrameToWrite(node)},
                        {"connection_type", "\"s3\""},
                        {"format", PythonLiteral(format)},
                        {"connection_options", PythonLiteral(options)},
                        {"format_options", PythonLiteral(format_options)}});
  }
  PythonArguments arguments = {
      {"path", PythonLiteral(node.Text("Path"))},
      {"connection_type", "\"s3\""},
      {"updateBehavior", PythonLiteral(policy.value("UpdateBehavior", "UPDATE_IN_DATABASE"))},
      {"partitionKeys", PythonLiteral(PartitionKeys(node))},
      {"enableUpdateCatalog", "True"}};
  if (compresses && format != "glueparquet")
    arguments.emplace_back("compression", PythonLiteral(codec));
  return Join(
      {node.Assign("glueContext.getSink", arguments),
       PythonCall(node.variable + ".setCatalogInfo",
                  {{"catalogDatabase", PythonLiteral(RequiredName(policy, "Database"))},
                   {"catalogTableName", PythonLiteral(RequiredName(policy, "Table"))}}),
       fmt::format(
           "{}.setFormat({}{})", node.variable, PythonLiteral(format),
           compresses && format == "glueparquet" ? ", compression=" + PythonLiteral(codec) : ""),
       fmt::format("{}.writeFrame({})", node.variable, FrameToWrite(node))},
      "\n");
}

std::string DirectTarget(const Node& node) {
  const std::string format = node.Text("Format");
  return ToS3(node, format == "parquet" ? "glueparquet" : format);
}

std::string ParquetTarget(const Node& node) { return ToS3(node, "glueparquet"); }

std::string CatalogTarget(const Node& node) {
  PythonArguments arguments = {{"frame", node.input()},
                               {"database", PythonLiteral(node.Text("Database"))},
                               {"table_name", PythonLiteral(node.Text("Table"))}};
  Json options = Json::object();
  if (const Json keys = PartitionKeys(node); !keys.empty()) options["partitionKeys"] = keys;
  if (const Json policy = PolicyOf(node); policy.value("EnableUpdateCatalog", false))
    options.update({{"enableUpdateCatalog", true},
                    {"updateBehavior", policy.value("UpdateBehavior", "UPDATE_IN_DATABASE")}});
  if (!options.empty()) arguments.emplace_back("additional_options", PythonLiteral(options));
  return node.Assign("glueContext.write_dynamic_frame.from_catalog", arguments);
}

}  // namespace

NodeTypes TargetNodeTypes() {
  NodeTypes types = {{"S3DirectTarget", {DirectTarget, 1, 1, NodeType::kNothing}},
                     {"S3GlueParquetTarget", {ParquetTarget, 1, 1, NodeType::kNothing}}};
  for (const char* kind : {"", "S3", "PostgreSQL", "MySQL"})
    types[fmt::format("{}CatalogTarget", kind)] = {CatalogTarget, 1, 1, NodeType::kNothing};
  return types;
}

}  // namespace mastic
