#include "base/error.h"
#include "storage/store.h"

namespace mastic {
namespace {

class ReadOnlyStore : public Store {
 public:
  explicit ReadOnlyStore(std::unique_ptr<Store> store) : store_(std::move(store)) {}

  bool remote() const override { return store_->remote(); }
  Listing List(const std::string& uri, bool recursive) override {
    return store_->List(uri, recursive);
  }
  std::optional<ObjectInfo> Stat(const std::string& uri) override { return store_->Stat(uri); }
  std::unique_ptr<InputObject> Open(const ObjectInfo& object) override {
    return store_->Open(object);
  }

  std::unique_ptr<StagedFile> Stage(const StagingArea& area, const std::string& /*uri*/) override {
    Refuse(area.root);
  }
  void Secure(const StagingArea& area, const std::vector<StagedReceipt>& /*files*/) override {
    Refuse(area.root);
  }
  void Publish(const StagingArea& area, const std::vector<StagedReceipt>& /*files*/) override {
    Refuse(area.root);
  }
  void Remove(const std::string& root, const std::vector<std::string>& /*uris*/) override {
    Refuse(root);
  }
  void Discard(const StagingArea& area, const std::vector<std::string>& /*uris*/) override {
    Refuse(area.root);
  }

 private:
  [[noreturn]] static void Refuse(const std::string& uri) {
    throw Unsupported("A preview may not change {}", uri);
  }

  std::unique_ptr<Store> store_;
};

}  // namespace

std::unique_ptr<Store> MakeReadOnly(std::unique_ptr<Store> store) {
  return std::make_unique<ReadOnlyStore>(std::move(store));
}

}  // namespace mastic
