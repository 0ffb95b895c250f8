#pragma once

#include <map>
#include <string>

#include "base/error.h"
#include "base/json.h"
#include "base/options.h"

namespace mastic {

/// Where a database is, and how to log in.
struct DatabaseAddress {
  enum Vendor { kPostgres, kMySql };

  Vendor vendor = kPostgres;
  /// By libpq's keywords, for either vendor. MySQL's also has those of its JDBC driver's parameters
  /// that choose types, in lower case.
  std::map<std::string, std::string> settings;

  /// From the options url, user, password and database. `connection` holds the properties of a
  /// catalog connection, if any; options win over it.
  static DatabaseAddress From(const Options& options, const Json& connection);

  std::string Get(const std::string& keyword, const std::string& otherwise = "") const;
  int64_t connect_seconds() const;
  /// As Glue's connection type.
  std::string kind() const { return vendor == kMySql ? "mysql" : "postgresql"; }
  /// "postgresql://host:port/database", with no credentials.
  std::string Describe() const;
  /// Whether the server is plainly on this machine.
  bool IsLocal() const;

  void serialize(auto& archive) { archive(vendor, settings); }
};

}  // namespace mastic
