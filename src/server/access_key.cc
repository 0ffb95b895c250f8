#include "server/access_key.h"

#include <fcntl.h>
#include <openssl/rand.h>
#include <re2/re2.h>

#include "base/text.h"

namespace mastic {
namespace {

std::string SecretDigits(size_t count) {
  std::string bytes(count / 2, '\0');
  if (RAND_priv_bytes(reinterpret_cast<unsigned char*>(bytes.data()),
                      static_cast<int>(bytes.size())) != 1)
    throw IoError("Cannot make a random key");
  return ToHex(bytes);
}

}  // namespace

AccessKey AccessKey::Load(const Home& home) {
  AccessKey key{Environment("MASTIC_ACCESS_KEY_ID"), Environment("MASTIC_SECRET_ACCESS_KEY")};
  if (key.id.empty() != key.secret.empty())
    throw BadInput("Set both MASTIC_ACCESS_KEY_ID and MASTIC_SECRET_ACCESS_KEY, or neither");
  if (!key.id.empty()) return key;
  key.file = home.path() + "/credentials";
  File file(key.file, O_RDWR | O_CREAT, 0600);
  std::string text(4096, '\0');
  text.resize(file.ReadAt(0, text.data(), text.size()));
  if (text.empty()) {
    text = fmt::format("[default]\naws_access_key_id = MASTIC{}\naws_secret_access_key = {}\n",
                       SecretDigits(14), SecretDigits(40));
    file.Write(text);
    file.Sync();
  }
  if (!RE2::PartialMatch(text, R"(aws_access_key_id *= *(\S+))", &key.id) ||
      !RE2::PartialMatch(text, R"(aws_secret_access_key *= *(\S+))", &key.secret))
    throw BadInput("There is no key in {}", key.file).Hint("Remove it to get a new one.");
  return key;
}

}  // namespace mastic
