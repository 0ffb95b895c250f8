#include "formats/spark/json_values.h"

#include <algorithm>

#include "base/error.h"
#include "formats/text/text_format.h"
#include "frame/scalar_cast.h"
#include "frame/type_names.h"
#include "frame/value_parser.h"

namespace mastic {
namespace {

using Word = JsonCursor::Word;

template <typename T>
bool PushIfAny(std::optional<T> value, Column& to) {
  if (value) to.Push(*value);
  return value.has_value();
}

bool PushFloating(std::string_view text, Column& to) {
  return to.kind == Kind::kDouble ? PushIfAny(ParseJavaFloating<double>(text), to)
                                  : PushIfAny(ParseJavaFloating<float>(text), to);
}

bool PushWord(const Word& word, Column& to) {
  if (word.type == Word::kBoolean)
    return to.kind == Kind::kBoolean && PushIfInRange(word.text[0] == 't' ? 1 : 0, to);
  if (IsFloating(to.kind)) return PushFloating(word.text, to);
  if (to.kind == Kind::kDecimal) return PushFromText(word.text, to) == CastOutcome::kConverted;
  auto value = word.type == Word::kInteger ? ParseJavaInteger(word.text) : std::nullopt;
  if (value && to.kind == Kind::kTimestamp)
    return !__builtin_mul_overflow(*value, 1'000'000, &*value) && PushIfInRange(*value, to);
  return value && IsInteger(to.kind) && PushIfInRange(*value, to);
}

}  // namespace

JsonCursor MakeJsonCursor(const Options& options, bool spans_lines) {
  for (const char* name : {"allowNumericLeadingZeros", "allowBackslashEscapingAnyCharacter",
                           "allowUnquotedControlChars"}) {
    if (options.Flag(name)) throw Unsupported("The JSON option {} is not supported", name);
  }
  for (const char* name : {"allowSingleQuotes", "allowNonNumericNumbers"}) {
    if (!options.Flag(name, true))
      throw Unsupported("Turning off the JSON option {} is not supported", name);
  }
  return JsonCursor(spans_lines, options.Flag("allowComments"),
                    options.Flag("allowUnquotedFieldNames"));
}

JsonValueReader::JsonValueReader(const Field& type, const TimeFormats& times)
    : root_(MakeNode(type)), times_(times) {}

JsonValueReader::Node JsonValueReader::MakeNode(const Field& type) {
  if (type.kind == Kind::kMap && type.children[0].kind != Kind::kString)
    throw BadQuery("A map that is read from JSON must have string keys");
  // A name that needs escapes is spelt otherwise in the text, so it must never match.
  const bool plain = std::ranges::none_of(
      type.name, [](unsigned char c) { return c == '"' || c == '\\' || c < ' '; });
  Node node{plain ? "\"" + type.name + "\":" : "\x01", {}, {}};
  for (const Field& child : type.children) {
    node.places[child.name] = node.children.size();
    node.children.push_back(MakeNode(child));
  }
  return node;
}

void JsonValueReader::Read(JsonCursor& json, Column& to) { Read(json, root_, to); }

bool JsonValueReader::PushText(std::string_view text, Column& to) const {
  if (to.kind == Kind::kDate || IsTimestamp(to.kind)) return times_.Push(text, to);
  if (to.kind == Kind::kDecimal)
    return PushFromText(ReplaceAll(text, ",", ""), to) == CastOutcome::kConverted;
  if (IsFloating(to.kind))
    return IsAmong(text, "NaN Infinity +Infinity -Infinity +INF -INF") &&
           PushFloating(ReplaceAll(text, "INF", "Infinity"), to);
  const auto bytes = to.kind == Kind::kBinary ? ParseBase64(text) : std::nullopt;
  if (bytes) to.PushBytes(*bytes);
  return bytes.has_value();
}

bool JsonValueReader::Read(JsonCursor& json, const Node& node, Column& to) {
  const char first = json.Peek();
  const char* begin = json.at();
  bool fits = false;
  if (first == 'n') {
    json.Unquoted();
    to.PushNulls(1);
    return true;
  }
  if (to.kind == Kind::kString) {
    std::string compact;
    to.PushBytes(JsonCursor::IsQuote(first) ? json.String()
                 : reprints                 ? (json.AppendCompact(true, compact), compact)
                                            : json.Skip());
    return true;
  }
  if (JsonCursor::IsQuote(first)) {
    fits = PushText(json.String(), to);
  } else if (first != '{' && first != '[') {
    fits = PushWord(json.Unquoted(), to);
  } else if (first == '{' && to.kind == Kind::kStruct) {
    ReadStruct(json, node, to);
    return true;
  } else if (to.kind == (first == '{' ? Kind::kMap : Kind::kArray)) {
    fits = ReadList(json, node, to);
  } else {
    json.Skip();
  }
  if (fits) [[likely]]
    return true;
  to.PushNulls(1);
  if (misfit.empty())
    misfit = fmt::format("{} does not fit {}, which is {}", Excerpt({begin, json.at()}), to.name,
                         HiveTypeName(mastic::TypeOf(to)));
  return false;
}

void JsonValueReader::ReadStruct(JsonCursor& json, const Node& node, Column& to) {
  size_t next = 0;
  size_t filled = 0;
  json.ForEachItem([&] {
    size_t place = next;
    if (place == node.children.size() || !json.TakeKey(node.children[place].key)) {
      const auto found = node.places.find(std::string(json.Key()));
      if (found == node.places.end()) return static_cast<void>(json.Skip());
      place = found->second;
    }
    next = place + 1;
    Column& field = to.children[place];
    // Of a key that stands twice, the last value counts.
    field.length > to.length ? field.Truncate(to.length) : static_cast<void>(++filled);
    Read(json, node.children[place], field);
  });
  ++to.length;
  for (size_t i = 0; filled < to.children.size() && i < to.children.size(); ++i)
    to.children[i].PushNulls(to.length - to.children[i].length);
}

bool JsonValueReader::ReadList(JsonCursor& json, const Node& node, Column& to) {
  bool fits = true;
  json.ForEachItem([&] {
    if (to.kind == Kind::kMap) to.children[0].PushBytes(json.Key());
    fits &= Read(json, node.children.back(), to.children.back());
  });
  fits ? to.EndList() : to.Truncate(to.length);
  return fits;
}

JsonTypeFinder::JsonTypeFinder(const Options& options)
    : times_(options),
      primitives_as_string_(options.Flag("primitivesAsString")),
      prefers_decimal_(options.Flag("prefersDecimal")),
      infers_timestamps_(options.Flag("inferTimestamp")),
      drops_null_fields_(options.Flag("dropFieldIfAllNull")) {}

Field JsonTypeFinder::TypeOf(const Word& word) const {
  if (word.type == Word::kNull) return {};
  if (primitives_as_string_) return MakeField("", Kind::kString);
  if (word.type == Word::kBoolean) return MakeField("", Kind::kBoolean);
  if (word.type == Word::kInteger)
    return word.text.size() < 19 || ParseJavaInteger(word.text) ? MakeField("", Kind::kLong)
                                                                : TypeOfHugeInteger(word.text);
  const size_t point = word.text.find('.');
  if (!prefers_decimal_ || point == std::string_view::npos ||
      word.text.find_first_of("eE") != std::string_view::npos)
    return MakeField("", Kind::kDouble);
  Field type = TypeOfHugeInteger(ReplaceAll(word.text, ".", ""));
  const auto scale = static_cast<int>(word.text.size() - point - 1);
  if (type.kind == Kind::kDouble || scale > kMaxDecimalDigits) return MakeField("", Kind::kDouble);
  return {{"", Kind::kDecimal, std::max(type.precision, scale), scale}, {}};
}

void JsonTypeFinder::Add(JsonCursor& json, Field& type) const {
  const char first = json.Peek();
  const auto widen = [&](const Field& by) {
    if (by.kind != type.kind || by.kind == Kind::kDecimal)
      type = WiderInferredType(std::move(type), by);
  };
  if (JsonCursor::IsQuote(first)) {
    const std::string_view text = json.String();
    if (text.empty() || type.kind == Kind::kString) return;
    const bool is_time = infers_timestamps_ && times_.Resembles(text, Kind::kTimestamp);
    return widen(MakeField("", is_time ? Kind::kTimestamp : Kind::kString));
  }
  if (first != '{' && first != '[') return widen(TypeOf(json.Unquoted()));
  const Kind kind = first == '{' ? Kind::kStruct : Kind::kArray;
  if (type.kind != kind)
    widen(first == '{' ? MakeSchema() : MakeField("", kind, {MakeField("element", Kind::kNull)}));
  if (type.kind != kind) return static_cast<void>(json.Skip());
  json.ForEachItem([&] {
    if (first == '[') return Add(json, type.children[0]);
    const std::string_view key = json.Key();
    auto place = std::ranges::lower_bound(type.children, key, {}, &Field::name);
    if (place == type.children.end() || place->name != key)
      place = type.children.insert(place, MakeField(std::string(key), Kind::kNull));
    Add(json, *place);
  });
}

std::optional<Field> JsonTypeFinder::Canonical(Field type) const {
  if (type.kind == Kind::kNull && !drops_null_fields_) type.kind = Kind::kString;
  for (Field& child : std::exchange(type.children, {})) {
    if (auto kept = Canonical(std::move(child)); kept && !kept->name.empty())
      type.children.push_back(std::move(*kept));
  }
  if (type.kind == Kind::kNull || (IsNested(type.kind) && type.children.empty()))
    return std::nullopt;
  return type;
}

Field JsonTypeFinder::Settled(Field type) const {
  return Canonical(std::move(type)).value_or(MakeSchema());
}

}  // namespace mastic
