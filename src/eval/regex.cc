#include "eval/regex.h"

#include <re2/re2.h>
#include <unicode/regex.h>

#include "base/text.h"

namespace mastic {
namespace {

/// Respells what means something else to RE2; nothing if only ICU gives Java's meaning.
/// For ICU, it only narrows the classes that are ASCII's in Java.
std::optional<std::string> Respell(std::string_view pattern, bool for_re2) {
  static const std::map<char, std::string_view> kClasses = {
      {'s', R"( \t\n\x0B\f\r)"}, {'d', "0-9"}, {'w', "0-9A-Za-z_"}};
  std::string out;
  int depth = 0;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const std::string_view rest = pattern.substr(at);
    if (rest.starts_with("\\Q")) {
      out += rest.substr(0, std::min(rest.find("\\E"), rest.size() - 2) + 2);
      at += std::min(rest.find("\\E"), rest.size()) + 1;
    } else if (rest[0] == '\\' && rest.size() > 1) {
      const char letter = pattern[++at];
      if (kClasses.contains(letter)) {
        out +=
            depth > 0 ? std::string(kClasses.at(letter)) : fmt::format("[{}]", kClasses.at(letter));
      } else if (IsLetter(letter) && kClasses.contains(static_cast<char>(letter | 0x20)) &&
                 (depth == 0 || !for_re2)) {
        out += fmt::format("[^{}]", kClasses.at(static_cast<char>(letter | 0x20)));
      } else if (letter == 'u' && rest.size() >= 6) {
        out += fmt::format("\\x{{{}}}", rest.substr(2, 4));
        at += 4;
      } else if (rest.substr(1).starts_with("p{") && rest.find('}') != std::string_view::npos &&
                 IsAmong(rest.substr(3, rest.find('}') - 3),
                         "Alpha Digit Alnum Upper Lower Punct Space Blank Cntrl XDigit Print Graph "
                         "ASCII")) {
        if (!for_re2) return std::nullopt;
        const std::string name = "[:" + Lower(rest.substr(3, rest.find('}') - 3)) + ":]";
        out += depth > 0 ? name : "[" + name + "]";
        at += rest.find('}') - 1;
      } else {
        out += rest.substr(0, 2);
      }
    } else {
      if (for_re2 && depth > 0 && (rest[0] == '[' || rest.starts_with("&&"))) return std::nullopt;
      const bool first_in_class = out.ends_with('[') || out.ends_with("[^");
      depth += rest[0] == '[' ? 1 : rest[0] == ']' && depth > 0 && !first_in_class ? -1 : 0;
      out += rest[0];
    }
  }
  return out;
}

/// In Java, `.` and `$` treat more as the end of a line than in RE2.
bool MindsLineEnds(std::string_view pattern) {
  return pattern.find_first_of(".$") != std::string_view::npos;
}

bool HasOddLineEnd(std::string_view text) {
  return text.ends_with('\n') || text.find('\r') != std::string_view::npos;
}

}  // namespace

struct Regex::Engines {
  std::unique_ptr<RE2> re2;
  std::unique_ptr<icu::RegexMatcher> icu;
  icu::LocalUTextPointer icu_text;
  bool minds_line_ends = false;
  /// For a pattern that is one class of characters, perhaps with a +: which of ASCII's are in it.
  std::optional<std::array<bool, 128>> ascii_class;
  bool repeats = false;

  bool UsesRe2(std::string_view text) const {
    return re2 && !(minds_line_ends && icu && HasOddLineEnd(text));
  }
};

Regex::Regex(std::string_view pattern, const SqlSettings& /*settings*/)
    : engines_(std::make_unique<Engines>()) {
  if (const auto respelt = Respell(pattern, /*for_re2=*/true))
    engines_->re2 = std::make_unique<RE2>(*respelt, RE2::Quiet);
  if (engines_->re2 && !engines_->re2->ok()) engines_->re2.reset();
  engines_->minds_line_ends = MindsLineEnds(pattern);
  const auto for_icu = Respell(pattern, /*for_re2=*/false);
  if (for_icu && (!engines_->re2 || engines_->minds_line_ends)) {
    UErrorCode status = U_ZERO_ERROR;
    engines_->icu =
        std::make_unique<icu::RegexMatcher>(icu::UnicodeString::fromUTF8(*for_icu), 0, status);
    // Its steps take about a millisecond each.
    engines_->icu->setTimeLimit(10'000, status);
    if (U_FAILURE(status) != 0) engines_->icu.reset();
  }
  if (!engines_->re2 && !engines_->icu)
    throw BadInput("The regular expression {} is not valid, or not supported", Excerpt(pattern));
  groups_ = engines_->re2 ? engines_->re2->NumberOfCapturingGroups() : engines_->icu->groupCount();
  static const RE2 kOneClass(
      R"((?:\[(?:\\.|[^\][\\])+\]|\\[^0-9A-Za-z]|\\[dDsSwW]|[^\][\\.()^$|*+?{}])(\+?))");
  if (std::string plus; RE2::FullMatch(pattern, kOneClass, &plus)) {
    std::array<bool, 128> members{};
    for (size_t code = 0; code < members.size(); ++code)
      members.at(code) = Contains(std::string(1, static_cast<char>(code)));
    engines_->ascii_class = members;
    engines_->repeats = !plus.empty();
  }
}

Regex::~Regex() = default;

bool Regex::Contains(std::string_view text) const {
  match_.clear();
  return Find(text, 0);
}

bool Regex::Find(std::string_view text, size_t from) const {
  if (const auto& members = engines_->ascii_class) {
    const auto skip = [&](size_t at, bool member) {
      while (at < text.size() && (text[at] & 0x80) == 0 && (*members)[text[at]] == member) ++at;
      return at;
    };
    const auto is_ascii = [&](size_t at) { return at >= text.size() || (text[at] & 0x80) == 0; };
    if ((from = skip(from, false)) >= text.size()) return false;
    if (const size_t end = engines_->repeats ? skip(from, true) : from + 1;
        is_ascii(from) && is_ascii(end)) {
      if (!match_.empty()) match_[0] = text.substr(from, end - from);
      return true;
    }
  }
  if (engines_->UsesRe2(text))
    return engines_->re2->Match(text, from, text.size(), RE2::UNANCHORED, match_.data(),
                                static_cast<int>(match_.size()));
  icu::RegexMatcher& matcher = *engines_->icu;
  UErrorCode status = U_ZERO_ERROR;
  engines_->icu_text.adoptInstead(
      utext_openUTF8(engines_->icu_text.orphan(), text.data(), std::ssize(text), &status));
  matcher.reset(engines_->icu_text.getAlias());
  const bool found = matcher.find(static_cast<int64_t>(from), status) != 0;
  if (U_FAILURE(status) != 0)
    throw BadInput("The regular expression takes too long on {}", Excerpt(text))
        .Hint("Simplify its repetitions.");
  for (int group = 0; found && group < std::ssize(match_); ++group) {
    const int64_t start = matcher.start64(group, status);
    match_[group] =
        start < 0 ? std::string_view() : text.substr(start, matcher.end64(group, status) - start);
  }
  return found;
}

int Regex::GroupNamed(const std::string& name) const {
  if (engines_->re2) {
    const auto& names = engines_->re2->NamedCapturingGroups();
    return names.contains(name) ? names.at(name) : -1;
  }
  UErrorCode status = U_ZERO_ERROR;
  const int number = engines_->icu->pattern().groupNumberFromName(name.c_str(), -1, status);
  return U_FAILURE(status) != 0 ? -1 : number;
}

}  // namespace mastic
