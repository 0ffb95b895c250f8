#include "engine/connectors.h"

#include <nlohmann/json.hpp>

#include "base/secrets.h"
#include "base/text.h"
#include "catalog/table_format.h"
#include "databases/database.h"
#include "databases/names.h"
#include "engine/files/file_options.h"
#include "engine/tables/table_sink.h"
#include "engine/tables/table_source.h"
#include "storage/uri.h"

namespace mastic {
namespace {

/// What a request leads to once the catalog has been consulted.
struct Endpoint {
  bool is_database = false;
  std::string format;
  Options options;
  /// For from_catalog.
  std::optional<Json> table;
};

/// The location of a database's table is "database.schema.table", or in MySQL "database.table".
Json DatabaseOptionsOf(const Json& table) {
  std::vector<NamePart> parts = ParseTableName(LocationOf(table));
  Json options = Json::object();
  if (parts.size() == (ClassificationOf(table) == "mysql" ? 2 : 3)) {
    options["database"] = parts.front().text;
    parts.erase(parts.begin());
  }
  std::vector<std::string> names;
  names.reserve(parts.size());
  for (const NamePart& part : parts)
    names.push_back(part.quoted ? QuoteName(part.text) : part.text);
  options["dbtable"] = Join(names, ".");
  return options;
}

bool IsService(const std::string& classification) {
  return IsAmong(classification,
                 "dynamodb redshift kinesis kafka mongodb documentdb oracle sqlserver");
}

Endpoint Resolve(Session& session, const Json& request) {
  Endpoint endpoint{.format = request.value("format", "")};
  for (const Json& options : request.value("options", Json::array()))
    endpoint.options.Merge(options);
  std::string type = Lower(request.value("connection_type", ""));
  if (!request.contains("connection_type")) {
    const Json& table = endpoint.table.emplace(
        session.workspace.catalog->GetTable(request.at("database"), request.at("table")));
    const std::string stream = Lower(OptionsOf(table).value("typeOfData", ""));
    const std::string classification = IsService(stream) ? stream : ClassificationOf(table);
    if (LocationOf(table).empty()) throw BadInput("The table {} has no Location", TableName(table));
    if (endpoint.format.empty()) endpoint.format = classification;
    if (endpoint.format.empty()) {
      throw BadInput("The table {} does not say what format it has", TableName(table))
          .Hint("Set its parameter classification.");
    }
    type = IsInDatabase(table) || IsService(classification) ? classification : "s3";
    if (IsAmong(type, "postgresql mysql")) endpoint.options.MergeDefaults(DatabaseOptionsOf(table));
    if (type != "s3") endpoint.options.MergeDefaults(OptionsOf(table));
  }
  if (type == "parquet" || type == "orc") endpoint.format = std::exchange(type, "s3");
  endpoint.is_database = IsAmong(type, "postgresql mysql jdbc");
  if (!endpoint.is_database && type != "s3" && type != "file") {
    throw Unsupported("The connection type {} is not supported", Excerpt(type))
        .Hint("The types are s3, file, postgresql and mysql.");
  }
  return endpoint;
}

void NameAfterFrame(const std::string& name, Endpoint& endpoint) {
  Options& options = endpoint.options;
  options.Accept({"useFrameName"});
  if (endpoint.is_database) return options.Set("dbtable", QuoteName(name));
  if (name.empty() || name.find('/') != std::string::npos || IsHiddenName(name))
    throw BadInput("The frame's name {} cannot be that of a folder", Excerpt(name));
  if (options.Has("path")) options.Set("path", NormalUri(options.Text("path")) + "/" + name);
}

DatabaseAddress AddressOf(Session& session, const Options& options) {
  const std::string name = options.Text("connectionName");
  return DatabaseAddress::From(
      options,
      name.empty() ? Json::object() : session.workspace.catalog->ConnectionProperties(name));
}

/// Keeps the request, less its passwords, so that `mastic bookmark` can open the source again.
void Register(Session& session, const std::shared_ptr<Source>& source, Json request) {
  for (Json& options : request["options"]) {
    if (!options.is_object()) continue;
    Json kept = Json::object();
    for (const auto& [name, value] : options.items()) {
      if (!IsSecretName(name))
        kept[name] = value.is_string() ? Json(WithoutPasswords(value)) : value;
    }
    options = std::move(kept);
  }
  const std::scoped_lock lock(session.write_mutex);
  session.uncommitted.push_back(source);
  auto& requests = session.source_requests[source->context()];
  if (requests.insert(request.dump()).second) {
    session.job->ledger.SetSources(source->context(),
                                   "[" + Join({requests.begin(), requests.end()}) + "]");
  }
}

}  // namespace

std::shared_ptr<Source> OpenSource(Session& session, const Json& request) {
  Endpoint endpoint = Resolve(session, request);
  const Options& options = endpoint.options;
  const std::string context = request.value("context", "");
  const std::string predicate = options.Text("push_down_predicate", request.value("predicate", ""));
  std::shared_ptr<Source> source;
  if (endpoint.is_database) {
    source = MakeTableSource(session, context, AddressOf(session, options), options, predicate);
  } else if (endpoint.table) {
    PartitionFilter filter(PartitionKeysOf(*endpoint.table));
    filter.AddSparkPredicate(predicate);
    source =
        MakeFileSource(session, context,
                       TableSourceSettings(*session.workspace.catalog, *endpoint.table,
                                           endpoint.format, endpoint.options, std::move(filter)));
  } else if (!Trim(predicate).empty()) {
    throw Unsupported("push_down_predicate needs the partitions of a table")
        .Hint("Read with from_catalog, or name the partitions' folders in paths.");
  } else {
    source = MakeFileSource(session, context, PathSourceSettings(endpoint.format, options));
  }
  session.NoteUnused(options);
  if (source->job() != nullptr && source->job()->advances()) Register(session, source, request);
  if (source->job() == nullptr && session.job->bookmark && request.contains("context")) {
    session.report.Note(fmt::format(
        "{} has no transformation_ctx, so it is not bookmarked and every run reads all of it.",
        source->name()));
  }
  return source;
}

std::map<std::string, std::string> JdbcConf(Session& session, const std::string& connection) {
  const Json properties = session.workspace.catalog->ConnectionProperties(connection);
  const std::string url = properties.value("JDBC_CONNECTION_URL", "");
  const size_t host = url.find("://");
  if (!url.starts_with("jdbc:") || host == std::string::npos)
    throw BadInput("The connection {} has no JDBC URL", connection);
  if (properties.contains("SECRET_ID") && !properties.contains("PASSWORD"))
    throw Unsupported("The connection {} has a SECRET_ID, which is not supported", connection);
  return {{"vendor", SplitText(url, ':')[1]},
          {"url", url.substr(0, url.find_first_of("/?;", host + 3))},
          {"fullUrl", url},
          {"user", properties.value("USERNAME", "")},
          {"password", properties.value("PASSWORD", "")}};
}

bool DatabaseHasTable(Session& session, const Json& request) {
  const Options options = Resolve(session, request).options;
  const DatabaseAddress address = AddressOf(session, options);
  return DatabaseAt(address).has_table(address, options.Text("dbtable"));
}

std::shared_ptr<Source> EmptySource(Session& session) {
  return MakeFileSource(session, "", {.name = "an empty frame"});
}

std::unique_ptr<Sink> OpenSink(Session& session, const Json& request) {
  Endpoint endpoint = Resolve(session, request);
  if (request.contains("frame_name")) NameAfterFrame(request["frame_name"], endpoint);
  std::unique_ptr<Sink> sink;
  if (endpoint.is_database) {
    sink = MakeTableSink(session, AddressOf(session, endpoint.options), endpoint.options,
                         request.value("overwrite", false));
  } else {
    sink = MakeFileSink(session,
                        SinkSettings(*session.workspace.catalog, request.value("database", ""),
                                     request.value("table", ""), endpoint.table, endpoint.format,
                                     endpoint.options));
  }
  session.NoteUnused(endpoint.options);
  return sink;
}

}  // namespace mastic
