#include "formats/columnar.h"

#include <numeric>

namespace mastic {

void ColumnarEncoder::Add(const Batch& batch, RowList piece_of_row,
                          std::span<Piece* const> pieces) const {
  for (Piece* piece : pieces) {
    if (piece->records.length == 0) piece->records = MakeColumn(schema_);
  }
  if (pieces.size() == 1) return AppendAll(batch.records, pieces[0]->records);
  // A counting sort of the rows by piece.
  std::vector<int32_t> starts(pieces.size() + 1);
  for (const int32_t piece : piece_of_row) ++starts[piece];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<int32_t> rows(piece_of_row.size());
  for (auto row = static_cast<int32_t>(rows.size()); row-- > 0;)
    rows[--starts[piece_of_row[row]]] = row;
  // One column at a time, so that it stays in the cache while its values are dealt out.
  for (size_t column = 0; column < schema_.children.size(); ++column) {
    for (size_t i = 0; i < pieces.size(); ++i) {
      AppendRows(batch.records.children[column],
                 RowList(rows).subspan(starts[i], starts[i + 1] - starts[i]),
                 pieces[i]->records.children[column]);
    }
  }
  for (size_t i = 0; i < pieces.size(); ++i) pieces[i]->records.length += starts[i + 1] - starts[i];
}

Field WithoutEmptyStructs(Field type) {
  for (Field& child : type.children) {
    child = WithoutEmptyStructs(std::move(child));
    if (child.kind == Kind::kStruct && child.children.empty()) child.kind = Kind::kNull;
  }
  if (type.kind == Kind::kChoice)
    std::erase_if(type.children, [](const Field& child) { return child.kind == Kind::kNull; });
  return type;
}

}  // namespace mastic
