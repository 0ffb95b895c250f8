#pragma once

#include <string>

#include "databases/address.h"

namespace mastic {

/// See TableLoad::CreateStaging(). It is not logged, since a crash of the server ends its load too.
class PgStaging {
 public:
  /// `owner` is the process ID of the load's backend, and `columns` their definitions.
  PgStaging(const DatabaseAddress& address, const std::string& schema, const std::string& owner,
            const std::string& columns);
  PgStaging(const PgStaging&) = delete;
  ~PgStaging();

  /// Quoted.
  const std::string& name() const { return name_; }

 private:
  const DatabaseAddress& address_;
  std::string name_;
};

}  // namespace mastic
