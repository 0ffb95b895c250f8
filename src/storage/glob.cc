#include "storage/glob.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace mastic {
namespace {

std::string RegexOf(std::string_view pattern) {
  std::string regex;
  int open_braces = 0;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const char c = pattern[at];
    if (pattern.substr(at).starts_with("**")) {
      regex += ".*";
      ++at;
    } else if (c == '*' || c == '?') {
      regex += c == '*' ? "[^/]*" : "[^/]";
    } else if (const size_t close = pattern.find(']', at + 2); c == '[' && close != pattern.npos) {
      const std::string_view members = pattern.substr(at + 1, close - at - 1);
      regex += members[0] == '!' ? fmt::format("[^{}]", members.substr(1))
                                 : fmt::format("[{}]", members);
      at = close;
    } else if (c == '{' || (c == '}' && open_braces > 0)) {
      regex += c == '{' ? "(?:" : ")";
      open_braces += c == '{' ? 1 : -1;
    } else if (c == ',' && open_braces > 0) {
      regex += '|';
    } else {
      if (c == '\\' && at + 1 < pattern.size()) ++at;
      regex += RE2::QuoteMeta(pattern.substr(at, 1));
    }
  }
  return regex;
}

}  // namespace

Glob::Glob(std::string_view pattern)
    : regex_(std::make_shared<RE2>("(?s)" + RegexOf(pattern), RE2::Quiet)) {
  if (!regex_->ok())
    throw BadInput("{} is not a pattern for paths", Excerpt(pattern))
        .Hint("Check its brackets and braces.");
}

bool Glob::Matches(std::string_view path) const { return RE2::FullMatch(path, *regex_); }

std::string EscapeForGlob(std::string_view text) {
  std::string pattern;
  for (const char c : text) {
    if (std::string_view("*?[]{}\\").find(c) != std::string_view::npos) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

bool IsExcluded(const std::vector<Glob>& patterns, std::string_view uri, size_t root_size) {
  const std::string_view below = uri.substr(std::min(root_size + 1, uri.size()));
  return std::ranges::any_of(patterns, [&](const Glob& glob) {
    return glob.Matches(uri) || (!below.empty() && glob.Matches(below));
  });
}

}  // namespace mastic
