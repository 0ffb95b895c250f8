#include "databases/address.h"

#include <libpq-fe.h>

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"

namespace mastic {
namespace {

using Settings = std::map<std::string, std::string>;

/// libpq's own message could quote the password.
Settings ParseUri(const std::string& uri) {
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> parsed(
      PQconninfoParse(uri.c_str(), nullptr), PQconninfoFree);
  if (!parsed)
    throw BadInput("The database URL is malformed")
        .Hint("Write it as jdbc:postgresql://host:5432/database, or with mysql.");
  Settings settings;
  for (const PQconninfoOption* option = parsed.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) settings[option->keyword] = option->val;
  }
  return settings;
}

/// Applies one parameter of PostgreSQL's JDBC driver. Those not named here only tune the driver.
void ApplyPgParameter(const std::string& name, const std::string& value, Settings& settings) {
  static const Settings kKeywords = {{"user", "user"},
                                     {"password", "password"},
                                     {"sslmode", "sslmode"},
                                     {"sslcert", "sslcert"},
                                     {"sslkey", "sslkey"},
                                     {"sslpassword", "sslpassword"},
                                     {"sslrootcert", "sslrootcert"},
                                     {"host", "host"},
                                     {"connecttimeout", "connect_timeout"}};
  if (const auto keyword = kKeywords.find(name); keyword != kKeywords.end()) {
    settings[keyword->second] = value;
  } else if (name == "ssl" && Lower(value) != "false") {
    settings.try_emplace("sslmode", "verify-full");
  } else if (name == "sslfactory" && value.ends_with("NonValidatingFactory")) {
    settings["sslmode"] = "require";
  } else if (name == "currentschema") {
    settings["options"] +=
        " -c search_path=" + ReplaceAll(ReplaceAll(value, "\\", "\\\\"), " ", "\\ ");
  } else if (name == "options") {
    settings["options"] += " " + value;
  }
}

/// The same for the drivers of MySQL and MariaDB. Of two TLS settings, the stricter counts.
void ApplyMyParameter(const std::string& name, const std::string& value, Settings& settings) {
  static const Settings kKeywords = {{"user", "user"},
                                     {"password", "password"},
                                     {"sslca", "sslrootcert"},
                                     {"serversslcert", "sslrootcert"},
                                     {"sslrootcert", "sslrootcert"},
                                     {"sslcert", "sslcert"},
                                     {"sslkey", "sslkey"}};
  static const std::vector<std::pair<std::string, std::string>> kModes = {
      {"disable", "sslmode=disabled sslmode=disable usessl=false"},
      {"prefer", "sslmode=preferred sslmode=prefer"},
      {"require", "sslmode=required sslmode=require sslmode=trust requiressl=true ssl=true"},
      {"verify-ca", "sslmode=verify_ca sslmode=verify-ca verifyservercertificate=true"},
      {"verify-full", "sslmode=verify_identity sslmode=verify-full"}};
  const std::string lower = Lower(value);
  const auto mode = std::ranges::find_if(
      kModes, [&](const auto& entry) { return IsAmong(name + "=" + lower, entry.second); });
  if (mode != kModes.end()) {
    const auto old = std::ranges::find(kModes, settings["sslmode"],
                                       [](const auto& entry) { return entry.first; });
    settings["sslmode"] = (old == kModes.end() ? mode : std::max(old, mode))->first;
  } else if (kKeywords.contains(name)) {
    settings[kKeywords.at(name)] = value;
  } else if (IsAmong(name, "tinyint1isbit yearisdatetype zerodatetimebehavior")) {
    settings[name] = lower;
  } else if (name == "connecttimeout") {
    settings["connect_timeout"] = std::to_string((ParseInteger(value).value_or(0) + 999) / 1000);
  } else if (name.ends_with("keystoreurl") || IsAmong(name, "truststore keystore")) {
    throw Unsupported("Java's key stores are not supported")
        .Hint("Name PEM files with sslCa, sslCert and sslKey.");
  } else if (IsAmong(name, "sslmode sessionvariables") ||
             (IsAmong(name, "servertimezone connectiontimezone") &&
              !IsAmong(lower, "utc gmt etc/utc z +00:00"))) {
    throw Unsupported("The parameter {} of the URL is not supported with the value {}", name,
                      Excerpt(value));
  }
}

void ApplyParameter(const std::string& name, const std::string& value, DatabaseAddress& address) {
  (address.vendor == DatabaseAddress::kMySql ? ApplyMyParameter : ApplyPgParameter)(
      name, value, address.settings);
}

DatabaseAddress ParseJdbcUrl(std::string url) {
  if (url.starts_with("jdbc:")) url.erase(0, 5);
  const std::string vendor = url.substr(0, url.find(':'));
  DatabaseAddress address;
  if (IsAmong(vendor, "mysql mariadb")) {
    address.vendor = DatabaseAddress::kMySql;
    url = "postgresql" + url.substr(std::min(url.find("://"), url.size()));
  } else if (!IsAmong(vendor, "postgresql postgres")) {
    throw Unsupported("Databases of the kind {} are not supported",
                      Excerpt(vendor.substr(0, vendor.find_first_of(" =/"))))
        .Hint("The URL must begin with jdbc:postgresql:// or jdbc:mysql://.");
  }
  const size_t query = url.find('?');
  address.settings = ParseUri(url.substr(0, query));
  if (address.vendor == DatabaseAddress::kMySql &&
      address.Get("host", "?").find_first_of("?,;=/") != std::string::npos)
    throw BadInput("A URL for MySQL must name one host");
  if (query == std::string::npos) return address;
  for (const std::string& parameter : SplitText(url.substr(query + 1), '&')) {
    const size_t mark = std::min(parameter.find('='), parameter.size());
    const std::string encoded = parameter.substr(std::min(mark + 1, parameter.size()));
    // libpq decodes the percent escapes.
    Settings decoded =
        ParseUri("postgresql://?user=" +
                 ReplaceAll(ReplaceAll(ReplaceAll(encoded, "+", "%20"), " ", "%20"), "=", "%3D"));
    ApplyParameter(Lower(parameter.substr(0, mark)), decoded["user"], address);
  }
  return address;
}

}  // namespace

