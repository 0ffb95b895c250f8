#pragma once

#include <string>

#include "state/home.h"

namespace mastic {

/// A key that the server accepts.
struct AccessKey {
  std::string id;
  std::string secret;
  /// The file that holds it, in the form of AWS's shared credentials; "" if variables gave it.
  std::string file;

  /// From MASTIC_ACCESS_KEY_ID and MASTIC_SECRET_ACCESS_KEY, or else from the home, where it is
  /// made if need be.
  static AccessKey Load(const Home& home);
  /// A new one for the console's link, which lasts as long as the server, since links end up in
  /// browsers' histories. Its secret starts with its ID and a dot.
  static AccessKey ForConsole();
};

}  // namespace mastic
