#pragma once

#include <memory>
#include <string>

#include "storage/store.h"

namespace mastic {

/// A file that appears only once it is whole, in place of any that was there. It is not in the
/// journal, so a crash may leave it staged.
class WholeFile {
 public:
  WholeFile(Store& store, std::string uri);
  WholeFile(const WholeFile&) = delete;
  ~WholeFile();

  void Append(std::string_view bytes);
  /// Returns its version.
  std::string Publish();

 private:
  std::string uri_;
  Store& store_;
  StagingArea area_;
  std::unique_ptr<StagedFile> file_;
  bool published_ = false;
};

}  // namespace mastic
