#include <map>

#include "catalog/catalog.h"
#include "catalog/embedded/partition_store.h"

namespace mastic {
namespace {

const std::map<std::string, CatalogOperation>& AllOperations() {
  static const auto kOperations = [] {
    std::map<std::string, CatalogOperation> operations;
    for (const auto& group :
         {DatabaseOperations(), TableOperations(), TableVersionOperations(), PartitionOperations(),
          PartitionIndexOperations(), ConnectionOperations()}) {
      for (const CatalogOperation& operation : group) operations[operation.name] = operation;
    }
    return operations;
  }();
  return kOperations;
}

class EmbeddedCatalog : public Catalog {
 public:
  explicit EmbeddedCatalog(Home& home) : home_(home) {}

  bool remote() const override { return false; }

  Json Call(const std::string& operation, const Json& request) override {
    const CatalogOperation& found = Find(operation);
    return found.run != nullptr ? Run(operation, found.run, request)
                                : Json::parse(Run(operation, found.run_on_text, request.dump()));
  }

  std::string CallWithText(const std::string& operation, std::string_view request) override {
    const CatalogOperation& found = Find(operation);
    return found.run != nullptr ? JsonText(Run(operation, found.run, ParseRequest(request)))
                                : Run(operation, found.run_on_text, request);
  }

  std::vector<Json> FindPartitions(const Json& table, const PartitionFilter& filter) override {
    Transaction transaction(home_, Transaction::kRead);
    PartitionStore store(transaction, LoadTable(transaction, table, table.at("Name")));
    if (store.table().document.value("PartitionKeys", Json::array()).size() !=
        filter.keys().children.size())
      throw Conflict("The table's partition keys have just changed");
    std::vector<Json> partitions;
    VisitPartitions(transaction, store.table().id, filter, "", [&](const StoredPartition& found) {
      partitions.push_back(store.Document(found, /*with_columns=*/false));
      return true;
    });
    return partitions;
  }

 private:
  static const CatalogOperation& Find(const std::string& operation) {
    const auto found = AllOperations().find(operation);
    if (found == AllOperations().end())
      throw Unsupported("The Glue operation {} is not supported", operation);
    return found->second;
  }

  template <typename Reply, typename Request>
  Reply Run(const std::string& operation, Reply (*run)(Transaction&, Request),
            std::type_identity_t<Request> request) {
    Transaction transaction(home_, OnlyReads(operation) ? Transaction::kRead : Transaction::kWrite);
    Reply reply = run(transaction, request);
    transaction.Commit();
    return reply;
  }

  Home& home_;
};

}  // namespace

std::unique_ptr<Catalog> MakeEmbeddedCatalog(Home& home) {
  return std::make_unique<EmbeddedCatalog>(home);
}

std::vector<std::string> CatalogOperationNames() {
  std::vector<std::string> names;
  for (const auto& [name, run] : AllOperations()) names.push_back(name);
  return names;
}

}  // namespace mastic
