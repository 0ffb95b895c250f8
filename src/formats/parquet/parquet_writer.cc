// We encode pages ourselves, so that row groups of one file can be encoded at the same time.
// libparquet lays out the file: page headers, metadata and footer.

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <arrow/util/compression.h>
#include <parquet/column_page.h>
#include <parquet/column_writer.h>
#include <parquet/file_writer.h>
#include <parquet/metadata.h>

#include "formats/arrow_io.h"
#include "formats/columnar.h"
#include "formats/compression.h"
#include "formats/parquet/column_chunk.h"
#include "formats/parquet/parquet.h"

namespace mastic {
namespace {

using parquet::Encoding;

struct RowGroup : Block {
  int64_t rows = 0;
  std::vector<ColumnChunk> chunks;
};

/// Collects what libparquet writes, to hand it to the file in one call.
class CollectingStream : public arrow::io::OutputStream {
 public:
  using OutputStream::Write;
  arrow::Status Write(const void* data, int64_t size) override {
    bytes_.Append({static_cast<const char*>(data), static_cast<size_t>(size)});
    position_ += size;
    return arrow::Status::OK();
  }
  arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

  void Expect(size_t bytes) { bytes_.Reserve(bytes); }
  void MoveTo(StagedFile& file) { file.Append(std::exchange(bytes_, Buffer()).view()); }

 private:
  Buffer bytes_;
  int64_t position_ = 0;
};

class ParquetFileWriter : public FileWriter {
 public:
  ParquetFileWriter(StagedFile& file, const parquet::SchemaDescriptor& schema,
                    const std::shared_ptr<parquet::WriterProperties>& properties,
                    arrow::Compression::type codec)
      : file_(file),
        codec_(codec),
        footer_(parquet::FileMetaDataBuilder::Make(&schema, properties)) {
    PARQUET_THROW_NOT_OK(stream_->Write(parquet::kParquetMagic, 4));
  }

  void Append(Block& block) override {
    const auto& group = static_cast<RowGroup&>(block);
    size_t bytes = 0;
    for (const ColumnChunk& chunk : group.chunks) {
      constexpr size_t kHeaderBytes = 64;
      if (chunk.dictionary) bytes += chunk.dictionary->bytes.size() + kHeaderBytes;
      for (const EncodedPage& page : chunk.pages) bytes += page.bytes.size() + kHeaderBytes;
    }
    stream_->Expect(bytes);
    parquet::RowGroupMetaDataBuilder* metadata = footer_->AppendRowGroup();
    int64_t plain_bytes = 0;
    for (const ColumnChunk& chunk : group.chunks)
      plain_bytes += WriteChunk(chunk, *metadata->NextColumnChunk());
    metadata->set_num_rows(group.rows);
    metadata->Finish(plain_bytes);
    stream_->MoveTo(file_);
  }

  void Finish() override {
    parquet::WriteFileMetaData(*footer_->Finish(), stream_.get());
    stream_->MoveTo(file_);
  }

 private:
  static std::shared_ptr<arrow::Buffer> View(const EncodedPage& page) {
    return std::make_shared<arrow::Buffer>(page.bytes.view());
  }

