#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace mastic {

/// The options of one source or sink. Names ignore case, and values may be typed or spelt as text,
/// because scripts do both. Remembers which options were asked for, so none is ignored in silence.
class Options {
 public:
  /// Adds the members of a JSON object, replacing options of the same name. Nulls are left out.
  void Merge(const Json& object);
  /// Like Merge, for settings that may hold more than options, such as a table's parameters:
  /// they never replace an option, and are never reported as unused.
  void MergeDefaults(const Json& object);
  void Set(std::string_view name, std::string value);

  bool Has(std::string_view name) const;
  std::string Text(std::string_view name, std::string_view otherwise = "") const;
  bool Flag(std::string_view name, bool otherwise = false) const;
  std::optional<int64_t> Integer(std::string_view name) const;
  /// A list, the JSON text of one, or a single value.
  std::vector<std::string> List(std::string_view name) const;

  /// Accepts options that only tune Glue or Spark.
  void Accept(std::initializer_list<std::string_view> names) const;
  /// Throws kUnsupported if one of these options, which would change the result, has a value.
  void Refuse(std::initializer_list<std::string_view> names, std::string_view way_out) const;
  /// The options that were given and never asked for.
  std::vector<std::string> Unused() const;

  void serialize(auto& archive) { archive(values_); }

 private:
  struct Value {
    std::string name;
    std::string text;

    void serialize(auto& archive) { archive(name, text); }
  };
  const Value* Find(std::string_view name) const;

  std::map<std::string, Value> values_;
  mutable std::set<std::string> asked_;
};

}  // namespace mastic
