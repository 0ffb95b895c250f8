#include "formats/text/inflater.h"

#include <arrow/io/compressed.h>
#include <arrow/util/compression.h>
#include <isa-l/igzip_lib.h>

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

/// ISA-L is about three times as fast as zlib.
class GzipInflater : public Inflater {
 public:
  GzipInflater(std::unique_ptr<InputObject> input, ObjectInfo object)
      : input_(std::move(input)), object_(std::move(object)) {
    isal_inflate_init(&state_);
    state_.crc_flag = ISAL_GZIP;
  }

  size_t Read(char* out, size_t size) override {
    state_.next_out = reinterpret_cast<uint8_t*>(out);
    state_.avail_out = size;
    while (state_.avail_out > 0) {
      const bool has_input = state_.avail_in > 0 || Refill();
      if (state_.block_state == ISAL_BLOCK_FINISH) {
        if (!has_input) break;
        // Another member follows.
        isal_inflate_reset(&state_);
      }
      if (isal_inflate(&state_) != ISAL_DECOMP_OK) Fail("its data or checksum is wrong");
      if (!has_input && state_.avail_out > 0 && state_.block_state != ISAL_BLOCK_FINISH)
        Fail("it ends too early");
    }
    return size - state_.avail_out;
  }

 private:
  bool Refill() {
    constexpr int64_t kStepBytes = 128 << 10;
    const int64_t size = std::min(kStepBytes, object_.size - offset_);
    if (size == 0) return false;
    stored_.Clear();
    input_->ReadAt(std::exchange(offset_, offset_ + size), stored_.Extend(size), size);
    state_.next_in = stored_.As<uint8_t>();
    state_.avail_in = size;
    return true;
  }

  [[noreturn]] void Fail(const char* cause) const {
    throw DamagedFile("gzip", cause).At(object_.uri);
  }

  std::unique_ptr<InputObject> input_;
  ObjectInfo object_;
  int64_t offset_ = 0;
  Buffer stored_;
  inflate_state state_{};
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
  if (compression.name == "gzip") return std::make_unique<GzipInflater>(std::move(input), object);
  return std::make_unique<StreamInflater>(std::move(input), object, compression);
}

}  // namespace mastic
