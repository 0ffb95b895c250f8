#include "catalog/table_format.h"

#include <array>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "catalog/partition_path.h"
#include "frame/type_names.h"
#include "storage/uri.h"

namespace mastic {
namespace {

constexpr std::array kLakeFormats = {"iceberg", "delta", "hudi", "symlink"};

const Json& Member(const Json& parent, const char* name) {
  static const Json kNothing = Json::object();
  const auto found = parent.find(name);
  return found == parent.end() ? kNothing : *found;
}

const Json& SerdeOf(const Json& document) {
  return Member(Member(document, "StorageDescriptor"), "SerdeInfo");
}

Json ParametersOf(const Json& document) {
  Json parameters = Member(SerdeOf(document), "Parameters");
  parameters.update(Member(Member(document, "StorageDescriptor"), "Parameters"));
  parameters.update(Member(document, "Parameters"));
  return parameters;
}

bool UsesSerde(const Json& document, std::string_view word) {
  return Lower(SerdeOf(document).value("SerializationLibrary", "")).find(word) != std::string::npos;
}

Field ToSchema(const Json& columns) {
  Field schema = MakeSchema();
  for (const Json& column : columns) {
    Field& field = schema.children.emplace_back(MakeField("", Kind::kString));
    try {
      field = ParseType(column.value("Type", "string"));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): Glue does not check types either.
    }
    field.name = column.at("Name");
  }
  return schema;
}

}  // namespace

std::string TableName(const Json& table) {
  return table.value("DatabaseName", "") + "." + table.value("Name", "");
}
std::string LocationOf(const Json& document) {
  return Member(document, "StorageDescriptor").value("Location", "");
}
Field ColumnsOf(const Json& document) {
  return ToSchema(Member(Member(document, "StorageDescriptor"), "Columns"));
}
Field PartitionKeysOf(const Json& table) { return ToSchema(Member(table, "PartitionKeys")); }

std::map<std::string, std::string> ColumnComments(const Json& table) {
  std::map<std::string, std::string> comments;
  for (const Json* columns :
       {&Member(Member(table, "StorageDescriptor"), "Columns"), &Member(table, "PartitionKeys")}) {
    for (const Json& column : *columns) comments[column.at("Name")] = column.value("Comment", "");
  }
  return comments;
}

std::string ClassificationOf(const Json& document) {
  const Json parameters = ParametersOf(document);
  // The files of a lake format must not be read as a plain folder.
  const std::string markers = Lower(parameters.value("table_type", "") +
                                    parameters.value("spark.sql.sources.provider", "") +
                                    Member(document, "StorageDescriptor").value("InputFormat", ""));
  for (const char* lake_format : kLakeFormats) {
    if (markers.find(lake_format) != std::string::npos) return lake_format;
  }
  const std::string classification = Lower(parameters.value("classification", ""));
  if (!classification.empty()) return classification == "glueparquet" ? "parquet" : classification;
  for (const char* format : {"parquet", "json", "csv", "orc", "avro", "xml"}) {
    if (UsesSerde(document, format)) return format;
  }
  return UsesSerde(document, "lazysimple") ? "csv"
                                           : SerdeOf(document).value("SerializationLibrary", "");
}

bool IsLakeFormat(const std::string& classification) {
  return std::ranges::count(kLakeFormats, classification) > 0;
}

std::string PartitionUri(const Json& table, const Json& partition) {
  const std::string path = LocationOf(partition);
  if (!path.empty()) return NormalUri(path);
  return NormalUri(LocationOf(table)) +
         PartitionPath(ChildNames(PartitionKeysOf(table)), partition.at("Values"));
}

bool IsInDatabase(const Json& table) {
  return (IsAmong(ClassificationOf(table), "postgresql mysql") ||
          ParametersOf(table).contains("connectionName")) &&
         !LocationOf(table).starts_with("s3://");
}

Json OptionsOf(const Json& document) {
  Json options = ParametersOf(document);
  const auto alias = [&](const char* option, const char* parameter) {
    if (options.contains(parameter)) options.emplace(option, options[parameter]);
  };
  alias("compression", "parquet.compression");
  if (ClassificationOf(document) != "csv") return options;
  for (const char* parameter : {"separatorChar", "field.delim", "delimiter"})
    alias("separator", parameter);
  for (const char* parameter : {"escapeChar", "escape.delim"}) alias("escaper", parameter);
  if (UsesSerde(document, "lazysimple")) {
    options.emplace("separator", "\x01");
    options.emplace("serialization.null.format", "\\N");
    if (options.value("areColumnsQuoted", "") != "true") options.emplace("quoteChar", "-1");
  }
  options.emplace("writeHeader", options.value("skip.header.line.count", "0") != "0" ||
                                     options.value("withHeader", "") == "true");
  return options;
}

void DescribeFormat(const std::string& classification,
                    const std::map<std::string, std::string>& read_options, Json& table) {
  const std::string hive = "org.apache.hadoop.hive.";
  Json& descriptor = table["StorageDescriptor"];
  Json& parameters = table["Parameters"];
  Json& serde = descriptor["SerdeInfo"];
  parameters["classification"] = classification;
  serde["Parameters"] = Json::object();
  descriptor["InputFormat"] = "org.apache.hadoop.mapred.TextInputFormat";
  descriptor["OutputFormat"] = hive + "ql.io.HiveIgnoreKeyTextOutputFormat";
  if (classification == "parquet") {
    parameters["useGlueParquetWriter"] = "true";
    descriptor["InputFormat"] = hive + "ql.io.parquet.MapredParquetInputFormat";
    descriptor["OutputFormat"] = hive + "ql.io.parquet.MapredParquetOutputFormat";
    serde["SerializationLibrary"] = hive + "ql.io.parquet.serde.ParquetHiveSerDe";
  } else if (classification == "orc") {
    descriptor["InputFormat"] = hive + "ql.io.orc.OrcInputFormat";
    descriptor["OutputFormat"] = hive + "ql.io.orc.OrcOutputFormat";
    serde["SerializationLibrary"] = hive + "ql.io.orc.OrcSerde";
  } else if (classification == "avro") {
    descriptor["InputFormat"] = hive + "ql.io.avro.AvroContainerInputFormat";
    descriptor["OutputFormat"] = hive + "ql.io.avro.AvroContainerOutputFormat";
    serde["SerializationLibrary"] = hive + "serde2.avro.AvroSerDe";
  } else if (classification == "xml") {
    // Athena has no SerDe for it.
    descriptor.erase("InputFormat");
    descriptor.erase("OutputFormat");
    parameters["rowTag"] = read_options.at("rowTag");
  } else if (classification == "json") {
    serde["SerializationLibrary"] = "org.openx.data.jsonserde.JsonSerDe";
  } else if (read_options.at("quoteChar") == "-1") {
    serde["SerializationLibrary"] = hive + "serde2.lazy.LazySimpleSerDe";
    serde["Parameters"]["field.delim"] = read_options.at("separator");
  } else {
    serde["SerializationLibrary"] = hive + "serde2.OpenCSVSerde";
    serde["Parameters"] = {{"separatorChar", read_options.at("separator")},
                           {"quoteChar", read_options.at("quoteChar")}};
  }
  if (read_options.contains("skip.header.line.count")) parameters["skip.header.line.count"] = "1";
}

}  // namespace mastic
