// Picking parts out of JSON text.

#include "eval/binder.h"
#include "eval/functions/families.h"
#include "eval/row_kernel.h"
#include "formats/json/json_path.h"
#include "formats/spark/json_cursor.h"
#include "formats/spark/spark_values.h"
#include "formats/text/text_format.h"
#include "frame/value_printer.h"

namespace mastic {
namespace {

struct JsonPath {
  JsonPath(Text path, const SqlSettings& /*settings*/) : text(path) {
    auto parsed = ParseJsonPath(path);
    is_valid = parsed.has_value();
    if (parsed) steps = std::move(*parsed);
  }

  std::string text;
  bool is_valid = false;
  std::vector<JsonPathStep> steps;
};

/// Passes over the next value, and adds the JSON of each part that the steps lead to.
void Collect(JsonCursor& json, std::span<const JsonPathStep> steps, bool reprints,
             std::vector<std::string>& found) {
  if (steps.empty()) return json.AppendCompact(reprints, found.emplace_back());
  if (json.Peek() != (steps[0].index == JsonPathStep::kKey ? '{' : '['))
    return static_cast<void>(json.Skip());
  const size_t before = found.size();
  int64_t index = 0;
  json.ForEachItem([&] {
    const bool leads = steps[0].index == JsonPathStep::kKey
                           ? json.Key() == steps[0].key && found.size() == before
                           : steps[0].index == JsonPathStep::kEvery || steps[0].index == index++;
    const bool is_null_field =
        leads && reprints && steps[0].index == JsonPathStep::kKey && json.Peek() == 'n';
    leads && !is_null_field ? Collect(json, steps.subspan(1), reprints, found)
                            : static_cast<void>(json.Skip());
  });
}

/// What `read` makes of the text; nothing if that is malformed.
template <typename Read>
auto ReadJson(Text text, Read read) -> decltype(read(std::declval<JsonCursor&>())) {
  thread_local JsonCursor json;
  json.StartOnCopy(text);
  try {
    return read(json);
  } catch (const Malformed&) {
    return std::nullopt;
  }
}

using MaybeText = std::optional<std::string>;

MaybeText ExtractJson(Text text, std::span<const JsonPathStep> steps, bool reprints) {
  return ReadJson(text, [&](JsonCursor& json) -> MaybeText {
    std::vector<std::string> found;
    Collect(json, steps, reprints, found);
    if (found.empty()) return std::nullopt;
    return found.size() == 1 ? std::move(found[0]) : "[" + Join(found, ",") + "]";
  });
}

/// A JSON string's own text; any other JSON as it is.
MaybeText Unquoted(MaybeText json_text) {
  if (!json_text || !json_text->starts_with('"')) return json_text;
  return ReadJson(*json_text, [](JsonCursor& json) { return MaybeText(json.String()); });
}

MaybeText ExtractJsonInAthena(Text text, const JsonPath& path) {
  if (!path.is_valid) throw BadInput("{} is not a JSON path that is supported", Excerpt(path.text));
  return ExtractJson(text, path.steps, false);
}

/// The keys or the values of the object or array that the text is, if it starts with `open`.
std::optional<std::vector<std::string>> Items(Text text, char open, bool wants_keys) {
  return ReadJson(text, [&](JsonCursor& json) -> std::optional<std::vector<std::string>> {
    if (json.Peek() != open) return std::nullopt;
    std::vector<std::string> items;
    json.ForEachItem([&] {
      const Text key = open == '{' ? json.Key() : "";
      std::string& item = items.emplace_back(wants_keys ? key : "");
      wants_keys ? static_cast<void>(json.Skip()) : json.AppendCompact(false, item);
    });
    return items;
  });
}

}  // namespace

Functions JsonPathFunctions() {
  return {
      Computed(kSpark, "get_json_object", "col, ^path",
               [](Text text, const JsonPath& path) -> MaybeText {
                 if (!path.is_valid) return std::nullopt;
                 MaybeText found = ExtractJson(text, path.steps, true);
                 const bool has_wildcard =
                     std::ranges::count(path.steps, JsonPathStep::kEvery, &JsonPathStep::index) > 0;
                 return has_wildcard ? found : Unquoted(std::move(found));
               }),
      Computed(kInternal, "_json_field", "text, key",
               [](Text text, Text key) {
                 const std::array steps = {JsonPathStep{JsonPathStep::kKey, std::string(key)}};
                 return Unquoted(ExtractJson(text, steps, true));
               }),
      Built(kAthena, "json_extract", "json:string, path:string",
            [](Call& call) {
              return PerRow(
                  call,
                  [](Text text, const JsonPath& path) { return ExtractJsonInAthena(text, path); },
                  JsonType());
            }),
      Computed(kAthena, "json_extract_scalar", "json, path",
               [](Text text, const JsonPath& path) -> MaybeText {
                 MaybeText found = ExtractJsonInAthena(text, path);
                 return !found || *found == "null" || (*found)[0] == '{' || (*found)[0] == '['
                            ? std::nullopt
                            : Unquoted(std::move(found));
               }),
      Built(kAthena, "json_parse", "text:string",
            [](Call& call) {
              return PerRow(
                  call,
                  [](Text text) {
                    MaybeText compact = ReadJson(text, [](JsonCursor& json) {
                      std::string out;
                      json.AppendCompact(false, out);
                      return json.AtEndOfCopy() ? MaybeText(out) : std::nullopt;
                    });
                    if (!compact) throw BadInput("{} is not JSON", Excerpt(text));
                    return *compact;
                  },
                  JsonType());
            }),
      Defined(kAthena, "json_format", "json:string", "$1"),
      Computed(kSpark, "json_object_keys", "col", [](Text text) { return Items(text, '{', true); }),
      Computed(kInternal, "_json_values", "text, open",
               [](Text text, Text open) { return Items(text, open[0], false); }),
      Defined(kInternal, "_json_items", "json:string, open:string",
              "if(coalesce($1, 'null') = 'null', NULL, transform(coalesce(_json_values($1, $2), "
              "raise_error('The JSON does not have the shape of the type')), x -> json_parse(x)))"),
      Defined(kSpark, "json_array_length", "col:string", "_size(_json_values($1, '['))"),
      Defined(kAthena, "json_array_length", "json:string", "cardinality(_json_values($1, '['))"),
      Defined(kAthena, "json_array_get", "json:string, index:bigint",
              "json_parse(element_at(_json_values($1, '['), if($2 < 0, $2, $2 + 1)))"),
      Defined(kAthena, "json_array_contains", "json:string, value",
              "contains(_json_values($1, '['), _text_of(_as_json($2)))"),
      Defined(kAthena, "json_size", "json:string, path:string",
              "if(json_extract($1, $2) IS NULL, NULL, coalesce(json_array_length(json_extract($1, "
              "$2)), cardinality(json_object_keys(json_extract($1, $2))), 0))"),
  };
}

}  // namespace mastic
