// liborc writes each block as a file of one stripe, and we join the stripes under one tail. So the
// stripes of a file are encoded at the same time, and an open file holds no buffers.

#include <orc/OrcFile.hh>

#include "base/error.h"
#include "base/text.h"
#include "formats/columnar.h"
#include "formats/orc/orc.h"
#include "formats/orc/orc_tail.h"
#include "formats/orc/orc_vectors.h"

namespace mastic {
namespace {

/// A whole file, whose stripes follow its magic.
struct StripesBlock : Block {
  Buffer file;
  std::vector<OrcStripe> stripes;
};

class MemoryFile : public orc::OutputStream, public orc::InputStream {
 public:
  explicit MemoryFile(Buffer& bytes) : bytes_(bytes) {}

  uint64_t getLength() const override { return bytes_.size(); }
  uint64_t getNaturalWriteSize() const override { return 128 << 10; }
  uint64_t getNaturalReadSize() const override { return 128 << 10; }
  const std::string& getName() const override { return name_; }
  void write(const void* bytes, size_t size) override {
    bytes_.Append({static_cast<const char*>(bytes), size});
  }
  void read(void* out, uint64_t size, uint64_t offset) override {
    bytes_.view().copy(static_cast<char*>(out), size, offset);
  }
  void close() override {}

 private:
  Buffer& bytes_;
  std::string name_;
};

class OrcFileWriter : public FileWriter {
 public:
  OrcFileWriter(StagedFile& file, const orc::Type& type, const OrcLayout& layout)
      : file_(file), type_(type), layout_(layout) {
    file_.Append(kOrcMagic);
  }

  void Append(Block& block) override {
    const auto& given = static_cast<StripesBlock&>(block);
    size_t bytes = 0;
    for (const OrcStripe& stripe : given.stripes) bytes += stripes_.emplace_back(stripe).bytes();
    file_.Append(given.file.view().substr(kOrcMagic.size(), bytes));
  }
  void Finish() override { file_.Append(OrcTail(type_, layout_, stripes_).view()); }

 private:
  StagedFile& file_;
  const orc::Type& type_;
  const OrcLayout& layout_;
  std::vector<OrcStripe> stripes_;
};

class OrcEncoder : public ColumnarEncoder {
 public:
  OrcEncoder(const Field& schema, orc::CompressionKind compression)
      : ColumnarEncoder(schema),
        type_(OrcType(schema)),
        layout_{.compression = compression,
                .compression_block_bytes = 64 << 10,
                .row_index_stride = 10'000} {
    // The first call numbers the columns, which must not happen on several threads.
    type_->getMaximumColumnId();
  }

  std::unique_ptr<Block> Encode(std::vector<Piece> pieces) const override try {
    auto block = std::make_unique<StripesBlock>();
    MemoryFile output(block->file);
    orc::WriterOptions options;
    options.setCompression(layout_.compression)
        .setCompressionBlockSize(layout_.compression_block_bytes)
        .setRowIndexStride(layout_.row_index_stride)
        .setUseTightNumericVector(true);
    const auto writer = orc::createWriter(*type_, &output, options);
    const auto vector = writer->createRowBatch(1);
    for (Piece& piece : pieces) {
      const Column records = std::move(piece.records);
      ToOrc(records, *vector);
      writer->add(*vector);
    }
    writer->close();
    const auto written = orc::createReader(std::make_unique<MemoryFile>(block->file), {});
    for (uint64_t i = 0; i < written->getNumberOfStripes(); ++i) {
      const auto stripe = written->getStripe(i);
      block->stripes.push_back({stripe->getIndexLength(), stripe->getDataLength(),
                                stripe->getFooterLength(), stripe->getNumberOfRows()});
    }
    return block;
  } catch (const std::runtime_error& error) {
    throw IoError("Cannot write ORC: {}", error.what());
  }

  std::unique_ptr<FileWriter> Open(StagedFile& file) const override {
    return std::make_unique<OrcFileWriter>(file, *type_, layout_);
  }

 private:
  std::unique_ptr<orc::Type> type_;
  OrcLayout layout_;
};

class OrcWriteFormat : public WriteFormat {
 public:
  explicit OrcWriteFormat(orc::CompressionKind compression) : compression_(compression) {}

  WriteTraits traits() const override {
    const std::string suffix = compression_ == orc::CompressionKind_NONE
                                   ? ".orc"
                                   : "." + orc::compressionKindToString(compression_) + ".orc";
    return {.classification = "orc",
            .suffix = suffix,
            .spark_suffix = suffix,
            .needs_schema = true,
            .columnar = true,
            .block_bytes = size_t{16} << 20};
  }
  Field StoredType(Field type) const override { return WithoutEmptyStructs(std::move(type)); }
  std::unique_ptr<FileEncoder> MakeEncoder(const Field& schema) const override {
    return std::make_unique<OrcEncoder>(schema, compression_);
  }

 private:
  orc::CompressionKind compression_;
};

}  // namespace

std::unique_ptr<WriteFormat> MakeOrcWriteFormat(const Options& options) {
  const std::string name =
      Lower(options.Text("compression", options.Text("orc.compress", "snappy")));
  for (const auto& [names, kind] : {std::pair("none uncompressed", orc::CompressionKind_NONE),
                                    {"snappy", orc::CompressionKind_SNAPPY},
                                    {"zlib gzip deflate", orc::CompressionKind_ZLIB},
                                    {"zstd", orc::CompressionKind_ZSTD},
                                    {"lz4", orc::CompressionKind_LZ4}}) {
    if (IsAmong(name, names)) return std::make_unique<OrcWriteFormat>(kind);
  }
  throw Unsupported("ORC cannot be written with the compression {}", Excerpt(name))
      .Hint("Use snappy, zlib, zstd, lz4 or none.");
}

}  // namespace mastic
