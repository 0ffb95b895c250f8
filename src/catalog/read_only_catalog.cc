#include "catalog/catalog.h"
#include "state/request.h"

namespace mastic {
namespace {

class ReadOnlyCatalog : public Catalog {
 public:
  explicit ReadOnlyCatalog(std::unique_ptr<Catalog> catalog) : catalog_(std::move(catalog)) {}

  bool remote() const override { return catalog_->remote(); }

  Json Call(const std::string& operation, const Json& request) override {
    RefuseInPreview(operation);
    return catalog_->Call(operation, request);
  }

  std::string CallWithText(const std::string& operation, std::string_view request) override {
    RefuseInPreview(operation);
    return catalog_->CallWithText(operation, request);
  }

  std::vector<Json> FindPartitions(const Json& table, const PartitionFilter& filter) override {
    return catalog_->FindPartitions(table, filter);
  }

 private:
  std::unique_ptr<Catalog> catalog_;
};

}  // namespace

void RefuseInPreview(const std::string& operation) {
  if (!OnlyReads(operation)) throw Unsupported("A preview may not call {}", operation);
}

std::unique_ptr<Catalog> MakeReadOnly(std::unique_ptr<Catalog> catalog) {
  return std::make_unique<ReadOnlyCatalog>(std::move(catalog));
}

}  // namespace mastic
