#include "server/signature.h"

#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"
#include "frame/value_parser.h"
#include "state/request.h"

namespace mastic {
namespace {

constexpr int64_t kMostSkewMicros = 300 * kMicrosPerSecond;

const unsigned char* Bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string HexDigest(std::string_view text) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(Bytes(text), text.size(), reinterpret_cast<unsigned char*>(digest.data()));
  return Lower(ToHex(digest));
}

std::string Hmac(std::string_view key, std::string_view text) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  if (HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()), Bytes(text), text.size(),
           reinterpret_cast<unsigned char*>(digest.data()), nullptr) == nullptr)
    throw IoError("Cannot compute a signature");
  return digest;
}

/// Reads 20240506T070809Z.
std::optional<int64_t> TimeOf(std::string text) {
  static const RE2 kTime(R"(^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z$)");
  return RE2::Replace(&text, kTime, R"(\1-\2-\3 \4:\5:\6)") ? ParseTimestamp(text) : std::nullopt;
}

}  // namespace

Signature::Signature(const HeaderValues& headers, std::span<const AccessKey> keys,
                     int64_t now_micros)
    : time_(Join(headers("x-amz-date"), ",")) {
  static const RE2 kForm(
      R"(AWS4-HMAC-SHA256 +Credential=([^/]+)/(\d{8})/([^/]+)/([^/]+)/aws4_request, *)"
      R"(SignedHeaders=([a-z0-9_;-]+), *Signature=([0-9a-f]{64}))");
  static const RE2 kBlanks("[ \t]+");
  const std::string authorization = Join(headers("authorization"), ",");
  if (authorization.empty())
    throw NamedError("MissingAuthenticationTokenException", BadInput("The request is not signed"));
  std::string id;
  std::string signed_names;
  const std::optional<int64_t> time = TimeOf(time_);
  if (!RE2::FullMatch(authorization, kForm, &id, &day_, &region_, &service_, &signed_names,
                      &claimed_) ||
      !time || !time_.starts_with(day_)) {
    throw NamedError("IncompleteSignatureException",
                     BadInput("Authorization and X-Amz-Date must be those of Signature Version 4"));
  }
  const std::string spaced_names = ReplaceAll(signed_names, ";", " ");
  for (const char* name : {"host", "x-amz-date", "x-amz-target"}) {
    if (!headers(name).empty() && !IsAmong(name, spaced_names))
      throw NamedError("IncompleteSignatureException",
                       BadInput("The header {} must be signed", name));
  }
  const auto key = std::ranges::find(keys, id, &AccessKey::id);
  if (key == keys.end()) {
    throw NamedError("UnrecognizedClientException",
                     BadInput("The access key is not this server's")
                         .Hint("Use the one that mastic serve names when it starts."));
  }
  key_ = &*key;
  if (std::abs(*time - now_micros) > kMostSkewMicros) {
    throw NamedError(
        "InvalidSignatureException",
        BadInput("Signature expired: its time is more than 5 minutes from the server's"));
  }
  request_ = "POST\n/\n\n";
  for (const std::string& name : SplitText(signed_names, ';')) {
    std::string value = Join(headers(name), ",");
    RE2::GlobalReplace(&value, kBlanks, " ");
    request_ += fmt::format("{}:{}\n", name, Trim(value));
  }
  request_ += fmt::format("\n{}\n", signed_names);
}

void Signature::Verify(std::string_view body) const {
  const std::vector<std::string> scope = {day_, region_, service_, "aws4_request"};
  std::string signing_key = "AWS4" + key_->secret;
  for (const std::string& part : scope) signing_key = Hmac(signing_key, part);
  const std::string expected = Lower(
      ToHex(Hmac(signing_key, fmt::format("AWS4-HMAC-SHA256\n{}\n{}\n{}", time_, Join(scope, "/"),
                                          HexDigest(request_ + HexDigest(body))))));
  if (CRYPTO_memcmp(expected.data(), claimed_.data(), expected.size()) != 0)
    throw NamedError("InvalidSignatureException",
                     BadInput("The signature does not match").Hint("Check the secret access key."));
}

}  // namespace mastic
