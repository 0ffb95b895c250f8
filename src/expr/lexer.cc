#include "expr/lexer.h"

#include <charconv>

#include "base/text.h"
#include "base/utf8.h"

namespace mastic {
namespace {

bool IsWordByte(char c) { return IsLetter(c) || IsDigit(c) || c == '_' || (c & 0x80) != 0; }

class Lexer {
 public:
  Lexer(const std::shared_ptr<const std::string>& text, Dialect dialect)
      : owner_(text), text_(*text), spark_(dialect == Dialect::kSpark) {}

  std::vector<Token> Run() {
    if (text_.starts_with("\xEF\xBB\xBF")) at_ = 3;
    while (true) {
      SkipBlanksAndComments();
      start_ = at_;
      if (at_ == text_.size()) break;
      ReadToken();
      if (tokens_.size() <= 2) spark_ |= StartsHiveStatement();
    }
    Add(Token::kEnd, "");
    return std::move(tokens_);
  }

 private:
  bool StartsHiveStatement() const {
    return tokens_.size() == 2 && tokens_[1].type == Token::kWord &&
           (tokens_[0].key == "alter" ||
            (tokens_[0].key == "create" && IsAmong(tokens_[1].key, "external database schema")));
  }

  char Peek(size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  bool Sees(std::string_view bytes) const { return text_.substr(at_).starts_with(bytes); }

  [[noreturn]] void Fail(std::string_view what) const {
    throw Place{owner_, start_}.Mark(BadSyntax("{}", what));
  }

  void Add(Token::Type type, std::string text) {
    const bool keyed = type == Token::kWord || type == Token::kSymbol;
    std::string key = keyed ? Lower(text) : "";
    tokens_.push_back({type, std::move(text), std::move(key), start_});
  }

  void SkipBlanksAndComments() {
    while (at_ < text_.size()) {
      start_ = at_;
      if (static_cast<unsigned char>(Peek()) <= ' ') {
        ++at_;
      } else if (Sees("\xC2\xA0")) {
        // SQL that is copied from a web page has no-break spaces.
        at_ += 2;
      } else if (Sees("--")) {
        at_ = std::min(text_.find('\n', at_), text_.size());
      } else if (Sees("/*")) {
        SkipBlockComment();
      } else {
        return;
      }
    }
  }

  void SkipBlockComment() {
    int depth = 0;
    do {
      if (at_ >= text_.size()) Fail("The comment is never closed");
      const bool opens = Sees("/*") && (spark_ || depth == 0);
      const bool closes = Sees("*/");
      depth += (opens ? 1 : 0) - (closes ? 1 : 0);
      at_ += opens || closes ? 2 : 1;
    } while (depth > 0);
  }

  void ReadToken() {
    const char first = Peek();
    const char prefix = static_cast<char>(first | 0x20);
    if (first == '\'' || (first == '"' && spark_)) return Add(Token::kString, ReadQuoted(spark_));
    if (first == '`' || first == '"') return Add(Token::kQuotedName, ReadQuoted(false));
    if (prefix == 'r' && spark_ && (Peek(1) == '\'' || Peek(1) == '"')) {
      ++at_;
      return Add(Token::kString, ReadQuoted(false));
    }
    if (prefix == 'x' && Peek(1) == '\'') {
      ++at_;
      auto bytes = FromHex(ReplaceAll(ReadQuoted(false), " ", ""));
      if (!bytes) Fail("A binary literal may hold only hexadecimal digits");
      return Add(Token::kBinary, std::move(*bytes));
    }
    const bool follows_name =
        !tokens_.empty() && at_ > 0 &&
        (IsWordByte(text_[at_ - 1]) || tokens_.back().type == Token::kQuotedName);
    if (IsDigit(first) || (first == '.' && IsDigit(Peek(1)) && !follows_name)) return ReadNumber();
    if (IsWordByte(first)) return Add(Token::kWord, ReadWord());
    for (const std::string_view symbol :
         {"<=>", ">>>", "<=", ">=", "<>", "!=", "==", "||", "->", "=>", "::", "<<", ">>"}) {
      if (!Sees(symbol)) continue;
      at_ += symbol.size();
      return Add(Token::kSymbol, std::string(symbol));
    }
    Add(Token::kSymbol, {text_[at_++]});
  }

  std::string ReadWord() {
    const size_t begin = at_;
    while (IsWordByte(Peek()) && !Sees("\xC2\xA0")) ++at_;
    return std::string(text_.substr(begin, at_ - begin));
  }

  void SkipDigits() {
    while (IsDigit(Peek())) ++at_;
  }

  /// A name may start with digits too.
  void ReadNumber() {
    SkipDigits();
    if (Peek() == '.') {
      ++at_;
      SkipDigits();
    }
    const size_t sign = Peek(1) == '-' || Peek(1) == '+' ? 1 : 0;
    if ((Peek() | 0x20) == 'e' && IsDigit(Peek(1 + sign))) {
      at_ += 1 + sign;
      SkipDigits();
    }
    const std::string suffix = Lower(ReadWord());
    const bool is_number = suffix.empty() || (spark_ && IsAmong(suffix, "l s y d f bd"));
    if (is_number) return Add(Token::kNumber, Lower(text_.substr(start_, at_ - start_)));
    at_ = start_;
    if (!IsDigit(Peek())) Fail("This is not a number");
    Add(Token::kWord, ReadWord());
  }

  /// A doubled quote stands for itself.
  std::string ReadQuoted(bool with_escapes) {
    const char quote = text_[at_++];
    std::string text;
    while (true) {
      if (at_ >= text_.size()) Fail("The quote is never closed");
      const char c = text_[at_++];
      if (c == quote && Peek() != quote) return text;
      if (c == quote) ++at_;
      if (c == '\\' && with_escapes && at_ < text_.size()) {
        ReadEscape(text);
      } else {
        text += c;
      }
    }
  }

  /// The number in `digits` digits from `skip` bytes ahead, which are then passed.
  std::optional<char32_t> TakeCode(size_t skip, size_t digits, int base) {
    const std::string_view text = text_.substr(std::min(at_ + skip, text_.size()), digits);
    uint32_t code = 0;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), code, base).ptr;
    if (end != text.data() + digits) return std::nullopt;
    at_ += skip + digits;
    return code;
  }

