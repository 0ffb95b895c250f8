#include <filesystem>

#include "base/bundle.h"
#include "base/text.h"
#include "cli/commands.h"
#include "server/server.h"

namespace mastic {
namespace {

void Announce(const ServerAccess& access) {
  const auto& [url, key, console_link] = access;
  fmt::print(
      "Mastic serves the Glue and Athena APIs at {0}\nTo point AWS's clients at it:\n"
      "  export AWS_ENDPOINT_URL_GLUE={0} AWS_ENDPOINT_URL_ATHENA={0}\n",
      url);
  if (key.file.empty()) {
    fmt::print("  and sign with the key {}\n", key.id);
  } else {
    fmt::print("  export AWS_SHARED_CREDENTIALS_FILE='{}' AWS_DEFAULT_REGION=us-east-1\n",
               ReplaceAll(key.file, "'", "'\\''"));
  }
  fmt::print("To open the console, and log in:\n  {}\n", console_link);
  std::fflush(stdout);
}

void RunServer(const Invocation& call) {
  const int64_t port = call.Has("--port") ? ParseInteger(call["--port"]).value_or(-1) : 4580;
  if (port < 0 || port > 65'535) throw BadInput("--port must be from 0 to 65535");
  ServerSettings settings{{.port = static_cast<int>(port),
                           .tls_certificate = call["--tls-cert"],
                           .tls_key = call["--tls-key"]}};
  settings.console_folder = PackageFolder() / "console";
  if (call.Has("--host")) settings.http.host = call["--host"];
  if (call.Has("--host-names")) settings.host_names = SplitText(call["--host-names"], ',');
  if (call.Has("--tls-key"))
    call.workspace().settings.private_file = std::filesystem::weakly_canonical(call["--tls-key"]);
  Serve(call.workspace(), settings, Announce);
}

}  // namespace

Command ServeCommand() {
  return {"serve",
          "Serve the console and the Glue and Athena APIs, and run what is scheduled",
          {{"--port", "4580 by default; 0 for any that is free"},
           {"--host", "The address to listen on; 127.0.0.1 by default. Others need TLS"},
           {"--host-names", "The names that clients reach it by, with commas between"},
           {"--tls-cert", "A PEM file with the certificate and its chain"},
           {"--tls-key", "A PEM file with its private key"}},
          RunServer};
}

}  // namespace mastic
