// The catalog as Athena shows it.

#include "api/operations.h"
#include "base/text.h"

namespace mastic {
namespace {

constexpr const char* kCatalogName = "AwsDataCatalog";

Json AskCatalog(ApiCall& call, const char* operation, const Json& request) {
  CheckCatalogName(call.Name("CatalogName"));
  try {
    return call.workspace.catalog->Call(operation, request);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kNotFound) throw;
    // Clients look for Glue's type in the message.
    throw NamedError("MetadataException", error.At("EntityNotFoundException"));
  }
}

/// One page of a Glue listing, with each item converted.
Json List(ApiCall& call, const char* operation, Json request, const char* glue_member,
          const char* member, Json (*convert)(const Json&)) {
  request.update(Picked(call.request, "NextToken Expression"));
  request["MaxResults"] = Page(call.request, 50).size();
  const Json listed = AskCatalog(call, operation, request);
  Json reply = Picked(listed, "NextToken");
  reply[member] = Json::array();
  for (const Json& item : listed.at(glue_member)) reply[member].push_back(convert(item));
  return reply;
}

Json DatabaseOf(const Json& database) { return Picked(database, "Name Description Parameters"); }

Json Shortened(const Json& columns) {
  Json shortened = Json::array();
  for (const Json& column : columns) shortened.push_back(Picked(column, "Name Type Comment"));
  return shortened;
}

Json MetadataOf(const Json& table) {
  const Json descriptor = table.value("StorageDescriptor", Json::object());
  const Json serde = descriptor.value("SerdeInfo", Json::object());
  Json metadata = Picked(table, "Name CreateTime LastAccessTime TableType");
  metadata["Columns"] = Shortened(descriptor.value("Columns", Json::array()));
  metadata["PartitionKeys"] = Shortened(table.value("PartitionKeys", Json::array()));
  Json& parameters = metadata["Parameters"] = table.value("Parameters", Json::object());
  for (const char* member : {"Location", "InputFormat", "OutputFormat"}) {
    if (descriptor.contains(member)) parameters[Lower(member)] = descriptor[member];
  }
  if (serde.contains("SerializationLibrary"))
    parameters["serde.serialization.lib"] = serde["SerializationLibrary"];
  const Json serde_parameters = serde.value("Parameters", Json::object());
  for (const auto& [name, value] : serde_parameters.items())
    parameters["serde.param." + name] = value;
  return metadata;
}

Json ListDatabases(ApiCall& call) {
  return List(call, "GetDatabases", Json::object(), "DatabaseList", "DatabaseList", DatabaseOf);
}

Json GetDatabase(ApiCall& call) {
  return {
      {"Database",
       DatabaseOf(
           AskCatalog(call, "GetDatabase", {{"Name", call.Name("DatabaseName")}}).at("Database"))}};
}

Json ListTableMetadata(ApiCall& call) {
  return List(call, "GetTables", {{"DatabaseName", call.Name("DatabaseName")}}, "TableList",
              "TableMetadataList", MetadataOf);
}

Json GetTableMetadata(ApiCall& call) {
  const Json name = {{"DatabaseName", call.Name("DatabaseName")}, {"Name", call.Name("TableName")}};
  return {{"TableMetadata", MetadataOf(AskCatalog(call, "GetTable", name).at("Table"))}};
}

Json GetDataCatalog(ApiCall& call) {
  CheckCatalogName(call.Name());
  return {
      {"DataCatalog",
       {{"Name", kCatalogName}, {"Type", "GLUE"}, {"Parameters", {{"catalog-id", kAccountId}}}}}};
}

Json ListDataCatalogs(ApiCall& /*call*/) {
  return {{"DataCatalogsSummary",
           Json::array({Json{{"CatalogName", kCatalogName}, {"Type", "GLUE"}}})}};
}

}  // namespace

void CheckCatalogName(const std::string& name) {
  if (!EqualsIgnoringCase(name, kCatalogName))
    throw BadInput("There is no catalog {}", Excerpt(name)).Hint("The only one is AwsDataCatalog.");
}

Operations MetadataOperations() {
  return {{"ListDatabases", ListDatabases},         {"GetDatabase", GetDatabase},
          {"ListTableMetadata", ListTableMetadata}, {"GetTableMetadata", GetTableMetadata},
          {"GetDataCatalog", GetDataCatalog},       {"ListDataCatalogs", ListDataCatalogs}};
}

}  // namespace mastic
