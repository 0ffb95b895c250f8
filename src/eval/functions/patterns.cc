// LIKE and regular expressions.

#include "base/text.h"
#include "base/utf8.h"
#include "eval/binder.h"
#include "eval/functions/families.h"
#include "eval/regex.h"
#include "eval/row_kernel.h"

namespace mastic {
namespace {

/// A pattern of LIKE, after its escape character, or after a zero byte if it has none.
class LikePattern {
 public:
  LikePattern(Text text, const SqlSettings& /*settings*/) {
    const size_t escape_size = text[0] == '\0' ? 0 : BytesOfCharacters(text, 1);
    const Text escape = text.substr(0, escape_size);
    const Text pattern = text.substr(std::max<size_t>(escape_size, 1));
    for (Text rest = pattern; !rest.empty(); rest.remove_prefix(1)) {
      if (!escape.empty() && rest.starts_with(escape)) {
        rest.remove_prefix(escape.size());
        if (!rest.starts_with(escape) && !rest.starts_with('%') && !rest.starts_with('_'))
          throw BadInput("In the pattern {}, the escape character must precede %, _ or itself",
                         Excerpt(pattern));
        parts_.back() += rest[0];
      } else if (rest[0] == '%') {
        parts_.emplace_back();
      } else {
        parts_.back() += rest[0] == '_' ? kAnyCharacter : rest[0];
      }
    }
  }

  bool Matches(Text text) const {
    size_t at = MatchAt(parts_[0], text, 0);
    if (parts_.size() == 1 || at == Text::npos) return at == text.size();
    for (size_t i = 1; i + 1 < parts_.size() && at != Text::npos; ++i) {
      const Text start = Text(parts_[i]).substr(0, parts_[i].find(kAnyCharacter));
      size_t end = Text::npos;
      for (at = text.find(start, at);
           at != Text::npos && (end = MatchAt(parts_[i], text, at)) == Text::npos;)
        at = text.find(start, at + 1);
      at = end;
    }
    if (at == Text::npos) return false;
    size_t last = text.size();
    for (int64_t count = CountCharacters(parts_.back()); count > 0 && last > at;)
      count -= StartsCharacter(text[--last]) ? 1 : 0;
    return MatchAt(parts_.back(), text, last) == text.size();
  }

 private:
  /// No UTF-8 text holds this byte.
  static constexpr char kAnyCharacter = '\xFF';

  /// Where the part ends, if it starts at `at`.
  static size_t MatchAt(Text part, Text text, size_t at) {
    for (const char c : part) {
      if (at >= text.size() || (c == kAnyCharacter ? !StartsCharacter(text[at]) : c != text[at]))
        return Text::npos;
      at += c == kAnyCharacter ? BytesOfCharacters(text.substr(at), 1) : 1;
    }
    return at;
  }

