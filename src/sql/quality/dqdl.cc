#include "sql/quality/dqdl.h"

#include <algorithm>
#include <cctype>
#include <map>

#include "base/text.h"
#include "base/text_cursor.h"
#include "expr/parser.h"

namespace mastic {
namespace {

constexpr size_t kMaxRulesetBytes = size_t{1} << 20;

bool IsWordByte(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

class RuleParser {
 public:
  explicit RuleParser(std::string text)
      : text_(std::make_shared<const std::string>(std::move(text))), cursor_(*text_) {}

  std::vector<Rule> Ruleset() {
    SkipBlanks();
    Expect("rules");
    Expect("=");
    Expect("[");
    std::vector<Rule> rules;
    while (!Take("]")) {
      rules.push_back(Combination("or", 0));
      if (!cursor_.rest().starts_with(']')) Expect(",");
    }
    if (Take("analyzers")) throw Here().Mark(Unsupported("Analyzers are not supported"));
    if (!cursor_.done()) Fail("the end of the ruleset");
    return rules;
  }

 private:
  Place Here() const { return {text_, text_->size() - cursor_.rest().size()}; }

  [[noreturn]] void Fail(std::string_view expected) const {
    throw Here().Mark(
        Error(ErrorKind::kSyntax, fmt::format("The ruleset needs {} here", expected)));
  }

  void SkipBlanks() {
    token_end_ = Here().offset;
    while (!cursor_.done()) {
      const std::string_view rest = cursor_.rest();
      if (rest[0] != '#' && std::isspace(static_cast<unsigned char>(rest[0])) == 0) return;
      cursor_.Skip(rest[0] == '#' ? std::min(rest.find('\n'), rest.size()) : 1);
    }
  }

  std::string Advance(size_t bytes) {
    std::string taken(cursor_.rest().substr(0, bytes));
    cursor_.Skip(bytes);
    SkipBlanks();
    return taken;
  }

  size_t WordSize() const {
    const std::string_view rest = cursor_.rest();
    return std::ranges::find_if_not(rest, IsWordByte) - rest.begin();
  }

  /// A symbol, or a word in any case.
  bool Take(std::string_view key) {
    const size_t size = IsWordByte(key[0]) ? WordSize() : key.size();
    return EqualsIgnoringCase(cursor_.rest().substr(0, size), key) && !Advance(size).empty();
  }

  void Expect(std::string_view key) {
    if (!Take(key)) Fail(key);
  }

  /// A backslash stands for itself, as patterns need, unless a quote follows it.
  std::string Quoted() {
    const std::string_view rest = cursor_.rest();
    const std::string_view quote = rest.starts_with(R"(""")") ? R"(""")" : "\"";
    size_t end = quote.size();
    while (end < rest.size() && !rest.substr(end).starts_with(quote))
      end += rest[end] == '\\' ? 2 : 1;
    if (end >= rest.size()) Fail("a text with a closing quote");
    return ReplaceAll(Advance(end + quote.size()).substr(quote.size(), end - quote.size()), "\\\"",
                      "\"");
  }

  /// Parts joined by `word`; "and" binds tighter than "or".
  Rule Combination(const std::string& word, int depth) {
    if (depth > kMaxSqlNesting) Fail("fewer parentheses");
    Rule rule{.place = Here(), .type = word};
    do rule.parts.push_back(word == "or" ? Combination("and", depth) : Single(depth));
    while (Take(word));
    if (rule.parts.size() == 1) return std::move(rule.parts[0]);
    rule.text = text_->substr(rule.place.offset, token_end_ - rule.place.offset);
    return rule;
  }

  Rule Single(int depth) {
    if (Take("(")) {
      Rule rule = Combination("or", depth + 1);
      Expect(")");
      return rule;
    }
    if (WordSize() == 0) Fail("a rule");
    Rule rule{.place = Here(), .type = Advance(WordSize())};
    while (cursor_.rest().starts_with('"')) rule.parameters.push_back(Quoted());
    rule.condition = Condition();
    while (true) {
      if (rule.where.empty() && Take("where")) {
        if (!cursor_.rest().starts_with('"')) Fail("a condition in quotes");
        rule.where = Quoted();
      } else if (!rule.threshold && Take("with")) {
        Expect("threshold");
        if (!(rule.threshold = Condition())) Fail("a comparison");
      } else {
        rule.text = text_->substr(rule.place.offset, token_end_ - rule.place.offset);
        return rule;
      }
    }
  }

  std::optional<RuleCondition> Condition() {
    if (Take("!=")) return RuleCondition{"=", true, {Operand()}};
    for (const char* symbol : {">=", "<=", "=", ">", "<"}) {
      if (Take(symbol)) return RuleCondition{symbol, false, {Operand()}};
    }
    const bool is_negated = Take("not");
    if (Take("matches")) return RuleCondition{"matches", is_negated, {Operand()}};
    if (Take("between"))
      return RuleCondition{"between", is_negated, {Operand(), (Expect("and"), Operand())}};
    if (Take("in")) {
      RuleCondition condition{"in", is_negated, {}};
      Expect("[");
      do condition.operands.push_back(Operand());
      while (Take(","));
      Expect("]");
      return condition;
    }
    if (is_negated) Fail("between, in or matches");
    return std::nullopt;
  }

  RuleOperand Operand() {
    if (Take("null")) return {RuleOperand::kNull};
    if (Take("empty")) return {RuleOperand::kEmpty};
    if (Take("whitespaces_only")) return {RuleOperand::kWhitespace};
    if (cursor_.rest().starts_with('"')) return {.value = TextExpr(Quoted())};
    const bool is_enclosed = Take("(");
    ExprPtr value = Take("now") ? Moment() : Quantity();
    if (is_enclosed) Expect(")");
    return {.value = std::move(value)};
  }

  /// What follows the word "now".
  ExprPtr Moment() {
    Expect("(");
    Expect(")");
    ExprPtr now = CallExpr("current_timestamp", {});
    for (const char* sign : {"-", "+"}) {
      if (Take(sign))
        return CallExpr(sign, {now, CallExpr("make_dt_interval",
                                             {IntExpr(0), IntExpr(0), IntExpr(0), Quantity()})});
    }
    return now;
  }

  ExprPtr Quantity() {
    TextCursor number = cursor_;
    number.TakeSign();
    const size_t digits =
        number.TakeDigits().size() + (number.Take(".") ? number.TakeDigits().size() : 0);
    if (digits == 0 || digits > kMaxDecimalDigits) Fail("a number, a text in quotes or now()");
    ExprPtr value = ParseExpression(Advance(cursor_.rest().size() - number.rest().size()));
    static const std::map<std::string, int32_t> kSeconds = {
        {"minutes", 60}, {"hours", 3600}, {"days", 86400}};
    for (const auto& [unit, seconds] : kSeconds) {
      if (Take(unit))
        return CallExpr("*", {CastExpr(value, MakeField("", Kind::kDouble)), IntExpr(seconds)});
    }
    return value;
  }

  std::shared_ptr<const std::string> text_;
  TextCursor cursor_;
  /// Where the last token ended, before any blanks.
  size_t token_end_ = 0;
};

}  // namespace

std::vector<Rule> ParseRuleset(std::string text) {
  if (text.size() > kMaxRulesetBytes)
    throw BadInput("The ruleset is longer than the limit of {} MiB", kMaxRulesetBytes >> 20);
  return RuleParser(std::move(text)).Ruleset();
}

}  // namespace mastic
