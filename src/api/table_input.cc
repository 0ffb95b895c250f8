// Glue's TableInput, from the few facts that a person knows of a table.

#include <set>

#include "api/operations.h"
#include "base/text.h"
#include "catalog/table_format.h"
#include "frame/type_names.h"

namespace mastic {
namespace {

Json CheckedColumns(const Json& request, const char* member, std::set<std::string>& names) {
  Json columns = Json::array();
  for (const Json& column : request.value(member, Json::array())) {
    const std::string name = RequiredName(column, "Name");
    if (!names.insert(Lower(name)).second) throw BadInput("Two columns are named {}", name);
    try {
      ParseType(column.value("Type", ""));
    } catch (const Error& error) {
      throw BadInput("The column {}: {}", name, error.what());
    }
    columns.push_back(Picked(column, "Name Type Comment"));
  }
  return columns;
}

Json GetTableInput(ApiCall& call) {
  const Json& request = call.request;
  const std::string format = call.Name("Classification");
  const std::string location = request.at("Location");
  std::set<std::string> names;
  Json table = {{"Name", call.Name()},
                {"TableType", "EXTERNAL_TABLE"},
                {"StorageDescriptor",
                 {{"Location", location}, {"Columns", CheckedColumns(request, "Columns", names)}}}};
  if (IsAmong(format, "postgresql mysql")) {
    table["Parameters"] = {{"classification", format},
                           {"connectionName", call.Name("ConnectionName")}};
    return {{"TableInput", std::move(table)}};
  }
  if (!IsAmong(format, "json csv parquet orc avro"))
    throw Unsupported("The classification {} is not supported", Excerpt(format));
  AbsoluteUri("Location", location);
  table["PartitionKeys"] = CheckedColumns(request, "PartitionKeys", names);
  std::map<std::string, std::string> options = {{"separator", request.value("Separator", ",")},
                                                {"quoteChar", "\""}};
  if (format == "csv" && request.value("WithHeader", false))
    options["skip.header.line.count"] = "1";
  DescribeFormat(format, options, table);
  return {{"TableInput", std::move(table)}};
}

}  // namespace

Operations TableInputOperations() { return {{"GetTableInput", GetTableInput}}; }

}  // namespace mastic
