#pragma once

#include <string_view>

#include "formats/json/json_tokens.h"
#include "frame/field.h"

namespace mastic {

/// Walks over JSON as Spark reads it, which allows single quotes and NaN. The text must be
/// followed by a line feed and a zero byte, in a Buffer. Faults throw Malformed.
class JsonCursor {
 public:
  /// Unless `spans_lines`, a line feed ends the text.
  explicit JsonCursor(bool spans_lines = true, bool allows_comments = false,
                      bool allows_bare_keys = false)
      : spans_lines_(spans_lines),
        allows_comments_(allows_comments),
        allows_bare_keys_(allows_bare_keys) {}

  void Start(const char* text) {
    at_ = text;
    depth_ = 0;
  }
  /// Starts on a copy of `text`, which therefore needs nothing after it.
  void StartOnCopy(std::string_view text);
  const char* at() const { return at_; }
  /// Whether only blanks are left of a copy.
  bool AtEndOfCopy() { return Peek() == '\0' && at_ + 1 >= copy_.data() + copy_.size(); }

  /// The first byte of the next token.
  char Peek() {
    if (static_cast<unsigned char>(*at_) <= ' ' || *at_ == '/') [[unlikely]]
      SkipBlanks();
    return *at_;
  }
  static bool IsQuote(char c) { return c == '"' || c == '\''; }

  /// The text lasts until the next string is read.
  std::string_view String() { return *at_ == '"' ? ReadString(at_, scratch_) : SingleQuoted(); }

  /// A number, true, false or null.
  struct Word {
    enum Type { kInteger, kFraction, kBoolean, kNull } type;
    std::string_view text;
  };
  Word Unquoted();

  /// Passes over any value, and returns its text.
  std::string_view Skip();
  /// Copies the next value without blanks. Spark prints fractions anew; Athena leaves them.
  void AppendCompact(bool reprints, std::string& out);

  /// Moves past `key`, which is a name with its quotes and colon, if that is next.
  bool TakeKey(std::string_view key) {
    for (size_t i = 0; i < key.size(); ++i) {
      if (at_[i] != key[i]) return false;
    }
    at_ += key.size();
    return true;
  }
  /// Reads a key and its colon.
  std::string_view Key();

  /// Calls `read` at each element of an array, or each key of an object.
  template <typename Read>
  void ForEachItem(Read read) {
    const char close = *at_++ == '{' ? '}' : ']';
    if (++depth_ > kMaxNesting) FailDeep();
    for (bool more = Peek() != close; more;) {
      read();
      more = Peek() == ',';
      if (!more && *at_ != close) FailAt(at_, close == '}' ? "a comma or }" : "a comma or ]");
      if (more) {
        ++at_;
        Peek();
      }
    }
    ++at_;
    --depth_;
  }

 private:
  void SkipBlanks();
  std::string_view SingleQuoted();
  [[noreturn]] static void FailDeep();

  bool spans_lines_;
  bool allows_comments_;
  bool allows_bare_keys_;
  const char* at_ = nullptr;
  int depth_ = 0;
  Buffer scratch_;
  Buffer copy_;
};

}  // namespace mastic
