#pragma once

#include "eval/sql_cast.h"

namespace mastic {

/// CastColumn() to a type that is not nested.
Column CastPlain(const Column& from, const Field& to, CastMode mode, Dialect dialect,
                 const SqlSettings& settings, Tally& tally);

/// Calls `visit` with a zero of the type that holds an integer or floating kind.
template <typename Visit>
auto WithNumberType(Kind kind, Visit visit) {
  switch (kind) {
    case Kind::kByte: return visit(int8_t{});
    case Kind::kShort: return visit(int16_t{});
    case Kind::kInt: return visit(int32_t{});
    case Kind::kLong: return visit(int64_t{});
    case Kind::kFloat: return visit(float{});
    default: return visit(double{});
  }
}

}  // namespace mastic
