#include "base/text.h"
#include "base/utf8.h"
#include "eval/binder.h"
#include "eval/functions/families.h"
#include "eval/row_kernel.h"

namespace mastic {
namespace {

constexpr size_t kNowhere = Text::npos;

/// The part from `start`, which counts from 1 or from the end, as Spark has it.
template <bool kByCharacters>
Text Substring(Text text, int64_t start, int64_t length) {
  const auto bytes_of = [&](int64_t count) {
    return kByCharacters ? BytesOfCharacters(text, count)
                         : std::clamp<size_t>(std::max<int64_t>(count, 0), 0, text.size());
  };
  const int64_t first = start > 0 ? start - 1
                        : start == 0
                            ? 0
                            : (kByCharacters ? CountCharacters(text) : std::ssize(text)) + start;
  text.remove_prefix(bytes_of(first));
  return text.substr(0, bytes_of(length + std::min<int64_t>(first, 0)));
}

Text TrimCharacters(Text text, Text characters, bool at_start, bool at_end) {
  const auto listed = [&](Text character) {
    return characters.size() == 1 ? character[0] == characters[0]
                                  : characters.find(character) != kNowhere;
  };
  for (size_t size = 0;
       at_start && !text.empty() && listed(text.substr(0, size = BytesOfCharacters(text, 1)));)
    text.remove_prefix(size);
  while (at_end && !text.empty()) {
    size_t last = text.size() - 1;
    while (!StartsCharacter(text[last])) --last;
    if (!listed(text.substr(last))) break;
    text = text.substr(0, last);
  }
  return text;
}

template <bool kByCharacters>
Text Pad(Text text, int32_t length, Text padding, bool on_left, Scratch out) {
  const auto size_of = [](Text part) {
    return kByCharacters ? CountCharacters(part) : std::ssize(part);
  };
  const int64_t missing = length - size_of(text);
  if (missing <= 0 || padding.empty()) return Substring<kByCharacters>(text, 1, length);
  CheckValueSize(missing);
  const int64_t each = size_of(padding);
  for (int64_t i = 0; i < missing / each; ++i) out += padding;
  out += Substring<kByCharacters>(padding, 1, missing % each);
  return out.insert(on_left ? out.size() : 0, text);
}

/// From 1, or 0 if it is not there.
int32_t Locate(Text sought, Text text, int32_t start) {
  if (start < 1) return 0;
  if (sought.empty()) return 1;
  const size_t at = text.find(sought, BytesOfCharacters(text, start - 1));
  return at == kNowhere ? 0 : static_cast<int32_t>(CountCharacters(text.substr(0, at))) + 1;
}

std::vector<Text> SplitAt(Text text, Text delimiter, int64_t most_parts) {
  std::vector<Text> parts;
  for (size_t at = 0; !delimiter.empty() && std::ssize(parts) + 1 < most_parts &&
                      (at = text.find(delimiter)) != kNowhere;) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + delimiter.size());
  }
  parts.push_back(text);
  return parts;
}

Text BeforeDelimiter(Text text, Text delimiter, int32_t count) {
  if (delimiter.empty() || count == 0) return "";
  size_t at = count > 0 ? kNowhere : text.size();
  for (int64_t i = std::abs(int64_t{count}); i > 0; --i) {
    at = count > 0 ? text.find(delimiter, at + 1)
         : at == 0 ? kNowhere
                   : text.rfind(delimiter, at - 1);
    if (at == kNowhere) return text;
  }
  return count > 0 ? text.substr(0, at) : text.substr(at + delimiter.size());
}

std::string Translate(Text text, Text from, Text to) {
  const std::u32string sources = CodePoints(from);
  const std::u32string targets = CodePoints(to);
  std::string out;
  for (const char32_t code : CodePoints(text)) {
    const size_t at = sources.find(code);
    if (at == kNowhere || at < targets.size())
      AppendCodePoint(at == kNowhere ? code : targets[at], out);
  }
  return out;
}

