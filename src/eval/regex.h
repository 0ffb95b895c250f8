#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "eval/settings.h"

namespace mastic {

/// A regular expression in Java's syntax. One thread at a time.
///
/// RE2 runs it, in linear time. Only what RE2 lacks, such as looking around and references back,
/// goes to ICU, which gives up with an error when a match takes too long.
class Regex {
 public:
  /// Throws kBadInput if it is not valid.
  Regex(std::string_view pattern, const SqlSettings& settings);
  ~Regex();

  /// Not counting the whole match.
  int groups() const { return groups_; }
  bool Contains(std::string_view text) const;

  /// The whole match, then each group. A group that took no part has no data().
  using Match = std::vector<std::string_view>;

  /// Calls `visit` with each match, until it gives false. `visit` may look at the first
  /// `groups` groups.
  template <typename Visit>
  void ForEach(std::string_view text, int groups, Visit visit) const {
    match_.resize(groups + 1);
    for (size_t from = 0; from <= text.size() && Find(text, from) && visit(match_);) {
      from = match_[0].data() + match_[0].size() - text.data();
      // After an empty match, the next starts a character later.
      if (match_[0].empty()) {
        do ++from;
        while (from < text.size() && (text[from] & 0xC0) == 0x80);
      }
    }
  }

  /// The number of a named group, or -1.
  int GroupNamed(const std::string& name) const;

 private:
  struct Engines;

  bool Find(std::string_view text, size_t from) const;

  std::unique_ptr<Engines> engines_;
  int groups_ = 0;
  mutable Match match_;
};

}  // namespace mastic
