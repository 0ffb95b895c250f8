#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/access_key.h"

namespace mastic {

/// The values of a request's header, whose name is given in lower case.
using HeaderValues = std::function<std::vector<std::string>(const std::string& name)>;

/// The AWS Signature Version 4 of a POST to "/". Faults are NamedErrors of AWS's types.
class Signature {
 public:
  /// Checks all that needs no body: the key's ID, the time, and which headers are signed.
  Signature(const HeaderValues& headers, std::span<const AccessKey> keys, int64_t now_micros);

  void Verify(std::string_view body) const;

  /// The one that it was made for, such as "glue".
  const std::string& service() const { return service_; }

 private:
  const AccessKey* key_ = nullptr;
  std::string time_;
  std::string day_;
  std::string region_;
  std::string service_;
  /// The canonical request, up to the body's hash.
  std::string request_;
  std::string claimed_;
};

}  // namespace mastic
