#pragma once

#include <string>

#include "databases/mysql/connection.h"

namespace mastic {

/// See TableLoad::CreateStaging(). Its connection holds a lock of its name, which shows it in use.
class MyStaging {
 public:
  /// `columns` are their definitions.
  MyStaging(const DatabaseAddress& address, const std::string& database,
            const std::string& columns);
  MyStaging(const MyStaging&) = delete;
  ~MyStaging();

  /// Quoted.
  const std::string& name() const { return name_; }

 private:
  void TryToDrop(const std::string& name);

  MyConnection connection_;
  std::string name_;
};

}  // namespace mastic
