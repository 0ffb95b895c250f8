#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/avro/avro.h"
#include "frame/field.h"

namespace mastic {

/// How the values at one place of a record are stored.
struct AvroType {
  enum Form : uint8_t {
    kNull,
    kBoolean,
    kInt,
    kLong,
    kMillis,
    kNanos,
    /// Also floats and doubles.
    kFixed,
    kBytes,
    kDecimal,
    kEnum,
    kRecord,
    kArray,
    kMap,
    /// A union of null and one type, which is its only child.
    kOptional,
    kUnion,
  };

  Form form = kNull;
  /// The type that values are decoded into. A union's is a struct of its branches.
  Field decoded;
  /// The bytes of a fixed value. A decimal that has none is stored with its length.
  int64_t size = -1;
  int64_t null_branch = 0;
  /// How many columns a null fills.
  int64_t weight = 1;
  bool has_union = false;
  std::vector<std::string> symbols;
  std::vector<AvroType> children;
};

/// Reads the schema of a file, whose values must be records.
AvroType ParseAvroSchema(std::string_view text, AvroVersion version);

/// The schema of files that hold `schema`. Every value may be null, as the first branch of a union.
std::string PrintAvroSchema(const Field& schema);

}  // namespace mastic
