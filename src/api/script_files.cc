// Mastic's own operations on the file that holds a job's script.

#include "api/operations.h"
#include "base/text.h"
#include "base/utf8.h"
#include "storage/uri.h"

namespace mastic {
namespace {

constexpr int64_t kLongestScript = 2'000'000;

Json GetScriptFile(ApiCall& call) {
  const std::string uri = AbsoluteUri("ScriptLocation", call.request.value("ScriptLocation", ""));
  Workspace fenced(call.workspace.settings.Fenced());
  const std::optional<ObjectInfo> file = fenced.storage.For(uri).Stat(uri);
  if (!file) throw NotFound("There is no script at {}", uri);
  if (file->size > kLongestScript)
    throw BadInput("{} is larger than the editor's limit of {}", uri, ByteText(kLongestScript));
  const std::string text = fenced.storage.ReadWhole(uri);
  if (!IsUtf8(text)) throw BadInput("{} is not UTF-8 text", uri).Hint("Save it as UTF-8.");
  return {{"Script", text}, {"Version", file->version}};
}

Json PutScriptFile(ApiCall& call) {
  const std::string uri = AbsoluteUri(
      "ScriptLocation",
      call.request.value(
          "ScriptLocation",
          fmt::format("{}/scripts/{}.py", call.workspace.settings.warehouse(), RandomHex(16))));
  Workspace fenced(call.workspace.settings.Fenced());
  const std::optional<ObjectInfo> file = fenced.storage.For(uri).Stat(uri);
  if (file && file->version != call.request.value("Version", ""))
    throw Conflict("{} has changed since it was read", uri)
        .Hint("Keep a copy of your text, and read the file again.");
  const std::string text = call.request.at("Script");
  return {{"ScriptLocation", uri}, {"Version", fenced.storage.WriteWhole(uri, text)}};
}

}  // namespace

std::string AbsoluteUri(const char* member, const std::string& location) {
  if (location.find("://") == std::string::npos && !location.starts_with('/'))
    throw BadInput("{} must be an s3:// URI or an absolute path", member);
  return NormalUri(location);
}

Operations ScriptFileOperations() {
  return {{"GetScriptFile", GetScriptFile}, {"PutScriptFile", PutScriptFile}};
}

}  // namespace mastic
