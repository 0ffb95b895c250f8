#include "formats/avro/avro_decoder.h"

#include "formats/text/text_format.h"
#include "frame/decoding.h"
#include "frame/merge.h"
#include "frame/value_parser.h"

namespace mastic {
namespace {

constexpr int64_t kBatchCost = 512 << 10;
constexpr int64_t kValueCost = 8;

size_t TakeIndex(AvroCursor& input, size_t count) {
  const auto index = static_cast<uint64_t>(input.Long());
  if (index >= count) AvroCursor::Fail("a union or enum has no such member");
  return index;
}

Int128 DecimalOf(std::string_view bytes, int precision) {
  __uint128_t bits = !bytes.empty() && (bytes[0] & 0x80) != 0 ? ~__uint128_t{0} : 0;
  for (const char byte : bytes) {
    const auto top = static_cast<Int128>(bits) >> 119;
    if (top != 0 && top != -1) AvroCursor::Fail("a decimal has too many digits");
    bits = bits << 8 | static_cast<uint8_t>(byte);
  }
  const auto value = static_cast<Int128>(bits);
  if (value >= PowerOfTen(precision) || value <= -PowerOfTen(precision))
    AvroCursor::Fail("a decimal has too many digits");
  return value;
}

/// Turns the branches of each union into one column, which is a choice if they differ in kind.
void JoinBranches(const AvroType& type, Column& column) {
  if (!type.has_union) return;
  if (type.form == AvroType::kOptional) return JoinBranches(type.children[0], column);
  const size_t first = type.form == AvroType::kMap ? 1 : 0;
  for (size_t i = 0; i < type.children.size(); ++i)
    JoinBranches(type.children[i], column.children[first + i]);
  if (type.form != AvroType::kUnion) return;
  std::vector<Column> branches = std::move(column.children);
  branches.insert(branches.begin(), MakeColumn(MakeField(column.name, Kind::kNull), column.length));
  column = Overlay(std::move(branches));
}

}  // namespace

void AvroCursor::Fail(std::string_view cause) { throw DamagedFile("Avro", cause); }

AvroDecoder::AvroDecoder(const AvroType& schema, const Projection& projection, Tally& tally)
    : is_optional_(schema.form == AvroType::kOptional),
      null_branch_(schema.null_branch),
      record_(is_optional_ ? schema.children[0] : schema),
      tally_(tally) {
  for (const AvroType& field : record_.children) {
    kept_.push_back(static_cast<char>(projection.Find(field.decoded.name) != nullptr));
    if (kept_.back() != 0) type_.children.push_back(field.decoded);
  }
  records_ = MakeColumn(type_);
}

bool AvroDecoder::full() const { return cost_ >= kBatchCost; }

void AvroDecoder::Charge(int64_t cost) {
  cost_ += cost;
  if (cost_ > static_cast<int64_t>(kMaxRecordBytes) + kBatchCost) [[unlikely]]
    throw BadInput("The record is larger than the limit of {} MiB", kMaxRecordBytes >> 20);
}

void AvroDecoder::Add(AvroCursor& input) {
  const size_t left = input.left();
  Charge(record_.weight * kValueCost);
  if (is_optional_ && std::cmp_equal(TakeIndex(input, 2), null_branch_))
    throw Unsupported("A record that is null is not supported");
  Column* column = records_.children.data();
  for (size_t i = 0; i < kept_.size(); ++i) {
    if (kept_[i] != 0) {
      Decode(record_.children[i], input, *column++);
    } else {
      Skip(record_.children[i], input);
    }
  }
  ++records_.length;
  Charge(static_cast<int64_t>(left - input.left()));
}

[[gnu::always_inline]] inline void AvroDecoder::Decode(const AvroType& given, AvroCursor& input,
                                                       Column& out) {
  const AvroType* type = &given;
  if (type->form == AvroType::kOptional) {
    if (std::cmp_equal(TakeIndex(input, 2), type->null_branch)) return out.PushNulls(1);
    type = type->children.data();
  }
  switch (type->form) {
    case AvroType::kBoolean: return out.Push(static_cast<uint8_t>(input.Fixed(1)[0] != 0));
    case AvroType::kInt: {
      const int64_t value = input.Long();
      if (value != static_cast<int32_t>(value)) AvroCursor::Fail("an int has more than 32 bits");
      return out.Push(static_cast<int32_t>(value));
    }
    case AvroType::kLong: return out.Push(input.Long());
    case AvroType::kFixed:
    case AvroType::kBytes: {
      const std::string_view bytes = input.Fixed(type->size < 0 ? input.Long() : type->size);
      out.values.SetEnd(CopyPadded(bytes, out.values.Reserve(bytes.size())));
      if (IsBytes(out.kind)) return out.EndBytes();
      ++out.length;
      return;
    }
    default: return DecodeNested(*type, input, out);
  }
}

void AvroDecoder::DecodeNested(const AvroType& type, AvroCursor& input, Column& out) {
  switch (type.form) {
    case AvroType::kNull: return out.PushNulls(1);
    case AvroType::kMillis: {
      int64_t micros = 0;
      if (__builtin_mul_overflow(input.Long(), 1000, &micros))
        throw BadInput("A time in the column {} is out of range", out.name);
      return out.Push(micros);
    }
    case AvroType::kNanos: return out.Push(CutNanoseconds(input.Long(), out.name, tally_));
    case AvroType::kDecimal:
      return out.Push(
          DecimalOf(input.Fixed(type.size < 0 ? input.Long() : type.size), out.precision));
    case AvroType::kEnum: {
      const std::string& symbol = type.symbols[TakeIndex(input, type.symbols.size())];
      Charge(std::ssize(symbol));
      return out.PushBytes(symbol);
    }
    case AvroType::kArray:
    case AvroType::kMap:
      input.ForEachItem([&] {
        Charge(type.children[0].weight * kValueCost);
        if (type.form == AvroType::kMap) out.children[0].PushBytes(input.Bytes());
        Decode(type.children[0], input, out.children.back());
      });
      return out.EndList();
    case AvroType::kRecord:
    case AvroType::kUnion: {
      const bool is_union = type.form == AvroType::kUnion;
      const size_t branch = is_union ? TakeIndex(input, type.children.size()) : 0;
      for (size_t i = 0; i < type.children.size(); ++i) {
        if (is_union && i != branch) {
          out.children[i].PushNulls(1);
        } else {
          Decode(type.children[i], input, out.children[i]);
        }
      }
      ++out.length;
      return;
    }
    default: return Decode(type, input, out);
  }
}

void AvroDecoder::Skip(const AvroType& type, AvroCursor& input) {
  switch (type.form) {
    case AvroType::kNull: return;
    case AvroType::kBoolean: input.Fixed(1); return;
    case AvroType::kFixed:
    case AvroType::kBytes:
    case AvroType::kDecimal: input.Fixed(type.size < 0 ? input.Long() : type.size); return;
    case AvroType::kOptional:
      if (std::cmp_not_equal(TakeIndex(input, 2), type.null_branch)) Skip(type.children[0], input);
      return;
    case AvroType::kUnion:
      return Skip(type.children[TakeIndex(input, type.children.size())], input);
    case AvroType::kRecord:
      for (const AvroType& field : type.children) Skip(field, input);
      return;
    case AvroType::kArray:
    case AvroType::kMap:
      return input.ForEachItem([&] {
        Charge(type.children[0].weight * kValueCost);
        if (type.form == AvroType::kMap) input.Bytes();
        Skip(type.children[0], input);
      });
    default: input.Long();
  }
}

Column AvroDecoder::Finish() {
  Column records = std::exchange(records_, MakeColumn(type_));
  cost_ = 0;
  Column* column = records.children.data();
  for (size_t i = 0; i < kept_.size(); ++i) {
    if (kept_[i] != 0) JoinBranches(record_.children[i], *column++);
  }
  RequireUtf8(records);
  return records;
}

}  // namespace mastic
