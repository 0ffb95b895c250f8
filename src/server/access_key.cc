#include "server/access_key.h"

#include <fcntl.h>
#include <re2/re2.h>

#include "base/text.h"

namespace mastic {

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
                       Upper(RandomHex(14)), RandomHex(40));
    file.Write(text);
    file.Sync();
  }
  if (!RE2::PartialMatch(text, R"(aws_access_key_id *= *(\S+))", &key.id) ||
      !RE2::PartialMatch(text, R"(aws_secret_access_key *= *(\S+))", &key.secret))
    throw BadInput("There is no key in {}", key.file).Hint("Remove it to get a new one.");
  return key;
}

AccessKey AccessKey::ForConsole() {
  const std::string id = "console" + RandomHex(8);
  return {id, id + "." + RandomHex(40)};
}

}  // namespace mastic
