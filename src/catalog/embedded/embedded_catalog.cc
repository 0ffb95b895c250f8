#include <map>

#include "base/clock.h"
#include "catalog/catalog.h"
#include "catalog/embedded/operations.h"
#include "catalog/embedded/partition_search.h"

namespace mastic {
namespace {

using Operations = std::map<std::string, decltype(CatalogOperation::run)>;

const Operations& AllOperations() {
  static const Operations kOperations = [] {
    Operations operations;
    for (const auto& group :
         {DatabaseOperations(), TableOperations(), PartitionOperations(), ConnectionOperations()}) {
      for (const CatalogOperation& operation : group) operations[operation.name] = operation.run;
    }
    return operations;
  }();
  return kOperations;
}

class EmbeddedCatalog : public Catalog {
 public:
  explicit EmbeddedCatalog(Home& home) : home_(home) {}

  Json Call(const std::string& operation, const Json& request) override {
    const auto found = AllOperations().find(operation);
    if (found == AllOperations().end())
      throw Unsupported("The Glue operation {} is not supported", operation);
    const bool reads = operation.starts_with("Get") || operation.starts_with("BatchGet");
    Transaction transaction(home_, reads ? Transaction::kRead : Transaction::kWrite);
    Json reply = found->second(transaction, request);
    transaction.Commit();
    return reply;
  }

  std::vector<Json> FindPartitions(const Json& table, const PartitionFilter& filter) override {
    Transaction transaction(home_, Transaction::kRead);
    std::vector<Json> partitions;
    VisitPartitions(transaction, LoadTable(transaction, table, table.at("Name")).id, filter, "",
                    [&](const std::string& /*key*/, const auto& load) {
                      partitions.push_back(load(/*with_columns=*/false));
                      return true;
                    });
    return partitions;
  }

 private:
  Home& home_;
};

}  // namespace

double NowSeconds() { return EpochSeconds(NowMicros()); }

std::unique_ptr<Catalog> MakeEmbeddedCatalog(Home& home) {
  return std::make_unique<EmbeddedCatalog>(home);
}

std::vector<std::string> EmbeddedCatalogOperations() {
  std::vector<std::string> names;
  for (const auto& [name, run] : AllOperations()) names.push_back(name);
  return names;
}

}  // namespace mastic
