#pragma once

#include "eval/function.h"

// Helpers for kernels on arrays and maps.

namespace mastic {

/// The elements of the list in one row of a Vector.
struct Elements {
  Elements(const Vector& lists, int64_t row)
      : begin(lists->Offset(lists.At(row))), end(lists->Offset(lists.At(row) + 1)) {}
  int32_t size() const { return end - begin; }

  int32_t begin;
  int32_t end;
};

/// Arrays of some of `elements`. For each row that is `valid`, `pick(row, out)` appends their
/// indexes, or -1 for null; it gives false to make the array null.
template <typename Pick>
Column PickElements(const Inputs& in, const Column& elements, Bitmap valid, Pick pick) {
  Column result = MakeColumn(in.type);
  std::vector<int32_t> picks;
  for (int64_t row = 0; row < in.rows; ++row) {
    const size_t before = picks.size();
    if (valid.Get(row) && !pick(row, picks)) {
      picks.resize(before);
      valid.Clear(row);
    }
    if (picks.size() > std::numeric_limits<int32_t>::max() / 2)
      throw BadInput("The arrays of one batch of rows hold too many elements");
    result.offsets.Push(static_cast<int32_t>(picks.size()));
  }
  result.length = in.rows;
  result.valid = std::move(valid);
  result.children[0] = TakeOrNull(elements, std::move(picks));
  return result;
}

inline void PickRange(int32_t begin, int32_t end, std::vector<int32_t>& picks) {
  for (int32_t element = begin; element < end; ++element) picks.push_back(element);
}

/// For each row in which no argument is null, the element that `pick(row)` gives, or null for -1.
template <typename Pick>
Column PickOne(const Inputs& in, const Column& elements, Pick pick) {
  std::vector<int32_t> picks(in.rows, -1);
  in.AllValid().ForEachSet(in.rows, [&](int64_t row) { picks[row] = pick(row); });
  return TakeOrNull(elements, std::move(picks));
}

inline int64_t IntegerAt(const Vector& values, int64_t row) {
  return values->Integer(values.At(row));
}

/// A struct of the values, which is never null.
TermPtr StructTerm(Terms values, const Names& names);

}  // namespace mastic
