#include <algorithm>

#include "base/text.h"
#include "studio/node.h"

namespace mastic {
namespace {

/// Copies the members that are there, under the names of the options that they stand for.
void CopyOptions(const Json& settings, const std::map<std::string, std::string>& names,
                 Json& options) {
  for (const auto& [member, option] : names) {
    if (!settings.contains(member)) continue;
    const Json& value = settings[member];
    if (value.is_string() ? value.get<std::string>().empty() : value.empty()) continue;
    options[option] = member == "Exclusions" ? Json(value.dump()) : value;
  }
}

Json Bounds(const Node& node) {
  Json options = Json::object();
  CopyOptions(node.settings.value("AdditionalOptions", Json::object()),
              {{"BoundedSize", "boundedSize"}, {"BoundedFiles", "boundedFiles"}}, options);
  return options;
}

std::string FromS3(const Node& node, const char* format, const Json& format_options) {
  Json options = Bounds(node);
  const std::vector<std::string> paths = node.List("Paths", "path");
  if (std::ranges::any_of(paths, [](const std::string& path) { return Trim(path).empty(); }))
    throw BadInput("Enter the path of a folder or a file");
  options["paths"] = paths;
  CopyOptions(node.settings,
              {{"Recurse", "recurse"},
               {"Exclusions", "exclusions"},
               {"CompressionType", "compression"},
               {"GroupFiles", "groupFiles"},
               {"GroupSize", "groupSize"},
               {"MaxBand", "maxBand"},
               {"MaxFilesInBand", "maxFilesInBand"}},
              options);
  return node.Assign("glueContext.create_dynamic_frame.from_options",
                     {{"format_options", PythonLiteral(format_options)},
                      {"connection_type", "\"s3\""},
                      {"format", PythonLiteral(format)},
                      {"connection_options", PythonLiteral(options)}});
}

Json Named(const Node& node, const char* member, const char* otherwise,
           const std::map<std::string, Json>& meanings) {
  const std::string word = node.settings.value(member, otherwise);
  if (!meanings.contains(word))
    throw Unsupported("The {} {} is not supported", member, Excerpt(word));
  return meanings.at(word);
}

std::string CsvSource(const Node& node) {
  Json options = {
      {"separator",
       Named(
           node, "Separator", "comma",
           {{"comma", ","}, {"ctrla", "\x01"}, {"pipe", "|"}, {"semicolon", ";"}, {"tab", "\t"}})},
      {"quoteChar", Named(node, "QuoteChar", "quote",
                          {{"quote", "\""}, {"single_quote", "'"}, {"disabled", -1}})}};
  CopyOptions(node.settings,
              {{"Escaper", "escaper"},
               {"Multiline", "multiLine"},
               {"WithHeader", "withHeader"},
               {"SkipFirst", "skipFirst"}},
              options);
  return FromS3(node, "csv", options);
}

std::string JsonSource(const Node& node) {
  Json options = Json::object();
  CopyOptions(node.settings, {{"JsonPath", "jsonPath"}, {"Multiline", "multiLine"}}, options);
  return FromS3(node, "json", options);
}

std::string ParquetSource(const Node& node) { return FromS3(node, "parquet", Json::object()); }

std::string CatalogSource(const Node& node) {
  PythonArguments arguments = {{"database", PythonLiteral(node.Text("Database"))},
                               {"table_name", PythonLiteral(node.Text("Table"))}};
  if (const std::string predicate = node.settings.value("PartitionPredicate", "");
      !predicate.empty())
    arguments.emplace_back("push_down_predicate", PythonLiteral(predicate));
  if (const Json bounds = Bounds(node); !bounds.empty())
    arguments.emplace_back("additional_options", PythonLiteral(bounds));
  return node.Assign("glueContext.create_dynamic_frame.from_catalog", arguments);
}

std::string JdbcSource(const Node& node) {
  const std::string type = node.Text("ConnectionType");
  if (!IsAmong(type, "postgresql mysql"))
    throw Unsupported("The connection type {} is not supported", Excerpt(type));
  Json options = {{"useConnectionProperties", "true"},
                  {"connectionName", node.Text("ConnectionName")},
                  {"dbtable", node.Text("Table")}};
  CopyOptions(node.settings, {{"Database", "database"}}, options);
  return node.Assign(
      "glueContext.create_dynamic_frame.from_options",
      {{"connection_type", PythonLiteral(type)}, {"connection_options", PythonLiteral(options)}});
}

}  // namespace

NodeTypes SourceNodeTypes() {
  NodeTypes types = {{"S3CsvSource", {CsvSource, 0, 0}},
                     {"S3JsonSource", {JsonSource, 0, 0}},
                     {"S3ParquetSource", {ParquetSource, 0, 0}},
                     {"DirectJDBCSource", {JdbcSource, 0, 0}}};
  for (const char* kind : {"", "S3", "Relational", "PostgreSQL", "MySQL"})
    types[fmt::format("{}CatalogSource", kind)] = {CatalogSource, 0, 0};
  return types;
}

}  // namespace mastic
