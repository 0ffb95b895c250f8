#include <mutex>

#include "base/stop.h"
#include "formats/avro/avro_container.h"
#include "formats/avro/avro_decoder.h"

namespace mastic {
namespace {

struct Header {
  AvroType schema;
  AvroCodec codec;
  std::string sync;
  /// Where the first block starts.
  int64_t size;
};

/// Where a block starts, and the number of its first row.
struct BlockStart {
  int64_t offset;
  int64_t row;
};

/// Reads an object forwards, so that a remote one is a single request.
class Input {
 public:
  Input(Store& store, const ObjectInfo& object, int64_t offset, int64_t expected_end)
      : input_(store.Open(object)), size_(object.size), offset_(offset), filled_to_(offset) {
    input_->WillRead({offset, expected_end});
  }

  int64_t offset() const { return offset_; }
  bool done() const { return offset_ >= size_; }
  /// Up to `count` bytes from the offset on. They last until the next call.
  std::string_view Peek(int64_t count) {
    count = std::min(count, size_ - offset_);
    const int64_t held = std::max<int64_t>(0, filled_to_ - offset_);
    if (held < count) {
      if (held > 0) std::memmove(bytes_.data(), bytes_.data() + bytes_.size() - held, held);
      bytes_.Resize(held);
      input_->ReadAt(offset_ + held, bytes_.Extend(count - held), count - held);
      filled_to_ = offset_ + count;
    }
    return bytes_.view().substr(bytes_.size() - std::max(held, count), count);
  }
  std::string_view Take(int64_t count) {
    if (count > static_cast<int64_t>(kMaxBlockBytes))
      throw BadInput("A block is larger than the limit of {} MiB", kMaxBlockBytes >> 20);
    Require(count);
    const std::string_view bytes = Peek(count);
    offset_ += count;
    return bytes;
  }
  void Skip(int64_t count) { offset_ += Require(count); }
  int64_t Long() {
    const std::string_view bytes = Peek(2 * kMaxVarintBytes);
    AvroCursor cursor(bytes);
    const int64_t value = cursor.Long();
    offset_ += static_cast<int64_t>(bytes.size() - cursor.left());
    return value;
  }

 private:
  int64_t Require(int64_t count) const {
    if (count < 0 || count > size_ - offset_) AvroCursor::Fail("it ends inside a block");
    return count;
  }

  std::unique_ptr<InputObject> input_;
  int64_t size_;
  int64_t offset_;
  int64_t filled_to_;
  Buffer bytes_;
};

Header ReadHeader(Input& input, AvroVersion version) {
  if (input.Peek(std::ssize(kAvroMagic)) != kAvroMagic)
    AvroCursor::Fail("it does not begin with Avro's mark");
  input.Skip(std::ssize(kAvroMagic));
  std::map<std::string, std::string> settings = {{"avro.codec", "null"}};
  for (int64_t count = input.Long(); count != 0; count = input.Long()) {
    if (count < 0) input.Long();
    for (const int step = count < 0 ? 1 : -1; count != 0; count += step) {
      const std::string key(input.Take(input.Long()));
      settings[key] = input.Take(input.Long());
    }
  }
  const std::string sync(input.Take(kAvroSyncBytes));
  return {ParseAvroSchema(settings["avro.schema"], version), AvroCodec(settings["avro.codec"]),
          sync, input.offset()};
}

class AvroReader : public RowFileReader {
 public:
  AvroReader(Store& store, ObjectInfo object, AvroVersion version)
      : RowFileReader(store, std::move(object)), version_(version) {}

 private:
  /// Only the blocks tell how many rows they have. On S3, finding them would cost a request each.
  std::vector<Split> SplitRows() override try {
    if (store().remote()) return {{{}, {}, object().size, 0}};
    Input input(store(), object(), 0, 0);
    const Header header = ReadHeader(input, version_);
    const int64_t step = header.codec.name() == "null" ? 4 << 20 : 2 << 20;
    std::vector<Split> splits;
    std::vector<BlockStart> starts = {{input.offset(), 0}};
    for (int64_t row = 0; !input.done();) {
      row += TakeRowCount(input);
      input.Skip(input.Long());
      RequireSync(header, input);
      const int64_t bytes = input.offset() - starts.back().offset;
      if (bytes < step && !input.done()) continue;
      const Range rows = {starts.back().row, row};
      splits.push_back({rows, rows, bytes * (4 << 20) / step, static_cast<int>(splits.size())});
      starts.push_back({input.offset(), row});
    }
    const std::scoped_lock lock(mutex_);
    starts_ = std::move(starts);
    return splits;
  } catch (const Error& error) {
    throw Placed(error);
  }

