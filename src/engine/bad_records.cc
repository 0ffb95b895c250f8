#include "engine/bad_records.h"

#include <nlohmann/json.hpp>

#include "base/hash.h"
#include "base/json.h"
#include "base/utf8.h"
#include "frame/value_printer.h"
#include "storage/uri.h"

namespace mastic {

void BadRecordFile::Keep(const BadRecord& record) {
  const std::scoped_lock lock(mutex_);
  const uint64_t place = HashBytes(record.origin->uri(), record.position);
  if (!kept_.insert(HashBytes(record.text, place)).second) return;
  if (!file_) {
    CreateFolders(std::string(FolderOf(path_)));
    file_.emplace(path_, O_WRONLY | O_CREAT | O_APPEND, 0600);
  }
  Json line = {
      {"source", record.origin->uri()}, {"position", record.position}, {"cause", record.cause}};
  if (++count_ <= kLocatedRecords) line["place"] = record.origin->Locate(record.position);
  if (IsUtf8(record.text)) {
    line["record"] = record.text;
  } else {
    Buffer encoded;
    AppendBase64(record.text, encoded);
    line["record_base64"] = encoded.view();
  }
  file_->Write(line.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
}

void BadRecordFile::Sync() {
  const std::scoped_lock lock(mutex_);
  if (!file_) return;
  file_->Sync();
  File(std::string(FolderOf(path_)), O_RDONLY).Sync();
}

}  // namespace mastic