std::string Capitalize(Text text) {
  std::string out;
  for (const Text word : SplitAt(text, " ", kMaxValueSize)) {
    if (word.data() != text.data()) out += ' ';
    const size_t first = BytesOfCharacters(word, 1);
    const std::string upper = UnicodeUpper(word.substr(0, first));
    const size_t kept = BytesOfCharacters(upper, 1);
    out +=
        upper.substr(0, kept) + UnicodeLower(upper.substr(kept)) + UnicodeLower(word.substr(first));
  }
  return out;
}

std::string Soundex(Text text) {
  if (text.empty() || !IsLetter(text[0])) return std::string(text);
  const auto code_of = [](char c) {
    return IsLetter(c) ? "01230127022455012623017202"[(c | 0x20) - 'a'] : '0';
  };
  std::string out = Upper(text.substr(0, 1));
  char last = code_of(text[0]);
  for (const char c : text.substr(1)) {
    const char code = code_of(c);
    // H and W do not part equal sounds.
    if (code == '7') continue;
    if (code != '0' && code != last) out += code;
    last = code;
  }
  out.resize(4, '0');
  return out;
}

/// Changes the case of the whole column at once where it is ASCII.
TermPtr ChangeCase(Call& call, bool up) {
  return call.MakeStrict(Scalar(Kind::kString), [up](const Inputs& in) {
    const Vector texts = in[0].Spread(in.rows);
    Column result = MakeColumn(in.type);
    result.valid = texts->valid;
    if (!IsAscii(texts->values.view())) {
      for (int64_t row = 0; row < in.rows; ++row)
        result.PushBytes(up ? UnicodeUpper(texts->Bytes(row)) : UnicodeLower(texts->Bytes(row)));
      return result;
    }
    result.length = in.rows;
    result.offsets = texts->offsets;
    std::ranges::transform(
        texts->values.view(), result.values.Extend(texts->values.size()),
        [first = up ? 'a' : 'A'](char c) {
          return static_cast<char>(c ^ (static_cast<unsigned char>(c - first) < 26 ? 0x20 : 0));
        });
    return result;
  });
}

TermPtr Concat(Call& call) {
  const auto count_of = [&](Kind kind) {
    return std::ranges::count(call.args, kind,
                              [](const TermPtr& value) { return value->type.kind; });
  };
  if (count_of(Kind::kArray) > 0) return call.binder.Apply("_concat_arrays", call.args);
  const Field type =
      Scalar(count_of(Kind::kBinary) > 0 && count_of(Kind::kBinary) == std::ssize(call.args)
                 ? Kind::kBinary
                 : Kind::kString);
  for (size_t i = 0; i < call.args.size(); ++i) call.Coerce(i, type);
  return call.MakeStrict(type, [](const Inputs& in) {
    Column result = MakeColumn(in.type);
    result.valid = in.AllValid();
    for (int64_t row = 0; row < in.rows; ++row) {
      for (size_t i = 0; i < in.values.size() && !result.IsNull(row); ++i)
        result.values.Append(in[i]->Bytes(in[i].At(row)));
      result.EndBytes();
    }
    return result;
  });
}

TermPtr ConcatWithSeparator(Call& call) {
  const Field text = Scalar(Kind::kString);
  for (size_t i = 1; i < call.args.size(); ++i)
    call.Coerce(i, call.kind(i) == Kind::kArray ? ArrayOf(text) : text);
  return call.Make(call.type(0), [](const Inputs& in) {
    Column result = MakeColumn(in.type);
    for (int64_t row = 0; row < in.rows; ++row) {
      if (in[0].IsNull(row)) {
        result.PushNulls(1);
        continue;
      }
      bool first = true;
      const auto add = [&](const Column& texts, int64_t at) {
        if (texts.IsNull(at)) return;
        if (!std::exchange(first, false)) result.values.Append(in[0]->Bytes(in[0].At(row)));
        result.values.Append(texts.Bytes(at));
      };
      for (const Vector& part : in.values.subspan(1)) {
        const int64_t at = part.At(row);
        if (part->kind == Kind::kString) add(*part, at);
        for (int32_t i = part->Offset(at); part->kind == Kind::kArray && i < part->Offset(at + 1);
             ++i)
          add(part->children[0], i);
      }
      result.EndBytes();
    }
    return result;
  });
}

}  // namespace

