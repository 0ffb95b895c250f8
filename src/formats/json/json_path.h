#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mastic {

struct JsonPathStep {
  static constexpr int64_t kKey = -1;
  static constexpr int64_t kEvery = -2;

  /// That of an array's element, or one of the two above.
  int64_t index = kKey;
  std::string key;
};

/// Reads $.a.b[0]['c'][*]; nothing for any other text.
std::optional<std::vector<JsonPathStep>> ParseJsonPath(std::string_view path);

}  // namespace mastic
