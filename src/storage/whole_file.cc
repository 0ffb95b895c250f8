#include "storage/whole_file.h"

#include "base/error.h"
#include "base/text.h"
#include "storage/uri.h"

namespace mastic {

WholeFile::WholeFile(Store& store, std::string uri)
    : uri_(std::move(uri)),
      store_(store),
      area_{std::string(FolderOf(uri_)), RandomHex(16)},
      file_(store_.Stage(area_, uri_)) {}

WholeFile::~WholeFile() {
  try {
    if (!published_) store_.Discard(area_, {uri_});
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): readers pass over what is staged.
  }
}

void WholeFile::Append(std::string_view bytes) {
  if (!bytes.empty()) file_->Append(bytes);
}

std::string WholeFile::Publish() {
  const std::vector<StagedReceipt> receipts = {file_->Close()};
  store_.Secure(area_, receipts);
  store_.Publish(area_, receipts);
  published_ = true;
  return store_.Stat(uri_).value_or(ObjectInfo()).version;
}

}  // namespace mastic