  /// Returns the size of the chunk before compression.
  int64_t WriteChunk(const ColumnChunk& chunk, parquet::ColumnChunkMetaDataBuilder& metadata) {
    const auto writer = parquet::PageWriter::Open(stream_, codec_, &metadata);
    int64_t plain_bytes = 0;
    if (chunk.dictionary) {
      plain_bytes += writer->WriteDictionaryPage(
          {View(*chunk.dictionary), chunk.dictionary->count, Encoding::PLAIN});
    }
    for (const EncodedPage& page : chunk.pages) {
      plain_bytes += writer->WriteDataPage(parquet::DataPageV1(
          View(page), page.count, chunk.dictionary ? Encoding::RLE_DICTIONARY : Encoding::PLAIN,
          Encoding::RLE, Encoding::RLE, static_cast<int64_t>(page.plain_bytes)));
    }
    parquet::EncodedStatistics statistics;
    statistics.set_null_count(chunk.null_count);
    if (chunk.bounds) statistics.set_min(chunk.bounds->first).set_max(chunk.bounds->second);
    statistics.ApplyStatSizeLimits(256);
    statistics.set_is_signed(metadata.descr()->sort_order() == parquet::SortOrder::SIGNED);
    if (metadata.descr()->sort_order() != parquet::SortOrder::UNKNOWN)
      metadata.SetStatistics(statistics);
    writer->Close(chunk.dictionary.has_value(), /*fallback=*/false);
    return plain_bytes;
  }

  StagedFile& file_;
  arrow::Compression::type codec_;
  std::shared_ptr<CollectingStream> stream_ = std::make_shared<CollectingStream>();
  std::unique_ptr<parquet::FileMetaDataBuilder> footer_;
};

class ParquetEncoder : public ColumnarEncoder {
 public:
  ParquetEncoder(const Field& schema, Compression compression)
      : ColumnarEncoder(schema),
        compression_(compression),
        properties_(parquet::WriterProperties::Builder().compression(compression.codec)->build()) {
    descriptor_.Init(ParquetSchema(schema));
  }

  std::unique_ptr<Block> Encode(std::vector<Piece> pieces) const override {
    auto group = std::make_unique<RowGroup>();
    for (const Piece& piece : pieces) group->rows += piece.records.length;
    const auto codec = MakeCodec(compression_);
    // One column at a time, so that it stays in the cache from joining to compressing.
    for (size_t i = 0; i < schema().children.size(); ++i) {
      std::vector<Column> parts;
      parts.reserve(pieces.size());
      for (Piece& piece : pieces) parts.push_back(std::move(piece.records.children[i]));
      const Column column = Concatenate(std::move(parts));
      for (const Leaf& leaf : Shred(column))
        group->chunks.push_back(EncodeChunk(leaf, codec.get()));
    }
    return group;
  }

  std::unique_ptr<FileWriter> Open(StagedFile& file) const override {
    return std::make_unique<ParquetFileWriter>(file, descriptor_, properties_, compression_.codec);
  }

 private:
  Compression compression_;
  std::shared_ptr<parquet::WriterProperties> properties_;
  parquet::SchemaDescriptor descriptor_;
};

class ParquetWriteFormat : public WriteFormat {
 public:
  explicit ParquetWriteFormat(Compression compression) : compression_(compression) {}

  WriteTraits traits() const override {
    return {
        .classification = "parquet",
        .suffix = fmt::format("-{}.parquet", compression_.name),
        .spark_suffix = compression_.none()
                            ? ".parquet"
                            : fmt::format(".{}.parquet",
                                          compression_.name == "gzip" ? "gz" : compression_.name),
        .needs_schema = true,
        .columnar = true,
        .block_bytes = size_t{16} << 20};
  }
  Field StoredType(Field type) const override { return WithoutEmptyStructs(std::move(type)); }
  std::unique_ptr<FileEncoder> MakeEncoder(const Field& schema) const override {
    return std::make_unique<ParquetEncoder>(schema, compression_);
  }

 private:
  Compression compression_;
};

}  // namespace

std::unique_ptr<WriteFormat> MakeParquetWriteFormat(const Options& options) {
  options.Accept({"useGlueParquetWriter", "blockSize", "pageSize"});
  const Compression compression = CompressionNamed(options.Text("compression", "snappy"));
  if (compression.name == "bzip2" || compression.name == "deflate") {
    throw Unsupported("Parquet cannot be written with {} compression", compression.name)
        .Hint("Use snappy, gzip, zstd or lz4.");
  }
  return std::make_unique<ParquetWriteFormat>(compression);
}

}  // namespace mastic
