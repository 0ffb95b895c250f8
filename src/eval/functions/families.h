#pragma once

#include <vector>

#include "eval/function.h"

// The parts of the function table, one for each file of this folder.

namespace mastic {

using Functions = std::vector<Function>;

Functions Operators();
Functions Arithmetic();
Functions ConditionFunctions();
Functions MathFunctions();
Functions RandomFunctions();
Functions StringFunctions();
Functions FormatFunctions();
Functions PatternFunctions();
Functions HashFunctions();
Functions EncodingFunctions();
Functions DateFunctions();
Functions DateUnitFunctions();
Functions DateTextFunctions();
Functions ArrayFunctions();
Functions LambdaFunctions();
Functions MapFunctions();
Functions JsonFunctions();
Functions JsonPathFunctions();
Functions GeneratorFunctions();
Functions AggregateFunctions();
Functions StatisticFunctions();
Functions WindowFunctions();
Functions ContextFunctions();

/// MurmurHash3 as Spark has it, which mixes each byte after the last whole word as a word.
uint64_t SparkMurmur(std::string_view bytes, uint64_t seed);

/// The most bytes or elements that a function puts in one value.
inline constexpr int64_t kMaxValueSize = int64_t{1} << 28;

inline void CheckValueSize(Int128 size) {
  if (size > kMaxValueSize)
    throw BadInput("The value would be longer than the limit of {}", kMaxValueSize);
}

}  // namespace mastic
