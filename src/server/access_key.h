#pragma once

#include <string>

#include "state/home.h"

namespace mastic {

/// The one key that the server accepts.
struct AccessKey {
  std::string id;
  std::string secret;
  /// The file that holds it, in the form of AWS's shared credentials; "" if variables gave it.
  std::string file;

  /// From MASTIC_ACCESS_KEY_ID and MASTIC_SECRET_ACCESS_KEY, or else from the home, where it is
  /// made if need be.
  static AccessKey Load(const Home& home);
};

}  // namespace mastic