  Field ReadSchema() override try {
    Input input(store(), object(), 0, kHeaderBytes);
    const Header header = ReadHeader(input, version_);
    Tally unused;
    return TypeOf(AvroDecoder(header.schema, Projection(), unused).Finish());
  } catch (const Error& error) {
    throw Placed(error);
  }

  void ReadRows(Range rows, const Projection& projection, TaskLog& log,
                const OnRecords& on_records) override {
    BlockStart start = StartFor(rows.begin);
    std::optional<Input> input(std::in_place, store(), object(), 0, kNoEnd);
    const Header header = Guard([&] { return ReadHeader(*input, version_); });
    if (start.offset > 0) input.emplace(store(), object(), start.offset, kNoEnd);
    AvroDecoder decoder(header.schema, projection, log.tally);
    const auto emit = [&] {
      const int64_t first_row = std::exchange(start.row, start.row + decoder.rows());
      return decoder.rows() == 0 || on_records(Guard([&] { return decoder.Finish(); }), first_row);
    };
    Buffer block;
    while (!input->done() && start.row + decoder.rows() < rows.end) {
      CheckStop();
      int64_t count = Guard([&] { return ReadBlock(header, *input, log, block); });
      AvroCursor cursor({block.padded_data(), block.size()});
      while (count > 0) {
        Guard([&] {
          for (; count > 0 && !decoder.full(); --count) decoder.Add(cursor);
        });
        if (decoder.full() && !emit()) return;
      }
      if (cursor.left() > 0) throw Placed(DamagedFile("Avro", "a block holds more than its rows"));
    }
    emit();
  }

  static int64_t TakeRowCount(Input& input) {
    const int64_t count = input.Long();
    if (count < 0 || count > static_cast<int64_t>(kMaxBlockBytes))
      AvroCursor::Fail("a block has an impossible number of rows");
    return count;
  }

  static void RequireSync(const Header& header, Input& input) {
    if (input.Take(kAvroSyncBytes) != header.sync) AvroCursor::Fail("a block lacks its end mark");
  }

  /// Returns how many rows it has.
  static int64_t ReadBlock(const Header& header, Input& input, TaskLog& log, Buffer& block) {
    const int64_t count = TakeRowCount(input);
    const std::string_view stored = input.Take(input.Long());
    log.CountScanned(std::ssize(stored));
    header.codec.Decompress(stored, block);
    RequireSync(header, input);
    // Records may take no bytes, so that a few bytes could stand for rows without end.
    constexpr int64_t kEmptyRows = 1 << 16;
    if (count > std::ssize(block) + kEmptyRows)
      AvroCursor::Fail("a block has an impossible number of rows");
    return count;
  }

  BlockStart StartFor(int64_t row) {
    const std::scoped_lock lock(mutex_);
    const auto next = std::ranges::upper_bound(starts_, row, {}, &BlockStart::row);
    return row == 0 || next == starts_.begin() ? BlockStart{0, 0} : next[-1];
  }

  static constexpr int64_t kHeaderBytes = 64 << 10;

  AvroVersion version_;
  std::mutex mutex_;
  /// Those of the splits, once they are known.
  std::vector<BlockStart> starts_;
};

class AvroReadFormat : public ReadFormat {
 public:
  explicit AvroReadFormat(AvroVersion version) : version_(version) {}
  std::unique_ptr<ObjectReader> Open(Store& store, ObjectInfo object) const override {
    return std::make_unique<AvroReader>(store, std::move(object), version_);
  }

 private:
  AvroVersion version_;
};

}  // namespace

std::shared_ptr<ReadFormat> MakeAvroReadFormat(const Options& options, AvroVersion version) {
  options.Accept({"mergeSchema", "ignoreExtension"});
  options.Refuse({"avroSchema"}, "Each file is read by its own schema.");
  return std::make_shared<AvroReadFormat>(AvroVersionOf(options, version));
}

}  // namespace mastic
