// Random numbers. A row's depends on the seed and its place alone, so every action sees the same,
// and they are Spark's wherever the rows fall into the same partitions.

#include <array>
#include <cmath>
#include <map>
#include <mutex>

#include "base/hash.h"
#include "base/text.h"
#include "eval/binder.h"
#include "eval/functions/families.h"
#include "eval/row_kernel.h"

namespace mastic {
namespace {

/// Spark's xorshift generator, with Java's ways of making doubles of its bits.
class Generator {
 public:
  explicit Generator(uint64_t seed) {
    const uint64_t swapped = __builtin_bswap64(seed);
    const Text bytes(reinterpret_cast<const char*>(&swapped), sizeof(swapped));
    const uint64_t low = SparkMurmur(bytes, 0x3C074A61);
    state_ = SparkMurmur(bytes, low) << 32 | low;
  }

  std::array<double, 2> NextPair(bool normal) {
    if (!normal) return {Uniform(), Uniform()};
    while (true) {
      const std::array<double, 2> point = {2 * Uniform() - 1, 2 * Uniform() - 1};
      const double square = point[0] * point[0] + point[1] * point[1];
      const double factor = std::sqrt(-2 * std::log(square) / square);
      if (square < 1 && square > 0) return {point[0] * factor, point[1] * factor};
    }
  }

 private:
  uint64_t Bits(int count) {
    state_ ^= state_ << 21;
    state_ ^= state_ >> 35;
    state_ ^= state_ << 4;
    return state_ & ((uint64_t{1} << count) - 1);
  }

  double Uniform() {
    const uint64_t high = Bits(26) << 27;
    return static_cast<double>(high + Bits(27)) * 0x1p-53;
  }

  uint64_t state_;
};

/// Each task's numbers in blocks, whose starts are kept, as rows may ask in any order.
class Sequences {
 public:
  static constexpr int64_t kBlockRows = 128;
  using Block = std::array<double, kBlockRows>;

  Sequences(uint64_t seed, bool normal) : seed_(seed), normal_(normal) {}

  /// The block that holds the number of a row, given as monotonically_increasing_id gives it.
  void Fill(int64_t row, Block& block) {
    const auto index = static_cast<size_t>((row & ((int64_t{1} << 33) - 1)) / kBlockRows);
    const std::scoped_lock lock(mutex_);
    std::vector<Generator>& starts = starts_[row >> 33];
    if (starts.empty()) starts.emplace_back(seed_ + (row >> 33));
    for (size_t at = std::min(index, starts.size() - 1); at <= index; ++at) {
      Generator generator = starts[at];
      for (size_t i = 0; i < block.size(); i += 2)
        std::ranges::copy(generator.NextPair(normal_), &block.at(i));
      if (at + 1 == starts.size()) starts.push_back(generator);
    }
  }

 private:
  uint64_t seed_;
  bool normal_;
  std::mutex mutex_;
  std::map<int64_t, std::vector<Generator>> starts_;
};

TermPtr Random(Call& call) {
  const uint64_t seed = call.args.empty()               ? HashBytes(RandomHex(16))
                        : IsNullConstant(*call.args[0]) ? 0
                                                        : call.Constant(0).Value<uint64_t>(0);
  const auto sequences = std::make_shared<Sequences>(seed, call.name == "randn");
  call.args = {call.binder.Apply("monotonically_increasing_id", {})};
  call.name += fmt::format(" {}", seed);
  return call.MakeStrict(Scalar(Kind::kDouble), [sequences](const Inputs& in) {
    Column result = MakeColumn(in.type);
    Sequences::Block block;
    for (int64_t row = 0, filled = -1; row < in.rows; ++row) {
      const int64_t place = in[0]->Integer(in[0].At(row));
      if (std::exchange(filled, place / Sequences::kBlockRows) != place / Sequences::kBlockRows)
        sequences->Fill(place, block);
      result.Push(block.at(place % Sequences::kBlockRows));
    }
    return result;
  });
}

TermPtr Uuid(Call& call) {
  const std::array seeds = {HashBytes(RandomHex(16)), HashBytes(RandomHex(16))};
  call.args = {call.binder.Apply("monotonically_increasing_id", {})};
  call.name = fmt::format("uuid {}", seeds[0]);
  return PerRow(call, [seeds](int64_t row) {
    const uint64_t high = HashPair(seeds[0], row);
    const uint64_t low = HashPair(seeds[1], row);
    return fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}", high >> 32, high >> 16 & 0xFFFF,
                       high & 0xFFF, 0x8000 | low >> 50, low & 0xFFFFFFFFFFFF);
  });
}

}  // namespace

Functions RandomFunctions() {
  return {
      Built(kSpark, "rand ~random randn", "seed:bigint?", Random),
      Built(kAthena, "rand random", "", Random),
      Defined(kAthena, "rand random", "bound:integral", "_like($1, floor(random() * $1))"),
      Defined(kBoth, "shuffle", "col:array",
              "_sort_by($1, transform($1, (x, i) -> xxhash64(rand(), i)), true, true)"),
      Built(kBoth, "uuid", "", Uuid),
  };
}

}  // namespace mastic
