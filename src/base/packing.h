// Values as bytes, for other processes of this version or for scratch files. Never for what is
// stored. A type takes part by having a serialize() for cereal.

#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/tuple.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <spanstream>
#include <sstream>

#include "base/buffer.h"
#include "base/recipe.h"

namespace mastic {

// NOLINTBEGIN(readability-identifier-naming): cereal's names.
inline void save(cereal::BinaryOutputArchive& archive, const Buffer& buffer) {
  archive(buffer.size(), cereal::binary_data(buffer.data(), buffer.size()));
}

inline void load(cereal::BinaryInputArchive& archive, Buffer& buffer) {
  size_t size = 0;
  archive(size);
  buffer.Clear();
  archive(cereal::binary_data(buffer.Extend(size), size));
}
// NOLINTEND(readability-identifier-naming)

template <typename... Values>
std::string Pack(const Values&... values) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive archive(bytes);
  (archive(values), ...);
  return std::move(bytes).str();
}

/// Of several values, it gives a std::tuple.
template <typename Value>
Value Unpack(std::string_view packed) {
  std::ispanstream bytes(packed);
  cereal::BinaryInputArchive archive(bytes);
  Value value{};
  archive(value);
  return value;
}

/// Gives the thing its recipe. The `arguments` must have the types of its maker's parameters.
template <typename Pointer, typename... Arguments>
Pointer WithRecipe(Pointer made, const char* maker, const Arguments&... arguments) {
  made->recipe = {maker, Pack(arguments...)};
  return made;
}

/// Calls `make` with the recipe's arguments.
template <typename Made, typename... Parameters>
Made Follow(const Recipe& recipe, Made (*make)(Parameters...)) {
  return std::apply(make, Unpack<std::tuple<std::remove_cvref_t<Parameters>...>>(recipe.arguments));
}

}  // namespace mastic
