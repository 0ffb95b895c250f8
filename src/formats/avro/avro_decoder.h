#pragma once

#include <string_view>

#include "base/varint.h"
#include "formats/avro/avro_schema.h"
#include "formats/row_file.h"

namespace mastic {

/// Reads Avro's primitive values. Faults are kBadInput errors.
class AvroCursor {
 public:
  explicit AvroCursor(std::string_view bytes = {}) : rest_(bytes) {}

  int64_t Long() {
    const std::optional<uint64_t> coded = TakeVarint(rest_);
    if (!coded) [[unlikely]]
      Fail("a number has no end");
    return static_cast<int64_t>((*coded >> 1) ^ (0 - (*coded & 1)));
  }
  std::string_view Fixed(int64_t size) {
    if (static_cast<uint64_t>(size) > rest_.size()) [[unlikely]]
      Fail("a value reaches past its block");
    const std::string_view value(rest_.data(), size);
    rest_.remove_prefix(size);
    return value;
  }
  std::string_view Bytes() { return Fixed(Long()); }
  /// Calls `read_item` for each item of an array or map.
  template <typename ReadItem>
  void ForEachItem(ReadItem read_item) {
    for (int64_t count = Long(); count != 0; count = Long()) {
      if (count < 0) Long();
      for (const int step = count < 0 ? 1 : -1; count != 0; count += step) read_item();
    }
  }
  size_t left() const { return rest_.size(); }

  [[noreturn]] static void Fail(std::string_view cause);

 private:
  std::string_view rest_;
};

/// Gathers records into columns. The schema must outlive it.
class AvroDecoder {
 public:
  AvroDecoder(const AvroType& schema, const Projection& projection, Tally& tally);

  /// `input` must lie in a Buffer. After a throw, the decoder is spent.
  void Add(AvroCursor& input);
  int64_t rows() const { return records_.length; }
  /// Whether the rows make a batch.
  bool full() const;
  Column Finish();

 private:
  void Decode(const AvroType& type, AvroCursor& input, Column& out);
  void DecodeNested(const AvroType& type, AvroCursor& input, Column& out);
  void Skip(const AvroType& type, AvroCursor& input);
  void Charge(int64_t cost);

  bool is_optional_;
  int64_t null_branch_;
  const AvroType& record_;
  Tally& tally_;
  /// By field, whether it is needed.
  std::vector<char> kept_;
  Field type_ = MakeSchema();
  Column records_;
  /// Roughly the bytes that the rows take. Values may take none in the file.
  int64_t cost_ = 0;
};

}  // namespace mastic
