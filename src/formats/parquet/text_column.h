#pragma once

#include <memory>
#include <vector>

#include "frame/column.h"

namespace parquet {
class ColumnReader;
struct ByteArray;
}  // namespace parquet

namespace mastic {

/// Reads one row group's values of a string column that is not nested. Arrow's own reader spends
/// several times as long on appending each value. Throws parquet::ParquetException.
class TextColumnReader {
 public:
  TextColumnReader(std::string name, std::shared_ptr<parquet::ColumnReader> reader);
  TextColumnReader(TextColumnReader&& other) noexcept;
  ~TextColumnReader();

  Column Next(int64_t rows);

 private:
  std::string name_;
  std::shared_ptr<parquet::ColumnReader> reader_;
  std::vector<int16_t> levels_;
  std::vector<parquet::ByteArray> texts_;
};

}  // namespace mastic
