#pragma once

#include <vector>

#include "formats/writer.h"

// What the writers of Parquet and ORC have in common.

namespace mastic {

/// Deals rows out to pieces as columns.
class ColumnarEncoder : public FileEncoder {
 public:
  explicit ColumnarEncoder(Field schema) : schema_(std::move(schema)) {}
  void Add(const Batch& batch, RowList piece_of_row, std::span<Piece* const> pieces) const final;

 protected:
  const Field& schema() const { return schema_; }

 private:
  Field schema_;
};

/// Columnar files have no place for a struct without fields.
Field WithoutEmptyStructs(Field type);

}  // namespace mastic
