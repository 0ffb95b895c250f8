#pragma once

#include <memory>
#include <string>

namespace mastic {

/// How another process of this version of Mastic can make the same thing.
struct Recipe {
  /// Names the function that makes it; "" if none can.
  std::string maker;
  /// That function's, as Pack() gives them.
  std::string arguments;
  /// The script's own function, if one is needed. It travels apart from the rest.
  std::shared_ptr<void> function;

  explicit operator bool() const { return !maker.empty(); }
  void serialize(auto& archive) { archive(maker, arguments); }
};

}  // namespace mastic
