#pragma once

#include <memory>
#include <string_view>

namespace re2 {
class RE2;
}

namespace mastic {

/// A pattern for paths: `*` and `?` stay within a folder, and `**` does not; `[a-z]`, `[!a]` and
/// `{a,b}` choose; a backslash escapes. Safe from several threads.
class Glob {
 public:
  explicit Glob(std::string_view pattern);

  bool Matches(std::string_view path) const;

 private:
  std::shared_ptr<const re2::RE2> regex_;
};

}  // namespace mastic