Functions StringFunctions() {
  return {
      Built(kBoth, "concat", "*cols", Concat),
      Built(kBoth, "concat_ws", "^sep:string, *cols", ConcatWithSeparator),
      Built(kBoth, "upper ucase", "col:string", [](Call& call) { return ChangeCase(call, true); }),
      Built(kBoth, "lower lcase", "col:string", [](Call& call) { return ChangeCase(call, false); }),
      Computed(kSpark, "initcap", "col", [](Text text) { return Capitalize(text); }),
      Computed(kSpark, "length ~len char_length character_length", "col",
               [](Text text) { return static_cast<int32_t>(CountCharacters(text)); }),
      Computed(kSpark, "length ~len char_length character_length", "col",
               [](Bytes value) { return static_cast<int32_t>(value.bytes.size()); }),
      Computed(kAthena, "length", "text", [](Text text) { return CountCharacters(text); }),
      Computed(kAthena, "length", "binary",
               [](Bytes value) { return static_cast<int64_t>(value.bytes.size()); }),
      Defined(kSpark, "octet_length", "col:string", "length(CAST($1 AS BINARY))"),
      Defined(kSpark, "octet_length", "col:binary", "length($1)"),
      Defined(kSpark, "bit_length", "col", "octet_length($1) * 8"),
      Computed(kSpark, "substring substr", "str, pos, len=2147483647",
               [](Text text, int32_t start, int32_t length) {
                 return Substring<true>(text, start, length);
               }),
      Computed(kSpark, "substring substr", "str, pos, len=2147483647",
               [](Bytes value, int32_t start, int32_t length) {
                 return Bytes{Substring<false>(value.bytes, start, length)};
               }),
      Computed(kAthena, "substring substr", "text, start, length=2147483647",
               [](Text text, int32_t start, int32_t length) {
                 return start == 0 || (start < 0 && -int64_t{start} > CountCharacters(text))
                            ? ""
                            : Substring<true>(text, start, length);
               }),
      Defined(kSpark, "left", "str:string, len:int", "substring($1, 1, $2)"),
      Defined(kSpark, "right", "str:string, len:int",
              "if($2 <= 0 AND $1 IS NOT NULL, '', substring($1, -$2))"),
      Defined(
          kSpark, "overlay", "src:string, replace:string, pos:int, len:int=-1",
          "concat(substring($1, 1, $3 - 1), $2, substring($1, $3 + if($4 < 0, length($2), $4)))"),
      Computed(kInternal, "_trim", "text, characters, start, end",
               [](Text text, Text characters, bool start, bool end) {
                 return TrimCharacters(text, characters, start, end);
               }),
      Defined(kSpark, "trim btrim", "col:string", "_trim($1, ' ', true, true)"),
      Defined(kSpark, "ltrim", "col:string", "_trim($1, ' ', true, false)"),
      Defined(kSpark, "rtrim", "col:string", "_trim($1, ' ', false, true)"),
      Defined(kSpark, "btrim", "str:string, trim:string", "_trim($1, $2, true, true)"),
      Defined(kSpark, "~trim", "trim:string, col:string", "_trim($2, $1, true, true)")
          .Labelled("TRIM(BOTH {0} FROM {1})"),
      Defined(kSpark, "~ltrim", "trim:string, col:string", "_trim($2, $1, true, false)")
          .Labelled("TRIM(LEADING {0} FROM {1})"),
      Defined(kSpark, "~rtrim", "trim:string, col:string", "_trim($2, $1, false, true)")
          .Labelled("TRIM(TRAILING {0} FROM {1})"),
      Defined(kAthena, "trim", R"(text:string, characters:string=' \t\n\r\u000B\u000C')",
              "_trim($1, $2, true, true)"),
      Defined(kAthena, "ltrim", R"(text:string, characters:string=' \t\n\r\u000B\u000C')",
              "_trim($1, $2, true, false)"),
      Defined(kAthena, "rtrim", R"(text:string, characters:string=' \t\n\r\u000B\u000C')",
              "_trim($1, $2, false, true)"),
      Computed(kBoth, "lpad", "col, len, ^pad=' '",
               [](Text text, int32_t length, Text padding, Scratch out) {
                 return Pad<true>(text, length, padding, true, out);
               }),
      Computed(kBoth, "rpad", "col, len, ^pad=' '",
               [](Text text, int32_t length, Text padding, Scratch out) {
                 return Pad<true>(text, length, padding, false, out);
               }),
      Computed(kBoth, "lpad", "col, len, ^pad=X'00'",
               [](Bytes value, int32_t length, Bytes padding, Scratch out) {
                 return Bytes{Pad<false>(value.bytes, length, padding.bytes, true, out)};
               }),
      Computed(kBoth, "rpad", "col, len, ^pad=X'00'",
               [](Bytes value, int32_t length, Bytes padding, Scratch out) {
                 return Bytes{Pad<false>(value.bytes, length, padding.bytes, false, out)};
               }),
      Computed(kSpark, "repeat", "col, n",
               [](Text text, int32_t count, Scratch out) -> Text {
                 CheckValueSize(Int128{count} * text.size());
                 for (; count > 0 && !text.empty(); --count) out += text;
                 return out;
               }),
      Defined(kSpark, "~space", "n:int", "repeat(' ', $1)"),
      Computed(kBoth, "reverse", "col",
               [](Text text) {
                 std::u32string codes = CodePoints(text);
                 std::ranges::reverse(codes);
                 return FromCodePoints(codes);
               }),
      Computed(kSpark, "replace", "src, search, replace=''",
               [](Text text, Text old, Text with, Scratch out) -> Text {
                 return old.empty() || text.find(old) == kNowhere
                            ? text
                            : out = ReplaceAll(text, old, with);
               }),
      Computed(kAthena, "replace", "text, search, replacement=''",
               [](Text text, Text old, Text with) {
                 if (!old.empty()) return ReplaceAll(text, old, with);
                 std::string out(with);
                 for (const char32_t code : CodePoints(text))
                   out.append(FromCodePoints({&code, 1})).append(with);
                 return out;
               }),
      Computed(kBoth, "translate", "srcCol, ^matching, ^replace",
               [](Text text, Text from, Text to) { return Translate(text, from, to); }),
      Computed(kSpark, "startswith", "str, prefix",
               [](Text text, Text start) { return text.starts_with(start); }),
      Defined(kAthena, "starts_with", "text:string, prefix:string", "startswith($1, $2)"),
      Computed(kSpark, "endswith", "str, suffix",
               [](Text text, Text end) { return text.ends_with(end); }),
      Computed(kSpark, "contains", "left, right",
               [](Text text, Text part) { return text.find(part) != kNowhere; }),
      Defined(kSpark, "locate", "^substr:string, str:string, pos:int=1",
              "if($3 IS NULL, 0, _locate($1, $2, $3))"),
      Computed(kInternal, "_locate", "part, text, start",
               [](Text sought, Text text, int32_t start) { return Locate(sought, text, start); }),
      Defined(kSpark, "position", "substr:string, str:string, start:int=1", "locate($1, $2, $3)"),
      Defined(kSpark, "instr", "str:string, ^substr:string", "locate($2, $1)"),
      Defined(kAthena, "strpos", "text:string, part:string", "CAST(locate($2, $1) AS BIGINT)"),
      Defined(kAthena, "position", "part:string, text:string", "strpos($2, $1)"),
      Computed(kSpark, "substring_index", "str, ^delim, count",
               [](Text text, Text delimiter, int32_t count) {
                 return BeforeDelimiter(text, delimiter, count);
               }),
      Computed(
          kAthena, "split", "text, delimiter, limit=2147483647",
          [](Text text, Text delimiter, int32_t limit) { return SplitAt(text, delimiter, limit); }),
      Computed(kInternal, "_split", "text, delimiter",
               [](Text text, Text delimiter) { return SplitAt(text, delimiter, kMaxValueSize); }),
      Defined(kSpark, "split_part", "src:string, delimiter:string, partNum:int",
              "if($1 IS NULL OR $2 IS NULL OR $3 IS NULL, NULL, coalesce(element_at(_split($1, "
              "$2), $3), ''))"),
      Defined(kAthena, "split_part", "text:string, delimiter:string, index:int",
              "element_at(_split($1, $2), if($3 < 1, fail('The index must be at least 1'), $3))"),
      Defined(kSpark, "find_in_set", "str:string, str_array:string",
              "CAST(array_position(_split($2, ','), $1) AS INT)"),
      Computed(kSpark, "ascii", "col",
               [](Text text) {
                 return text.empty() ? 0
                                     : static_cast<int32_t>(CodePoints(
                                           text.substr(0, BytesOfCharacters(text, 1)))[0]);
               }),
      Defined(kAthena, "codepoint", "character:string", "ascii($1)"),
      Computed(kSpark, "char chr", "col",
               [](int64_t code) {
                 return code < 0 ? "" : FromCodePoints(std::u32string(1, code & 0xFF));
               }),
      Computed(kAthena, "chr", "code",
               [](int32_t code) { return FromCodePoints(std::u32string(1, code)); }),
      Computed(kSpark, "levenshtein", "left, right",
               [](Text left, Text right) {
                 return static_cast<int32_t>(EditDistance(CodePoints(left), CodePoints(right)));
               }),
      Defined(kSpark, "levenshtein", "left:string, right:string, threshold:int",
              "if(levenshtein($1, $2) > coalesce($3, 0), -1, levenshtein($1, $2))"),
      Defined(kAthena, "levenshtein_distance", "left:string, right:string",
              "CAST(levenshtein($1, $2) AS BIGINT)"),
      Computed(kBoth, "soundex", "col", [](Text text) { return Soundex(text); }),
      Defined(kSpark, "quote", "col:string", R"(concat("'", replace($1, "'", "\\'"), "'"))"),
      Defined(
          kSpark, "mask",
          "col:string, upperChar:string='X', lowerChar:string='x', digitChar:string='n', "
          "otherChar:string=NULL",
          R"(array_join(transform(regexp_extract_all($1, '(?s).', 0), c -> coalesce(CASE WHEN c RLIKE '\\p{Lu}' THEN $2 )"
          R"(WHEN c RLIKE '\\p{Ll}' THEN $3 WHEN c RLIKE '\\p{Nd}' THEN $4 ELSE $5 END, c)), ''))"),
      Built(kSpark, "elt", "index:int, *inputs",
            [](Call& call) {
              const bool all_binary = std::all_of(
                  call.args.begin() + 1, call.args.end(),
                  [](const TermPtr& input) { return input->type.kind == Kind::kBinary; });
              for (size_t i = 1; i < call.args.size() && !all_binary; ++i)
                call.Coerce(i, Scalar(Kind::kString));
              const TermPtr texts =
                  call.binder.Apply("array", {call.args.begin() + 1, call.args.end()});
              return call.binder.Expand("get($2, $1 - 1)", {call.args[0], texts});
            }),
  };
}

}  // namespace mastic
