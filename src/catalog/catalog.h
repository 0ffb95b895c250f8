#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"

namespace mastic {

class Home;
class PartitionFilter;

/// A Data Catalog, spoken to in the operations and documents of the Glue API, so that the embedded
/// one and a remote one look alike. Safe from several threads.
class Catalog {
 public:
  virtual ~Catalog() = default;

  /// Whether each call is a request.
  virtual bool remote() const = 0;

  /// Runs one operation, such as "GetTable". Glue's error types become kNotFound, kAlreadyExists,
  /// kConflict and kBadInput; an unknown operation is kUnsupported.
  virtual Json Call(const std::string& operation, const Json& request) = 0;
  /// The same with both documents as JSON text.
  virtual std::string CallWithText(const std::string& operation, std::string_view request) = 0;

  /// The table's partitions that pass the filter, in the order of their values. They may lack
  /// their columns.
  virtual std::vector<Json> FindPartitions(const Json& table, const PartitionFilter& filter) = 0;

  /// The items under `member` from every page of a listing.
  std::vector<Json> CallAll(const std::string& operation, Json request, const char* member);
  Json GetTable(const std::string& database, const std::string& table);
  Json ConnectionProperties(const std::string& connection);
  /// Nothing if the table is missing; throws if its database is.
  std::optional<Json> FindTable(const std::string& database, const std::string& table);
  /// Creates the table or, if the document has a VersionId, updates that version.
  void PutTable(const std::string& database, const Json& table);
  /// Adds those that are not there yet, at the given locations, and says how many that were.
  int64_t AddPartitions(
      const Json& table,
      const std::vector<std::pair<std::vector<std::string>, std::string>>& partitions);
  /// Replaces each partition that has the Values of one of these documents.
  void ReplacePartitions(const Json& table, const std::vector<Json>& partitions);
  /// Those that are not there are no fault.
  void DropPartitions(const Json& table, const std::vector<std::vector<std::string>>& partitions);
};

std::unique_ptr<Catalog> MakeEmbeddedCatalog(Home& home);
/// The arguments are those of GlueClient.
std::unique_ptr<Catalog> MakeRemoteCatalog(const std::string& endpoint, bool stays_off_aws);
/// Throws unless the operation only reads.
void RefuseInPreview(const std::string& operation);
std::unique_ptr<Catalog> MakeReadOnly(std::unique_ptr<Catalog> catalog);
/// The operations that every catalog has.
std::vector<std::string> CatalogOperationNames();

}  // namespace mastic
