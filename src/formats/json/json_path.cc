#include "formats/json/json_path.h"

#include "base/text_cursor.h"

namespace mastic {

std::optional<std::vector<JsonPathStep>> ParseJsonPath(std::string_view path) {
  TextCursor rest(path);
  const auto take_until = [&](std::string_view stops) {
    const std::string_view word = rest.rest().substr(0, rest.rest().find_first_of(stops));
    rest.Skip(word.size());
    return std::string(word);
  };
  std::vector<JsonPathStep> steps;
  bool is_valid = rest.Take("$");
  while (is_valid && !rest.done()) {
    JsonPathStep& step = steps.emplace_back();
    if (rest.Take(".")) {
      step.key = rest.Take("\"") ? take_until("\"") : take_until(".[");
      rest.Take("\"");
      is_valid = !step.key.empty() && step.key != "*";
    } else if (rest.Take("['") || rest.Take("[\"")) {
      step.key = take_until("'\"");
      is_valid = rest.Take("']") || rest.Take("\"]");
    } else {
      is_valid = rest.Take("[");
      step.index = rest.Take("*") ? JsonPathStep::kEvery : rest.TakeNumber(1, 9);
      is_valid &= step.index != JsonPathStep::kKey && rest.Take("]");
    }
  }
  return is_valid ? std::optional(std::move(steps)) : std::nullopt;
}

}  // namespace mastic
