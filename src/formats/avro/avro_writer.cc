#include "base/error.h"
#include "base/text.h"
#include "base/varint.h"
#include "formats/avro/avro_container.h"
#include "formats/avro/avro_schema.h"

namespace mastic {
namespace {

char* PutLong(int64_t value, char* out) {
  return PutVarint(static_cast<uint64_t>(value) << 1 ^ static_cast<uint64_t>(value >> 63), out);
}

void AppendLong(int64_t value, Buffer& out) {
  out.SetEnd(PutLong(value, out.Reserve(kMaxVarintBytes)));
}

void AppendBytes(std::string_view bytes, Buffer& out) {
  AppendLong(std::ssize(bytes), out);
  out.Append(bytes);
}

char* PutDecimal(Int128 value, char* out) {
  int size = 1;
  while (value >> (8 * size - 1) != 0 && value >> (8 * size - 1) != -1) ++size;
  out = PutLong(size, out);
  while (size-- > 0) *out++ = static_cast<char>(value >> (8 * size));
  return out;
}

/// Appends a value as the union of null and its type.
void AppendOptional(const Column& column, int64_t row, Buffer& out) {
  if (column.kind == Kind::kNull) return;
  constexpr size_t kMostFixedBytes = 32;
  char* at = out.Reserve(kMostFixedBytes);
  const bool is_null = column.IsNull(row);
  at = PutLong(is_null ? 0 : 1, at);
  if (is_null) return out.SetEnd(at);
  switch (column.kind) {
    case Kind::kBoolean:
    case Kind::kFloat:
    case Kind::kDouble: {
      const size_t width = ValueWidth(column.kind);
      std::memcpy(at, column.values.data() + row * width, sizeof(double));
      return out.SetEnd(at + width);
    }
    case Kind::kDecimal: return out.SetEnd(PutDecimal(column.Value<Int128>(row), at));
    case Kind::kString:
    case Kind::kBinary: {
      const std::string_view bytes = column.Bytes(row);
      out.SetEnd(PutLong(std::ssize(bytes), at));
      if (!bytes.empty()) out.SetEnd(CopyPadded(bytes, out.Reserve(bytes.size())));
      return;
    }
    case Kind::kArray:
    case Kind::kMap: {
      const int32_t count = column.Offset(row + 1) - column.Offset(row);
      out.SetEnd(count > 0 ? PutLong(count, at) : at);
      for (int32_t item = column.Offset(row); item < column.Offset(row + 1); ++item) {
        if (column.kind == Kind::kMap) AppendBytes(column.children[0].Bytes(item), out);
        AppendOptional(column.children.back(), item, out);
      }
      return AppendLong(0, out);
    }
    case Kind::kStruct:
    case Kind::kChoice:
      out.SetEnd(at);
      for (const Column& field : column.children) AppendOptional(field, row, out);
      return;
    default: return out.SetEnd(PutLong(column.Integer(row), at));
  }
}

class AvroEncoder : public FileEncoder {
 public:
  AvroEncoder(const Field& schema, AvroCodec codec)
      : codec_(codec), sync_(FromHex(RandomHex(2 * kAvroSyncBytes)).value_or("")) {
    header_.Append(kAvroMagic);
    AppendLong(2, header_);
    AppendBytes("avro.schema", header_);
    AppendBytes(PrintAvroSchema(schema), header_);
    AppendBytes("avro.codec", header_);
    AppendBytes(codec.name(), header_);
    AppendLong(0, header_);
    header_.Append(sync_);
  }

  void Add(const Batch& batch, RowList piece_of_row,
           std::span<Piece* const> pieces) const override {
    for (int64_t row = 0; row < batch.rows(); ++row) {
      Piece& piece = *pieces[piece_of_row[row]];
      for (const Column& field : batch.records.children) AppendOptional(field, row, piece.text);
      ++piece.text_rows;
    }
  }

  std::unique_ptr<Block> Encode(std::vector<Piece> pieces) const override {
    int64_t rows = 0;
    for (const Piece& piece : pieces) rows += piece.text_rows;
    Buffer stored;
    codec_.Compress(JoinTexts(std::move(pieces)).view(), stored);
    auto block = std::make_unique<BytesBlock>();
    AppendLong(rows, block->bytes);
    AppendBytes(stored.view(), block->bytes);
    block->bytes.Append(sync_);
    return block;
  }

  std::unique_ptr<FileWriter> Open(StagedFile& file) const override {
    return MakeBytesWriter(file, header_.view(), "");
  }

 private:
  AvroCodec codec_;
  std::string sync_;
  Buffer header_;
};

class AvroWriteFormat : public WriteFormat {
 public:
  AvroWriteFormat(AvroCodec codec, AvroVersion version) : codec_(codec), version_(version) {}

  WriteTraits traits() const override {
    return {.classification = "avro",
            .spark_suffix = ".avro",
            .needs_schema = true,
            .block_bytes = size_t{256} << 10};
  }
  Field StoredType(Field type) const override {
    for (Field& child : type.children) child = StoredType(std::move(child));
    const bool is_logical =
        type.kind == Kind::kDecimal || type.kind == Kind::kDate || IsTimestamp(type.kind);
    return is_logical && version_ == AvroVersion::k17 ? MakeField(type.name, Kind::kString) : type;
  }
  std::unique_ptr<FileEncoder> MakeEncoder(const Field& schema) const override {
    return std::make_unique<AvroEncoder>(schema, codec_);
  }

 private:
  AvroCodec codec_;
  AvroVersion version_;
};

}  // namespace

std::unique_ptr<WriteFormat> MakeAvroWriteFormat(const Options& options) {
  options.Accept({"recordName", "recordNamespace"});
  options.Refuse({"avroSchema"}, "The schema is that of the frame.");
  return std::make_unique<AvroWriteFormat>(AvroCodec(options.Text("compression", "null")),
                                           AvroVersionOf(options, AvroVersion::k17));
}

}  // namespace mastic