DatabaseAddress DatabaseAddress::From(const Options& options, const Json& connection) {
  const std::string url = options.Text("url", connection.value("JDBC_CONNECTION_URL", ""));
  if (url.empty())
    throw BadInput("No database was given").Hint("Set the option url, or connectionName.");
  if (connection.contains("SECRET_ID") && !connection.contains("PASSWORD")) {
    throw Unsupported("Connections with a SECRET_ID are not supported")
        .Hint("Give the connection a USERNAME and PASSWORD.");
  }
  options.Refuse({"secretId"}, "Set the options user and password.");
  DatabaseAddress address = ParseJdbcUrl(url);
  Settings& settings = address.settings;
  const auto set = [&](const char* keyword, const std::string& value) {
    if (!value.empty()) settings[keyword] = value;
  };
  set("user", options.Text("user", connection.value("USERNAME", "")));
  set("password", options.Text("password", connection.value("PASSWORD", "")));
  set("dbname", options.Text("database"));
  for (const char* name : {"sslmode", "ssl", "sslrootcert", "sslcert", "sslkey", "sslca", "usessl",
                           "requiressl", "verifyservercertificate"}) {
    if (options.Has(name)) ApplyParameter(name, options.Text(name), address);
  }
  if (Lower(connection.value("JDBC_ENFORCE_SSL", "")) == "true" &&
      !settings["sslmode"].starts_with("verify")) {
    settings["sslmode"] = "require";
  }
  options.Accept({"driver", "useConnectionProperties", "customJdbcDriverS3Path",
                  "customJdbcDriverClassName", "stringtype", "redshiftTmpDir"});
  return address;
}

std::string DatabaseAddress::Get(const std::string& keyword, const std::string& otherwise) const {
  return settings.contains(keyword) ? settings.at(keyword) : otherwise;
}

int64_t DatabaseAddress::connect_seconds() const {
  const int64_t seconds = ParseInteger(Get("connect_timeout")).value_or(0);
  return seconds > 0 ? seconds : 30;
}

bool DatabaseAddress::IsLocal() const {
  const std::string host = Get("host", "/");
  return host.starts_with('/') || host.starts_with("127.") || host == "localhost" || host == "::1";
}

std::string DatabaseAddress::Describe() const {
  return fmt::format("{}://{}:{}/{}", kind(), Get("host"),
                     Get("port", vendor == kMySql ? "3306" : "5432"), Get("dbname"));
}

}  // namespace mastic
