#pragma once

#include <string_view>

#include "base/buffer.h"
#include "formats/compression.h"

// The blocks of Avro's container files.

namespace mastic {

inline constexpr std::string_view kAvroMagic = "Obj\x01";
inline constexpr size_t kAvroSyncBytes = 16;

class AvroCodec {
 public:
  /// By the name that files give it, or by that of a compression.
  explicit AvroCodec(std::string_view name);

  /// As files give it.
  std::string_view name() const { return name_; }
  void Compress(std::string_view block, Buffer& out) const;
  void Decompress(std::string_view block, Buffer& out) const;

 private:
  std::string_view name_;
  Compression compression_;
};

}  // namespace mastic
