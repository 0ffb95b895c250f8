#include "formats/parquet/text_column.h"

#include <parquet/column_reader.h>
#include <parquet/exception.h>

#include <limits>

#include "base/error.h"
#include "frame/decoding.h"

namespace mastic {
namespace {

/// Reading past a text cannot fault as long as it stays in the text's page of memory.
[[gnu::no_sanitize_address]] char* CopyText(const parquet::ByteArray& text, char* out) {
  constexpr size_t kStep = 32;
  constexpr uintptr_t kPageBytes = 4096;
  if (text.len - 1 < kStep && std::bit_cast<uintptr_t>(text.ptr) % kPageBytes <= kPageBytes - kStep)
      [[likely]] {
    __builtin_memcpy(out, text.ptr, kStep);
  } else {
    std::copy_n(text.ptr, text.len, out);
  }
  return out + text.len;
}

}  // namespace

TextColumnReader::TextColumnReader(std::string name, std::shared_ptr<parquet::ColumnReader> reader)
    : name_(std::move(name)), reader_(std::move(reader)) {}
TextColumnReader::TextColumnReader(TextColumnReader&& other) noexcept = default;
TextColumnReader::~TextColumnReader() = default;

Column TextColumnReader::Next(int64_t rows) {
  Column column = MakeColumn(MakeField(name_, Kind::kString));
  levels_.resize(rows);
  texts_.resize(rows);
  auto* offsets = column.offsets.Extend<int32_t>(rows);
  // Each call reads within one page, and its texts last until the next.
  while (column.length < rows) {
    int64_t present = 0;
    const int64_t count = static_cast<parquet::ByteArrayReader&>(*reader_).ReadBatch(
        rows - column.length, levels_.data(), nullptr, texts_.data(), &present);
    if (count == 0) throw parquet::ParquetException("a column has fewer rows than its footer says");
    size_t bytes = 0;
    for (int64_t i = 0; i < present; ++i) bytes += texts_[i].len;
    if (column.values.size() + bytes > std::numeric_limits<int32_t>::max())
      throw BadInput("One column holds more than 2 GiB in a single batch of rows");
    char* out = column.values.Extend(bytes);
    const char* start = column.values.data();
    const parquet::ByteArray* text = texts_.data();
    for (int64_t i = 0; i < count; ++i) {
      if (present == count || levels_[i] != 0) {
        out = CopyText(*text++, out);
      } else {
        column.valid.Clear(column.length + i);
      }
      *offsets++ = static_cast<int32_t>(out - start);
    }
    column.length += count;
  }
  RequireUtf8(column);
  return column;
}

}  // namespace mastic
