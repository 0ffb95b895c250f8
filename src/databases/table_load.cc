#include "databases/table_load.h"

#include <algorithm>

#include "base/text.h"
#include "databases/names.h"

namespace mastic {

std::vector<int> MatchColumns(const Field& schema, const std::vector<std::string>& columns,
                              const std::string& table) {
  std::vector<int> places;
  std::vector<std::string> missing;
  for (const Field& column : schema.children) {
    const int place = MatchName(columns, column.name);
    if (place < 0) {
      missing.push_back(column.name);
    } else if (std::ranges::count(places, place) > 0) {
      throw BadInput("Two of the frame's columns match the column {}", columns[place])
          .Hint("Merge them with ApplyMapping.");
    }
    places.push_back(place);
  }
  if (!missing.empty()) {
    throw BadInput("The table {} lacks the columns {}", table, Join(missing))
        .Hint("Add them to it, or drop them with ApplyMapping.");
  }
  return places;
}

std::vector<std::string> MatchKeys(std::vector<std::string> keys,
                                   const std::vector<std::string>& columns) {
  for (std::string& key : keys) {
    const int place = MatchName(columns, key);
    if (place < 0) throw BadInput("The upsert key {} is not among the frame's columns", key);
    key = columns[place];
  }
  return keys;
}

Error NoKeyToUpsertBy(const std::string& table) {
  return BadInput("The table {} has no primary key to upsert by", table)
      .Hint("Name the key with the option upsertKeys, or with --upsert COLUMNS.");
}

}  // namespace mastic
