#pragma once

#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/text.h"
#include "frame/field.h"

namespace mastic {

/// The least and greatest value that rows need to have, in the form that `kind` is stored in.
struct ValueRange {
  using Limit = std::variant<std::monostate, int64_t, double, std::string>;
  Kind kind = Kind::kNull;
  Limit least;
  Limit greatest;

  void serialize(auto& archive) { archive(kind, least, greatest); }
};

/// The part of a value that later steps need. A reader may give more, never less.
struct Projection {
  /// Everything at and below this point; `fields` is then ignored.
  bool whole = true;
  /// By lower-case name.
  std::map<std::string, Projection> fields;
  /// If long or double, every number here becomes that, so a reader may build it at once.
  Kind numbers_as = Kind::kNull;

  /// Rows that are null or outside any of these are not needed.
  std::vector<ValueRange> ranges;

  static Projection Nothing() { return {.whole = false, .fields = {}}; }

  /// What is needed of the field `name`, or null if nothing is.
  const Projection* Find(std::string_view name) const {
    static const Projection kWhole;
    if (whole) return &kWhole;
    const auto found = fields.find(Lower(name));
    return found == fields.end() ? nullptr : &found->second;
  }

  void serialize(auto& archive) { archive(whole, fields, numbers_as, ranges); }
};

}  // namespace mastic
