#include "frame/decoding.h"

#include "base/error.h"
#include "base/utf8.h"

namespace mastic {

void RequireUtf8(const Column& column) {
  for (const Column& child : column.children) RequireUtf8(child);
  if (column.kind != Kind::kString || IsAscii(column.values.view())) return;
  const std::string_view text = column.values.view();
  bool is_valid = IsUtf8(text);
  for (int64_t row = 0; row < column.length; ++row)
    is_valid &= column.Offset(row) == std::ssize(text) || StartsCharacter(text[column.Offset(row)]);
  if (!is_valid) throw BadInput("The text in the column {} is not valid UTF-8", column.name);
}

void CountCutTimes(const std::string& column, int64_t count, Tally& tally) {
  if (count > 0)
    tally.Add(fmt::format("{}: timestamps cut from nanoseconds to microseconds", column), count);
}

}  // namespace mastic
