#include "engine/files/file_share.h"

#include <algorithm>

#include "base/packing.h"
#include "engine/files/file_scan.h"
#include "engine/files/file_staging.h"

namespace mastic {
namespace {

std::vector<Location> LocationsOf(Session& session, const FileShare& share) {
  std::map<const Recipe*, std::shared_ptr<const ReadFormat>> formats;
  std::vector<Location> locations;
  for (const FileShare::File& file : share.files) {
    Store& store = session.workspace.storage.For(file.info.uri);
    if (locations.empty() && !store.remote() && !store.Stat(file.info.uri))
      throw NotShared(file.info.uri);
    auto& format = formats[file.format.get()];
    if (!format) format = RemakeReadFormat(*file.format);
    locations.push_back({file.info.uri, false, format, file.partition, std::vector{file.info}});
  }
  return locations;
}

class SharedFiles : public Source {
 public:
  SharedFiles(Session& session, FileShare share)
      : Source(session, ""),
        share_(std::move(share)),
        files_(session, LocationsOf(session, share_),
               {.conform = share_.conform ? Follow(share_.conform, MakeConform) : nullptr,
                .uri_column = share_.uri_column,
                .time_column = share_.time_column}) {}

  std::unique_ptr<Scan> Plan(const Recipient& /*recipient*/) override {
    return MakeFileScan(*this, files_, share_);
  }
  Field EmptySchema() override { return MakeSchema(); }
  std::string name() const override { return ""; }

  std::string ForDriver() override {
    FileDigests digests;
    for (size_t i = 0; i < share_.files.size(); ++i) {
      if (share_.files[i].needs_digest)
        digests[share_.files[i].object] = files_.Digest(i, files_.threads());
    }
    return Pack(digests);
  }

 private:
  FileShare share_;
  FileSet files_;
};

}  // namespace

std::shared_ptr<Source> OpenFileShare(Session& session, const Recipe& recipe) {
  return std::make_shared<SharedFiles>(session, Unpack<FileShare>(recipe.arguments));
}

}  // namespace mastic
