#include "base/secrets.h"
#include "catalog/embedded/operations.h"
#include "state/definitions.h"

namespace mastic {
namespace {

Definitions Connections(Transaction& transaction) { return {transaction, "connection"}; }

Json ConnectionFrom(const Json& request) {
  Json connection = RequiredObject(request, "ConnectionInput");
  RequiredName(connection, "Name");
  RequiredName(connection, "ConnectionType");
  CheckTexts(RequiredObject(connection, "ConnectionProperties"), "ConnectionProperties");
  if (connection.contains("AuthenticationConfiguration"))
    throw Unsupported("AuthenticationConfiguration is not supported")
        .Hint("Give USERNAME and PASSWORD in ConnectionProperties.");
  connection.erase("ValidateCredentials");
  connection.erase("ValidateForComputeEnvironments");
  connection["CreationTime"] = connection["LastUpdatedTime"] = NowSeconds();
  return connection;
}

Json AsRequested(Json connection, const Json& request) {
  if (!request.value("HidePassword", false)) return connection;
  Json& properties = connection["ConnectionProperties"];
  for (const char* name : {"PASSWORD", "ENCRYPTED_PASSWORD"}) properties.erase(name);
  for (Json& value : properties) value = WithoutPasswords(value.get<std::string>());
  return connection;
}

Json CreateConnection(Transaction& transaction, const Json& request) {
  const Json connection = ConnectionFrom(request);
  Connections(transaction).Create(connection["Name"], connection);
  Connections(transaction).SetTags(connection["Name"], request.value("Tags", Json::object()));
  return Json::object();
}

Json GetConnection(Transaction& transaction, const Json& request) {
  return {{"Connection",
           AsRequested(Connections(transaction).Get(RequiredName(request, "Name")), request)}};
}

Json GetConnections(Transaction& transaction, const Json& request) {
  const Json filter = request.value("Filter", Json::object());
  if (filter.contains("MatchCriteria"))
    throw Unsupported("The filter MatchCriteria is not supported");
  const std::string type = filter.value("ConnectionType", "");
  Page page(request, 1000);
  Connections(transaction).Visit(page.after(), [&](const std::string& name, Json connection) {
    return (!type.empty() && connection["ConnectionType"] != type) ||
           page.Add(name, AsRequested(std::move(connection), request));
  });
  return page.Reply("ConnectionList");
}

Json UpdateConnection(Transaction& transaction, const Json& request) {
  Json connection = ConnectionFrom(request);
  const std::string name = RequiredName(request, "Name");
  connection["CreationTime"] = Connections(transaction).Get(name)["CreationTime"];
  if (connection["Name"] != name) throw BadInput("A connection cannot be renamed");
  Connections(transaction).Put(name, connection);
  return Json::object();
}

Json DeleteConnection(Transaction& transaction, const Json& request) {
  const std::string name = RequiredName(request, "ConnectionName");
  Connections(transaction).Get(name);
  Connections(transaction).Delete(name);
  return Json::object();
}

}  // namespace

std::vector<CatalogOperation> ConnectionOperations() {
  return {{"CreateConnection", CreateConnection},
          {"GetConnection", GetConnection},
          {"GetConnections", GetConnections},
          {"UpdateConnection", UpdateConnection},
          {"DeleteConnection", DeleteConnection}};
}

}  // namespace mastic
