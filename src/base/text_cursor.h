#pragma once

#include <algorithm>
#include <string_view>

#include "base/text.h"

namespace mastic {

/// Takes tokens from the front of a text.
class TextCursor {
 public:
  explicit TextCursor(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }
  void Skip(size_t bytes) { rest_.remove_prefix(bytes); }

  bool done() const { return rest_.empty(); }
  bool Take(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }
  /// -1 after a minus, 1 after a plus, else 0.
  int TakeSign() {
    if (Take("-")) return -1;
    return Take("+") ? 1 : 0;
  }
  std::string_view TakeDigits(size_t most = std::string_view::npos) {
    size_t count = 0;
    while (count < most && count < rest_.size() && IsDigit(rest_[count])) ++count;
    const std::string_view digits = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return digits;
  }
  /// A number of `fewest` to `most` digits, or -1.
  int64_t TakeNumber(size_t fewest, size_t most) {
    size_t count = 0;
    int64_t number = 0;
    for (most = std::min(most, rest_.size()); count < most && IsDigit(rest_[count]); ++count)
      number = number * 10 + (rest_[count] - '0');
    rest_.remove_prefix(count);
    return count < fewest ? -1 : number;
  }

 private:
  std::string_view rest_;
};

}  // namespace mastic
