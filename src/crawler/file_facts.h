#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/error.h"
#include "crawler/crawl_spec.h"
#include "frame/field.h"
#include "storage/store.h"

namespace mastic {

/// What the cells of a CSV column have been seen to hold, as bits. They are stored in surveys.
enum CellMark : uint8_t {
  kTextCell = 1,
  kIntegerCell = 2,
  /// An integer with more digits than a double holds.
  kWideCell = 4,
  kRealCell = 8,
  kBooleanCell = 16,
  kEmptyCell = 32,
  /// Hive's \N.
  kNullCell = 64,
  /// Text that is no column's name, such as a date or 007.
  kCodeCell = 128,
};

/// What a whole file holds. Files that are alike have equal facts.
struct FileFacts {
  /// "" if it has no content.
  std::string format;
  std::string compression = "none";
  /// The settings that read it, as parameters of a table.
  std::map<std::string, std::string> settings;
  /// For CSV, the names in a header, and no types.
  Field schema = MakeSchema();

  // For CSV alone.
  /// For each column, those of the rows below any header.
  std::vector<uint8_t> marks;
  /// Whether the names may be a row of data, as nothing below them differs in kind.
  bool header_in_doubt = false;
  bool has_backslash = false;

  bool operator==(const FileFacts&) const = default;
};

struct ExaminedFile {
  FileFacts facts;
  /// -1 if they were not counted.
  int64_t rows = -1;
};

/// Tells the format by the content. Text is read to its end, so that no type is a guess. Throws
/// kBadInput or kUnsupported if the file cannot be read.
ExaminedFile Examine(Store& store, const ObjectInfo& object, const FormatHints& hints);

class TextWindow;
/// `window` is at the start of the file.
ExaminedFile ExamineCsv(Store& store, const ObjectInfo& object, TextWindow& window,
                        const FormatHints& hints);

/// In lower case and without that of a compression; "" if there is none.
std::string ExtensionOf(std::string_view uri);

}  // namespace mastic
