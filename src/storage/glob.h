#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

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

/// The pattern that matches just this text.
std::string EscapeForGlob(std::string_view text);

/// Whether a pattern matches the URI, or what follows its first `root_size` bytes and a slash.
bool IsExcluded(const std::vector<Glob>& patterns, std::string_view uri, size_t root_size);

}  // namespace mastic