  void ReadEscape(std::string& text) {
    std::optional<char32_t> code;
    if (Peek() == 'u' || Peek() == 'U') code = TakeCode(1, Peek() == 'u' ? 4 : 8, 16);
    if (!code && (Peek() == '0' || Peek() == '1')) code = TakeCode(0, 3, 8);
    if (code && *code >> 10 == 0x36 && Sees("\\u"))
      code = 0x10000 + ((*code & 0x3FF) << 10) + (TakeCode(2, 4, 16).value_or(0) & 0x3FF);
    if (code) return AppendCodePoint(*code, text);
    const char c = text_[at_++];
    // These two stay escaped, for LIKE.
    if (c == '%' || c == '_') text += '\\';
    const size_t known = std::string_view("0bnrtZ").find(c);
    text += known == std::string_view::npos ? c : "\0\b\n\r\t\x1A"[known];
  }

  const std::shared_ptr<const std::string>& owner_;
  std::string_view text_;
  bool spark_;
  size_t at_ = 0;
  size_t start_ = 0;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> Tokenize(const std::shared_ptr<const std::string>& text, Dialect dialect) {
  if (text->size() > kMaxSqlBytes)
    throw BadSyntax("The SQL is longer than the limit of {} MiB", kMaxSqlBytes >> 20);
  if (!IsUtf8(*text)) throw BadSyntax("The SQL is not valid UTF-8").Hint("Save it as UTF-8.");
  return Lexer(text, dialect).Run();
}

}  // namespace mastic
