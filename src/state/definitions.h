#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "base/json.h"
#include "state/home.h"

namespace mastic {

/// The named documents of one kind, such as "job" or "connection", with their tags. The kinds are
/// spelt as in ARNs.
class Definitions {
 public:
  Definitions(Transaction& transaction, std::string kind)
      : transaction_(transaction), kind_(std::move(kind)) {}

  /// Throws kAlreadyExists.
  void Create(const std::string& name, const Json& document);
  /// Creates or replaces it. Tags stay.
  void Put(const std::string& name, const Json& document);
  std::optional<Json> Find(const std::string& name);
  /// Throws kNotFound.
  Json Get(const std::string& name);
  void Delete(const std::string& name);

  /// Visits them by name, from the one after `after`, until `visit` gives false.
  void Visit(const std::string& after,
             const std::function<bool(const std::string& name, Json document)>& visit);

  /// These two throw kNotFound.
  Json Tags(const std::string& name);
  void SetTags(const std::string& name, const Json& tags);

 private:
  Transaction& transaction_;
  std::string kind_;
};

}  // namespace mastic
