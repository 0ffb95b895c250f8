#include "sql/table.h"

namespace mastic {
namespace {

class FrameTable : public Table {
 public:
  FrameTable(std::string name, Field schema, std::function<FramePtr()> make)
      : name_(std::move(name)), schema_(std::move(schema)), make_(std::move(make)) {}

  std::string name() const override { return name_; }
  const Field& schema() const override { return schema_; }

  FramePtr Open(const Terms& /*tests*/, const std::vector<ColumnId>& /*ids*/) override {
    const std::scoped_lock lock(mutex_);
    if (!frame_) frame_ = make_();
    return frame_;
  }

 private:
  std::string name_;
  Field schema_;
  std::function<FramePtr()> make_;
  std::mutex mutex_;
  FramePtr frame_;
};

}  // namespace

std::shared_ptr<Table> LazyTable(std::string name, Field schema, std::function<FramePtr()> make) {
  return std::make_shared<FrameTable>(std::move(name), std::move(schema), std::move(make));
}

}  // namespace mastic
