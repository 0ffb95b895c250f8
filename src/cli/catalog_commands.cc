#include <unistd.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "catalog/table_format.h"
#include "cli/commands.h"
#include "databases/address.h"

namespace mastic {
namespace {

using Rows = std::vector<std::vector<std::string>>;

Catalog& CatalogOf(const Invocation& call) { return *call.workspace().catalog; }

std::vector<std::string> DatabaseNames(const Invocation& call) {
  std::vector<std::string> names;
  for (const Json& database :
       CatalogOf(call).CallAll("GetDatabases", Json::object(), "DatabaseList"))
    names.push_back(database.at("Name"));
  return names;
}

void ListDatabases(const Invocation& call) {
  Rows rows = {{"DATABASE"}};
  for (const std::string& name : DatabaseNames(call)) rows.push_back({name});
  PrintTable(rows);
}

void CreateDatabase(const Invocation& call) {
  try {
    CatalogOf(call).Call("CreateDatabase", {{"DatabaseInput", {{"Name", call["NAME"]}}}});
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kAlreadyExists || !call.Has("--if-missing")) throw;
  }
}

void DescribeTable(const Invocation& call) {
  const auto [database, name] = SplitTableName(call["NAME"]);
  const Json table = CatalogOf(call).GetTable(database, name);
  fmt::print("{}: {} at {}\n", TableName(table), ClassificationOf(table), LocationOf(table));
  Rows rows = {{"COLUMN", "TYPE", ""}};
  const auto add = [&](const Json& columns, const char* remark) {
    for (const Json& column : columns)
      rows.push_back({column.at("Name"), column.value("Type", ""), remark});
  };
  add(table.value("/StorageDescriptor/Columns"_json_pointer, Json::array()), "");
  add(table.value("PartitionKeys", Json::array()), "partition key");
  PrintTable(rows);
}

void ListTables(const Invocation& call) {
  if (call["NAME"].find('.') != std::string::npos) return DescribeTable(call);
  Rows rows = {{"TABLE", "FORMAT", "COLUMNS", "PARTITIONED BY", "LOCATION"}};
  for (const std::string& database :
       call.Has("NAME") ? std::vector{call["NAME"]} : DatabaseNames(call)) {
    for (const Json& table :
         CatalogOf(call).CallAll("GetTables", {{"DatabaseName", database}}, "TableList")) {
      rows.push_back({TableName(table), ClassificationOf(table),
                      std::to_string(ColumnsOf(table).children.size()),
                      Join(ChildNames(PartitionKeysOf(table))), LocationOf(table)});
    }
  }
  PrintTable(rows);
}

void ListPartitions(const Invocation& call) {
  const auto [database, name] = SplitTableName(call["TABLE"]);
  Rows rows = {ChildNames(PartitionKeysOf(CatalogOf(call).GetTable(database, name)))};
  rows[0].emplace_back("LOCATION");
  for (const Json& partition : CatalogOf(call).CallAll(
           "GetPartitions", {{"DatabaseName", database}, {"TableName", name}}, "Partitions")) {
    rows.push_back(partition.at("Values"));
    rows.back().push_back(LocationOf(partition));
  }
  PrintTable(rows);
}

void ListConnections(const Invocation& call) {
  Rows rows = {{"CONNECTION", "USER", "URL"}};
  for (const Json& connection :
       CatalogOf(call).CallAll("GetConnections", {{"HidePassword", true}}, "ConnectionList")) {
    const Json& properties = connection.at("ConnectionProperties");
    rows.push_back({connection.at("Name"), properties.value("USERNAME", ""),
                    properties.value("JDBC_CONNECTION_URL", "")});
  }
  PrintTable(rows);
}

/// On a command line, other users of the machine could read it.
std::string ReadPassword() {
  if (isatty(STDIN_FILENO) == 1) {
    const char* typed = getpass("Password: ");
    return typed == nullptr ? "" : typed;
  }
  std::string line;
  std::getline(std::cin, line);
  return line.ends_with('\r') ? line.substr(0, line.size() - 1) : line;
}

void AddConnection(const Invocation& call) {
  Json properties = {{"JDBC_CONNECTION_URL", call["URL"]}};
  DatabaseAddress::From({}, properties);
  if (call.Has("--user")) properties["USERNAME"] = call["--user"];
  if (call.Has("--ask-password")) properties["PASSWORD"] = ReadPassword();
  CatalogOf(call).Call("CreateConnection", {{"ConnectionInput",
                                             {{"Name", call["NAME"]},
                                              {"ConnectionType", "JDBC"},
                                              {"ConnectionProperties", properties}}}});
}

void RemoveConnection(const Invocation& call) {
  CatalogOf(call).Call("DeleteConnection", {{"ConnectionName", call["NAME"]}});
}

}  // namespace

std::vector<Command> CatalogCommands() {
  const Parameter name = {"NAME", "Its name in the catalog", Parameter::kRequired};
  return {
      {"database",
       "List or create the catalog's databases",
       {},
       ListDatabases,
       {{"list", "List the databases", {}, ListDatabases},
        {"create",
         "Create a database",
         {name, {"--if-missing", "Succeed if it exists", Parameter::kSwitch}},
         CreateDatabase}}},
      {"tables",
       "List tables, or show one's columns",
       {{"NAME", "DATABASE, or DATABASE.TABLE"}},
       ListTables},
      {"partitions",
       "List a table's partitions",
       {{"TABLE", "DATABASE.TABLE", Parameter::kRequired}},
       ListPartitions},
      {"connection",
       "List, add or remove database connections",
       {},
       ListConnections,
       {{"list", "List the connections, without passwords", {}, ListConnections},
        {"add",
         "Add a connection",
         {name,
          {"URL", "jdbc:postgresql://host:5432/database, or jdbc:mysql://...",
           Parameter::kRequired},
          {"--user", "The user to log in as"},
          {"--ask-password", "Read a password from the terminal or standard input",
           Parameter::kSwitch}},
         AddConnection},
        {"remove", "Remove a connection", {name}, RemoveConnection}}},
  };
}

}  // namespace mastic
