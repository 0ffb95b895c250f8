// Parses its input as the language MASTIC_FUZZ_FORMAT: sql or dqdl.

#include "base/text.h"
#include "base/utf8.h"
#include "expr/parser.h"
#include "sql/quality/dqdl.h"

namespace mastic {
namespace {

/// The first byte chooses the dialect, and what to read.
void ParseSql(uint8_t choices, std::string text) {
  Parser parser(std::move(text), (choices & 1) != 0 ? Dialect::kAthena : Dialect::kSpark);
  switch (choices >> 1 & 3) {
    case 0: parser.FullQuery(); break;
    case 1: parser.List([&] { return parser.SelectItem(); }); break;
    case 2: parser.List([&] { return parser.ColumnDefinition(); }); break;
    default: parser.Expression();
  }
  parser.ExpectEnd();
}

}  // namespace
}  // namespace mastic

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  std::string text(reinterpret_cast<const char*>(data) + 1, size - 1);
  try {
    if (mastic::Environment("MASTIC_FUZZ_FORMAT") == "sql") {
      mastic::ParseSql(data[0], std::move(text));
    } else {
      mastic::ParseRuleset(std::move(text));
    }
  } catch (const mastic::Error&) {  // NOLINT(bugprone-empty-catch): refusing is right.
  }
  return 0;
}
