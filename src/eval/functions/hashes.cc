#include <openssl/evp.h>
#include <xxhash.h>
#include <zlib.h>

#include <bit>
#include <cmath>

#include "base/hash.h"
#include "base/text.h"
#include "eval/binder.h"
#include "eval/functions/families.h"
#include "eval/row_kernel.h"

namespace mastic {
namespace {

/// A digest that is looked up once, which costs more than hashing a short text.
class Digest {
 public:
  Digest(Text name, const SqlSettings& /*settings*/)
      : digest_(EVP_MD_fetch(nullptr, std::string(name).c_str(), nullptr), EVP_MD_free) {
    if (!digest_) throw Unsupported("The digest {} is not available", name);
  }

  Bytes Of(Bytes input, Scratch out) const {
    unsigned size = 0;
    out.resize(EVP_MAX_MD_SIZE);
    EVP_DigestInit_ex2(context_.get(), digest_.get(), nullptr);
    EVP_DigestUpdate(context_.get(), input.bytes.data(), input.bytes.size());
    EVP_DigestFinal_ex(context_.get(), reinterpret_cast<unsigned char*>(out.data()), &size);
    return {Text(out).substr(0, size)};
  }

 private:
  std::unique_ptr<EVP_MD, void (*)(EVP_MD*)> digest_;
  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

uint64_t XxHash(Text bytes, uint64_t seed) { return XXH64(bytes.data(), bytes.size(), seed); }

using HashBytesWith = uint64_t (*)(Text, uint64_t);

/// The shortest two's complement form, high byte first.
std::string BigIntegerBytes(Int128 value) {
  std::string bytes;
  for (bool more = true; more; value >>= 8) {
    bytes.insert(bytes.begin(), static_cast<char>(value));
    more = value != static_cast<signed char>(value);
  }
  return bytes;
}

/// Each value is hashed with the hash so far as its seed; a null leaves that as it is.
uint64_t HashValue(HashBytesWith hash, const Column& column, int64_t row, uint64_t seed) {
  const auto of = [&](auto value) {
    return hash({reinterpret_cast<const char*>(&value), sizeof(value)}, seed);
  };
  if (column.IsNull(row)) return seed;
  if (IsBytes(column.kind)) return hash(column.Bytes(row), seed);
  if (IsFloating(column.kind)) {
    const double value = std::isnan(column.Floating(row)) ? std::numeric_limits<double>::quiet_NaN()
                                                          : column.Floating(row) + 0.0;
    return column.kind == Kind::kFloat ? of(static_cast<float>(value)) : of(value);
  }
  if (column.kind == Kind::kDecimal) {
    const auto value = column.Value<Int128>(row);
    return column.precision <= 18 ? of(static_cast<int64_t>(value))
                                  : hash(BigIntegerBytes(value), seed);
  }
  if (!IsNested(column.kind))
    return ValueWidth(column.kind) == 8 ? of(column.Integer(row))
                                        : of(static_cast<int32_t>(column.Integer(row)));
  const bool is_list = IsList(column.kind);
  for (int64_t at = is_list ? column.Offset(row) : row;
       at < (is_list ? column.Offset(row + 1) : row + 1); ++at) {
    for (const Column& child : column.children) seed = HashValue(hash, child, at, seed);
  }
  return seed;
}

TermPtr HashRow(Call& call) {
  const bool wide = call.name == "xxhash64";
  for (const TermPtr& value : call.args) {
    if (Holds(value->type, Kind::kMap)) call.Mismatch("Maps cannot be hashed; use map_entries.");
  }
  return call.Make(WithNullable(Scalar(wide ? Kind::kLong : Kind::kInt), false),
                   [wide](const Inputs& in) {
                     Column result = MakeColumn(in.type);
                     for (int64_t row = 0; row < in.rows; ++row) {
                       uint64_t hash = 42;
                       for (const Vector& value : in.values)
                         hash = HashValue(wide ? XxHash : SparkMurmur, *value, value.At(row), hash);
                       wide ? result.Push(hash) : result.Push(static_cast<uint32_t>(hash));
                     }
                     return result;
                   });
}

}  // namespace

uint64_t SparkMurmur(Text bytes, uint64_t seed) {
  auto hash = static_cast<uint32_t>(seed);
  const auto mix = [&](uint32_t word) {
    hash = std::rotl(hash ^ std::rotl(word * 0xCC9E2D51, 15) * 0x1B873593, 13) * 5 + 0xE6546B64;
  };
  size_t at = 0;
  for (; at + 4 <= bytes.size(); at += 4) mix(Load<uint32_t>(bytes.data() + at));
  for (; at < bytes.size(); ++at) mix(static_cast<uint32_t>(static_cast<signed char>(bytes[at])));
  hash ^= static_cast<uint32_t>(bytes.size());
  hash = (hash ^ hash >> 16) * 0x85EBCA6B;
  hash = (hash ^ hash >> 13) * 0xC2B2AE35;
  return hash ^ hash >> 16;
}

Functions HashFunctions() {
  return {
      Computed(
          kInternal, "_digest", "bytes, name",
          [](Bytes input, const Digest& digest, Scratch out) { return digest.Of(input, out); }),
      Defined(kSpark, "md5", "col:binary", "lower(hex(_digest($1, 'MD5')))"),
      Defined(kSpark, "sha1 sha", "col:binary", "lower(hex(_digest($1, 'SHA1')))"),
      Defined(kSpark, "sha2", "col:binary, numBits:int",
              "lower(hex(_digest($1, CASE WHEN $2 = 0 THEN 'SHA256' WHEN $2 IN (224, 256, 384, "
              "512) THEN concat('SHA', $2) END)))"),
      Defined(kAthena, "md5", "bytes:binary", "_digest($1, 'MD5')"),
      Defined(kAthena, "sha1", "bytes:binary", "_digest($1, 'SHA1')"),
      Defined(kAthena, "sha256", "bytes:binary", "_digest($1, 'SHA256')"),
      Defined(kAthena, "sha512", "bytes:binary", "_digest($1, 'SHA512')"),
      Computed(kBoth, "crc32", "col",
               [](Bytes input) {
                 return static_cast<int64_t>(crc32_z(
                     0, reinterpret_cast<const Bytef*>(input.bytes.data()), input.bytes.size()));
               }),
      Built(kSpark, "hash xxhash64", "col, *cols", HashRow),
      Computed(kAthena, "xxhash64", "bytes",
               [](Bytes input, Scratch out) {
                 const uint64_t hash = __builtin_bswap64(XxHash(input.bytes, 0));
                 return Bytes{out.assign(reinterpret_cast<const char*>(&hash), sizeof(hash))};
               }),
  };
}

}  // namespace mastic
