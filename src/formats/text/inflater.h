#pragma once

#include <memory>

#include "formats/compression.h"
#include "storage/store.h"

namespace mastic {

/// Reads the content of a compressed file from its start. Errors name the file.
class Inflater {
 public:
  virtual ~Inflater() = default;
  /// Gives fewer bytes than asked only at the end.
  virtual size_t Read(char* out, size_t size) = 0;
};

std::unique_ptr<Inflater> MakeInflater(std::unique_ptr<InputObject> input, const ObjectInfo& object,
                                       const Compression& compression);

}  // namespace mastic