  /// What stands between the percent signs.
  std::vector<std::string> parts_ = {""};
};

int CheckedGroup(const Regex& regex, int32_t group) {
  if (group < 0 || group > regex.groups())
    throw BadInput("The regular expression has {}, so there is no group {}",
                   Counted(regex.groups(), "group"), group);
  return group;
}

std::optional<Text> Extract(Text text, const Regex& regex, int32_t group) {
  std::optional<Text> found;
  // Only a match shows the number to be wrong.
  regex.ForEach(text, std::clamp(group, 0, regex.groups()), [&](const Regex::Match& match) {
    if (match[CheckedGroup(regex, group)].data() != nullptr) found = match[group];
    return false;
  });
  return found;
}

void AppendReplacement(Text with, const Regex& regex, const Regex::Match& match, std::string& out) {
  for (size_t at = 0; at < with.size(); ++at) {
    const char first = with[at];
    if (first == '$' || first == '\\') ++at;
    if (at == with.size()) {
      throw BadInput("The replacement {} ends with a {} that must be escaped", Excerpt(with),
                     with.back());
    } else if (first != '$') {
      out += with[at];
    } else if (const size_t close = with.find('}', at); with[at] == '{' && close != Text::npos) {
      out += match[CheckedGroup(
          regex, regex.GroupNamed(std::string(with.substr(at + 1, close - at - 1))))];
      at = close;
    } else {
      if (!IsDigit(with[at]))
        throw BadInput("In the replacement {}, a $ must be escaped or name a group", Excerpt(with));
      int group = with[at] - '0';
      while (at + 1 < with.size() && IsDigit(with[at + 1]) &&
             group * 10 + (with[at + 1] - '0') <= regex.groups())
        group = group * 10 + (with[++at] - '0');
      out += match[CheckedGroup(regex, group)];
    }
  }
}

Text Replace(Text text, const Regex& regex, Text with, Scratch out) {
  const char* copied = text.data();
  regex.ForEach(text, with.find('$') == Text::npos ? 0 : regex.groups(),
                [&](const Regex::Match& match) {
                  out.append(copied, match[0].data());
                  AppendReplacement(with, regex, match, out);
                  CheckValueSize(out.size());
                  copied = match[0].data() + match[0].size();
                  return true;
                });
  return out.append(copied, text.data() + text.size());
}

std::vector<Text> SplitByRegex(Text text, const Regex& regex, int32_t limit) {
  std::vector<Text> parts;
  const char* start = text.data();
  regex.ForEach(text, 0, [&](const Regex::Match& match) {
    if (limit > 0 && std::ssize(parts) + 1 == limit) return false;
    if (match[0].data() + match[0].size() > text.data()) parts.emplace_back(start, match[0].data());
    start = match[0].data() + match[0].size();
    return true;
  });
  parts.emplace_back(start, text.data() + text.size());
  return parts;
}

}  // namespace

Functions PatternFunctions() {
  return {
      Computed(kInternal, "_like_pattern", "text, pattern",
               [](Text text, const LikePattern& pattern) { return pattern.Matches(text); }),
      Defined(kSpark, "like", "str:string, pattern:string", R"(like($1, $2, '\\'))")
          .Labelled("{0} LIKE {1}"),
      Defined(kAthena, "like", "text:string, pattern:string", R"(_like_pattern($1, '\0' || $2))"),
      Defined(kBoth, "like", "str:string, pattern:string, escapeChar:string",
              "_like_pattern($1, if(length($3) = 1, $3, raise_error('The escape of LIKE must be "
              "one character')) || $2)")
          .Labelled("{0} LIKE {1} ESCAPE '{2}'"),
      Defined(kSpark, "ilike", "str:string, pattern:string", "like(lower($1), lower($2))"),
      Defined(kSpark, "ilike", "str:string, pattern:string, escapeChar:string",
              "like(lower($1), lower($2), $3)")
          .Labelled("ilike({0}, {1})"),
      Computed(kSpark, "rlike", "str, regexp",
               [](Text text, const Regex& regex) { return regex.Contains(text); })
          .Labelled("RLIKE"),
      Defined(kSpark, "regexp", "str:string, regexp:string", "rlike($1, $2)").Labelled("REGEXP"),
      Defined(kBoth, "regexp_like", "str:string, regexp:string", "rlike($1, $2)")
          .Labelled("REGEXP_LIKE"),
      Computed(kSpark, "regexp_extract", "str, ^pattern, idx=1",
               [](Text text, const Regex& regex, int32_t group) {
                 return Extract(text, regex, group).value_or("");
               }),
      Computed(kAthena, "regexp_extract", "text, pattern, group=0",
               [](Text text, const Regex& regex, int32_t group) {
                 return Extract(text, regex, CheckedGroup(regex, group));
               }),
      Defined(kSpark, "regexp_substr", "str:string, regexp:string",
              "nullif(regexp_extract($1, $2, 0), '')"),
      Computed(kInternal, "_extract_all", "text, pattern, group",
               [](Text text, const Regex& regex, int32_t group) {
                 std::vector<std::optional<Text>> found;
                 regex.ForEach(text, std::clamp(group, 0, regex.groups()),
                               [&](const Regex::Match& match) {
                                 found.push_back(match[CheckedGroup(regex, group)].data() != nullptr
                                                     ? std::optional(match[group])
                                                     : std::nullopt);
                                 return true;
                               });
                 return found;
               }),
      Defined(kSpark, "regexp_extract_all", "str:string, regexp:string, idx:int=1",
              "transform(_extract_all($1, $2, $3), x -> coalesce(x, ''))"),
      Defined(kAthena, "regexp_extract_all", "text:string, pattern:string, group:int=0",
              "_extract_all($1, $2, $3)"),
      Defined(kSpark, "regexp_count", "str:string, regexp:string",
              "array_size(_extract_all($1, $2, 0))"),
      Defined(kAthena, "regexp_count", "text:string, pattern:string",
              "cardinality(_extract_all($1, $2, 0))"),
      Computed(kSpark, "regexp_instr", "str, regexp, idx=0",
               [](Text text, const Regex& regex, int32_t /*group*/) {
                 const auto match = Extract(text, regex, 0);
                 return match
                            ? static_cast<int32_t>(CountCharacters({text.data(), match->data()})) +
                                  1
                            : 0;
               }),
      Computed(kSpark, "regexp_replace", "string, ^pattern, ^replacement, position=1",
               [](Text text, const Regex& regex, Text with, int32_t position, Scratch out) {
                 const size_t kept = BytesOfCharacters(text, position - 1);
                 if (position > 1 && kept == text.size()) return text;
                 return Replace(text.substr(kept), regex, with, out.assign(text.substr(0, kept)));
               }),
      Computed(kAthena, "regexp_replace", "text, pattern, replacement=''",
               [](Text text, const Regex& regex, Text with, Scratch out) {
                 return Replace(text, regex, with, out);
               }),
      Computed(kAthena, "regexp_split", "text, pattern, limit=-1",
               [](Text text, const Regex& regex, int32_t limit) {
                 return SplitByRegex(text, regex, limit);
               }),
      // An empty pattern gives the characters, with no empty text after them.
      Defined(kSpark, "split", "str:string, ^pattern:string, limit:int=-1",
              "regexp_split($1, if($2 = '', '(?s)(?=.)', $2), $3)"),
  };
}

}  // namespace mastic
