// Bytes as text, character sets, and URLs.

#include <re2/re2.h>

#include "base/text.h"
#include "base/utf8.h"
#include "eval/functions/families.h"
#include "eval/row_kernel.h"
#include "frame/value_parser.h"
#include "frame/value_printer.h"

namespace mastic {
namespace {

/// A line break follows every `line_size` characters, if that is not 0.
Text Base64(Bytes input, size_t line_size, Scratch out) {
  Buffer text;
  AppendBase64(input.bytes, text);
  if (line_size == 0) return out = text.view();
  for (size_t at = 0; at < text.size(); at += line_size)
    out.append(at > 0 ? "\r\n" : "").append(text.view().substr(at, line_size));
  return out;
}

Text ValidText(Text bytes, Scratch out) {
  return IsUtf8(bytes) ? bytes : out = DecodeText(bytes, "UTF-8");
}

std::string UrlDecode(Text text) {
  std::string bytes;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '%') {
      bytes += text[at] == '+' ? ' ' : text[at];
      continue;
    }
    const auto byte = at + 2 < text.size() ? FromHex(text.substr(at + 1, 2)) : std::nullopt;
    if (!byte) throw BadInput("{} is not URL-encoded", Excerpt(text));
    bytes += *byte;
    at += 2;
  }
  return DecodeText(bytes, "UTF-8");
}

std::optional<Text> UrlPart(Text url, Text part) {
  static const RE2 kUrl(
      R"((?:([A-Za-z][A-Za-z0-9+.-]*):)?(?://((?:([^/?#@]*)@)?(\[[^\]]*\]|[^/?#:]*)(?::(\d*))?))?(([^?#]*)(?:\?([^#]*))?)(?:#(.*))?)");
  static constexpr std::array kParts = {"",     "PROTOCOL", "AUTHORITY", "USERINFO", "HOST",
                                        "PORT", "FILE",     "PATH",      "QUERY",    "REF"};
  std::array<Text, kParts.size()> groups;
  const auto place = std::ranges::find(kParts, part) - kParts.begin();
  if (place == 0 || place == kParts.size() || url.find_first_of(" \"<>\\^`{|}") != Text::npos ||
      !kUrl.Match(url, 0, url.size(), RE2::ANCHOR_BOTH, groups.data(), groups.size()) ||
      groups.at(place).data() == nullptr)
    return std::nullopt;
  return groups.at(place);
}

}  // namespace

Functions EncodingFunctions() {
  return {
      Computed(kSpark, "hex", "col",
               [](int64_t value) { return fmt::format("{:X}", static_cast<uint64_t>(value)); }),
      Computed(kSpark, "hex", "col", [](Bytes input) { return ToHex(input.bytes); }),
      Computed(kSpark, "hex", "col", [](Text text) { return ToHex(text); }),
      Computed(kAthena, "to_hex", "bytes", [](Bytes input) { return ToHex(input.bytes); }),
      Computed(kSpark, "unhex", "col",
               [](Text digits, Scratch out) {
                 auto bytes = FromHex(digits);
                 return bytes ? std::optional(Bytes{out = std::move(*bytes)}) : std::nullopt;
               }),
      Defined(kAthena, "from_hex", "text:string",
              "if($1 IS NULL, NULL, coalesce(unhex($1), fail('The text is not hexadecimal')))"),
      Computed(kSpark, "base64", "col",
               [](Bytes input, Scratch out) { return Base64(input, 76, out); }),
      Computed(kAthena, "to_base64", "bytes",
               [](Bytes input, Scratch out) { return Base64(input, 0, out); }),
      Computed(kAthena, "from_base64", "text",
               [](Text text, Scratch out) {
                 auto bytes = ParseBase64(text);
                 if (!bytes) throw BadInput("{} is not base64", Excerpt(text));
                 return Bytes{out = std::move(*bytes)};
               }),
      Defined(kSpark, "unbase64", "col:string",
              "from_base64(regexp_replace($1, '[^A-Za-z0-9+/=]', ''))"),
      Computed(kSpark, "encode", "col, ^charset",
               [](Text text, Text charset, Scratch out) {
                 return Bytes{out = EncodeText(text, std::string(charset))};
               }),
      Computed(
          kSpark, "decode", "col, ^charset",
          [](Bytes input, Text charset) { return DecodeText(input.bytes, std::string(charset)); }),
      Defined(kSpark, "try_to_binary", "col:string, format:string",
              "CASE lower($2) WHEN 'hex' THEN unhex($1) WHEN 'base64' THEN try(from_base64($1)) "
              "WHEN 'utf-8' THEN to_utf8($1) WHEN 'utf8' THEN to_utf8($1) END"),
      Defined(kSpark, "try_to_binary", "col:string", "unhex($1)"),
      Defined(kSpark, "to_binary", "col:string, format:string",
              "if($1 IS NULL OR $2 IS NULL, NULL, coalesce(try_to_binary($1, $2), raise_error('The "
              "text is not in the format ' || $2)))"),
      Defined(kSpark, "to_binary", "col:string", "to_binary($1, 'hex')"),
      Computed(kAthena, "to_utf8", "text", [](Text text) { return Bytes{text}; }),
      Computed(kAthena, "from_utf8", "bytes",
               [](Bytes input, Scratch out) { return ValidText(input.bytes, out); }),
      Computed(kBoth, "url_encode", "str",
               [](Text text, Scratch out) -> Text {
                 for (const char& c : text) {
                   const bool is_plain =
                       IsLetter(c) || IsDigit(c) || Text("-_.*").find(c) != Text::npos;
                   out += is_plain ? std::string(1, c) : c == ' ' ? "+" : "%" + ToHex({&c, 1});
                 }
                 return out;
               }),
      Computed(kBoth, "url_decode", "str", [](Text text) { return UrlDecode(text); }),
      Defined(kSpark, "try_url_decode", "str:string", "try(url_decode($1))"),
      Computed(kInternal, "_url_part", "url, part",
               [](Text url, Text part) { return UrlPart(url, part); }),
      Defined(kSpark, "parse_url try_parse_url", "url:string, partToExtract:string",
              "_url_part($1, nullif($2, 'PORT'))"),
      Defined(kSpark, "parse_url try_parse_url", "url:string, partToExtract:string, key:string",
              "if($2 = 'QUERY', substring(get(filter(_split(_url_part($1, $2), '&'), x -> "
              "startswith(x, $3 || '=')), 0), length($3) + 2), NULL)"),
      Defined(kAthena, "url_extract_host", "url:string",
              "coalesce(_url_part($1, 'HOST'), left(_url_part($1, 'PATH'), 0))"),
      Defined(kAthena, "url_extract_protocol", "url:string",
              "coalesce(_url_part($1, 'PROTOCOL'), left(_url_part($1, 'PATH'), 0))"),
      Defined(kAthena, "url_extract_query", "url:string",
              "coalesce(_url_part($1, 'QUERY'), left(_url_part($1, 'PATH'), 0))"),
      Defined(kAthena, "url_extract_fragment", "url:string",
              "coalesce(_url_part($1, 'REF'), left(_url_part($1, 'PATH'), 0))"),
      Defined(kAthena, "url_extract_path", "url:string", "_url_part($1, 'PATH')"),
      Defined(kAthena, "url_extract_port", "url:string",
              "try_cast(_url_part($1, 'PORT') AS BIGINT)"),
      Defined(kAthena, "url_extract_parameter", "url:string, name:string",
              "url_decode(parse_url($1, 'QUERY', $2))"),
  };
}

}  // namespace mastic
