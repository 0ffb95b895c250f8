#include "formats/text/inflater.h"

#include <arrow/io/compressed.h>
#include <arrow/util/compression.h>

#include "formats/arrow_io.h"
#include "formats/row_file.h"

namespace mastic {
namespace {

class StreamInflater : public Inflater {
 public:
  StreamInflater(std::unique_ptr<InputObject> input, const ObjectInfo& object,
                 const Compression& compression)
      : name_(compression.name),
        file_(std::make_shared<ArrowInput>(std::move(input), object)),
        codec_(MakeCodec(compression)),
        stream_(ValueOrThrow(arrow::io::CompressedInputStream::Make(codec_.get(), file_))) {}

  size_t Read(char* out, size_t size) override {
    return file_->Check(stream_->Read(static_cast<int64_t>(size), out), name_);
  }

 private:
  std::string_view name_;
  std::shared_ptr<ArrowInput> file_;
  std::unique_ptr<arrow::util::Codec> codec_;
  std::shared_ptr<arrow::io::InputStream> stream_;
};

/// A block is the length of its content, and then chunks that each have their own length.
class HadoopInflater : public Inflater {
 public:
  HadoopInflater(std::unique_ptr<InputObject> input, ObjectInfo object,
                 const Compression& compression)
      : input_(std::move(input)), object_(std::move(object)), compression_(compression) {}

  size_t Read(char* out, size_t size) override try {
    size_t given = 0;
    while (given < size && (used_ < content_.size() || NextBlock())) {
      const size_t count = content_.view().copy(out + given, size - given, used_);
      used_ += count;
      given += count;
    }
    return given;
  } catch (const Error& error) {
    throw error.has_place() ? error : error.At(object_.uri);
  }

 private:
  bool NextBlock() {
    if (offset_ == object_.size) return false;
    content_.Clear();
    used_ = 0;
    const size_t size = TakeLength();
    while (content_.size() < size)
      AppendDecompressed(compression_, Take(TakeLength()), content_, size - content_.size());
    return true;
  }

  std::string_view Take(size_t size) {
    if (std::cmp_greater(size, object_.size - offset_))
      throw DamagedFile(fmt::format("{} in Hadoop's blocks", compression_.name),
                        "it ends inside a block");
    stored_.Clear();
    input_->ReadAt(offset_, stored_.Extend(size), size);
    offset_ += static_cast<int64_t>(size);
    return stored_.view();
  }

  size_t TakeLength() { return __builtin_bswap32(Load<uint32_t>(Take(sizeof(uint32_t)).data())); }

  std::unique_ptr<InputObject> input_;
  ObjectInfo object_;
  Compression compression_;
  int64_t offset_ = 0;
  Buffer stored_;
  Buffer content_;
  size_t used_ = 0;
};

}  // namespace

std::unique_ptr<Inflater> MakeInflater(std::unique_ptr<InputObject> input, const ObjectInfo& object,
                                       const Compression& compression) {
  if (compression.framing == Compression::kHadoop)
    return std::make_unique<HadoopInflater>(std::move(input), object, compression);
  return std::make_unique<StreamInflater>(std::move(input), object, compression);
}

}  // namespace mastic
