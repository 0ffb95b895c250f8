#include "server/server.h"

#include <sys/stat.h>

#include <algorithm>
#include <thread>

#include "api/api.h"
#include "base/stop.h"
#include "base/text.h"
#include "jobs/triggers.h"
#include "server/pages.h"
#include "state/request.h"

namespace mastic {
namespace {

bool IsLoopback(const std::string& host) { return IsAmong(host, "127.0.0.1 localhost ::1"); }

HttpReply InJson(ApiReply reply) {
  return {reply.status, "application/x-amz-json-1.1", std::move(reply.body)};
}

HttpReply Refusal(int status, const std::string& type, const std::string& message) {
  return InJson(ApiReply::Failure(status, type, message));
}

HttpReply RefusalByHttp(int status) {
  if (status == 413) {
    return Refusal(
        status, "RequestEntityTooLargeException",
        fmt::format("The request is larger than the limit of {} MB", kMaxRequestBytes >> 20));
  }
  return status >= 500 ? Refusal(status, "InternalFailure", "The server failed")
                       : Refusal(status, "SerializationException", "The request is malformed");
}

/// Terraform and others ask who they are before anything else.
HttpReply CallerIdentity() {
  return {200, "text/xml",
          fmt::format("<GetCallerIdentityResponse><GetCallerIdentityResult><Arn>arn:aws:iam::{0}:"
                      "user/mastic</Arn>"
                      "<UserId>mastic</UserId><Account>{0}</Account></GetCallerIdentityResult></"
                      "GetCallerIdentityResponse>",
                      kAccountId)};
}

/// Decides which requests are answered, and by what.
class Gate {
 public:
  Gate(Workspace& workspace, const ServerSettings& settings, std::span<const AccessKey> keys)
      : workspace_(workspace),
        settings_(settings),
        keys_(keys),
        pages_(LoadPages(settings.console_folder)) {}

  std::string scheme() const { return settings_.http.tls_key.empty() ? "http" : "https"; }

  std::optional<HttpReply> Screen(const HttpRequest& request) const try {
    // A web page can reach loopback under a name of its own, or send it requests from its origin.
    const std::string host = Lower(request.Header("host"));
    if (!IsOwnHost(host))
      return Refusal(403, "AccessDeniedException",
                     "The server does not have this Host name. Add it with --host-names.");
    if (!request.headers("origin").empty() &&
        Lower(request.Header("origin")) != scheme() + "://" + host)
      return Refusal(403, "AccessDeniedException", "Requests from other origins are refused");
    if (ParseInteger(request.Header("content-length")).value_or(0) >
        static_cast<int64_t>(kMaxRequestBytes))
      return RefusalByHttp(413);
    // The console's own files hold no data, and a browser cannot sign for them.
    if (const auto page = pages_.find(request.target);
        page != pages_.end() && IsAmong(request.method, "GET HEAD"))
      return page->second;
    static_cast<void>(Signature(request.headers, keys_, NowMicros()));
    if (request.method == "POST" && request.target == "/") return std::nullopt;
    return Refusal(404, "UnknownOperationException",
                   "This server has the Glue and Athena APIs, which take a POST to /");
  } catch (const NamedError& error) {
    return Refusal(403, error.type(), error.what());
  }

  HttpReply Answer(const HttpRequest& request) const try {
    const Signature signature(request.headers, keys_, NowMicros());
    signature.Verify(request.body);
    if (signature.service() == "sts" &&
        request.body.find("Action=GetCallerIdentity") != std::string_view::npos)
      return CallerIdentity();
    const std::string target = request.Header("x-amz-target");
    for (const ApiService& service : kApiServices) {
      if (service.name == signature.service() && target.starts_with(service.target))
        return InJson(
            CallApi(workspace_, service.name, target.substr(service.target.size()), request.body));
    }
    return Refusal(400, "UnknownOperationException",
                   fmt::format("The operation {} of {} is not supported", Excerpt(target),
                               Excerpt(signature.service())));
  } catch (const NamedError& error) {
    return Refusal(403, error.type(), error.what());
  }

 private:
  bool IsOwnHost(const std::string& header) const {
    const std::string name = header.starts_with('[') ? header.substr(1, header.find(']') - 1)
                                                     : header.substr(0, header.rfind(':'));
    return IsLoopback(name) ||
           (name == Lower(settings_.http.host) && !IsAmong(name, "0.0.0.0 ::")) ||
           (!name.empty() && std::ranges::count(settings_.host_names, name, Lower) > 0);
  }

  Workspace& workspace_;
  const ServerSettings& settings_;
  std::span<const AccessKey> keys_;
  std::map<std::string, HttpReply> pages_;
};

void KeepTime(Workspace& workspace) {
  for (std::string last_fault; !StopRequested();
       std::this_thread::sleep_for(std::chrono::milliseconds(200))) {
    try {
      AdvanceRuns(workspace);
      if (FireSchedules(workspace)) AdvanceRuns(workspace);
      last_fault.clear();
    } catch (const std::exception& error) {
      if (std::exchange(last_fault, error.what()) != error.what())
        fmt::print(stderr, "mastic: {}\n", last_fault);
    }
  }
}

}  // namespace

void Serve(Workspace& workspace, const ServerSettings& settings,
           const std::function<void(const ServerAccess&)>& on_ready) {
  const HttpSettings& http = settings.http;
  if (http.tls_key.empty() != http.tls_certificate.empty())
    throw BadInput("Give both --tls-cert and --tls-key");
  if (http.tls_key.empty() && !IsLoopback(http.host)) {
    throw BadInput("To listen on {}, the server needs TLS, as it runs the code that it is sent",
                   http.host)
        .Hint("Give --tls-cert and --tls-key.");
  }
  const std::optional<File> lock = workspace.home.TryLock("server");
  if (!lock) throw Conflict("Another server is using the home {}", workspace.home.path());
  if (chmod(workspace.home.path().c_str(), 0700) != 0)
    throw SystemError("make private", workspace.home.path());
  StopOnSignals();
  const AccessKey keys[] = {AccessKey::Load(workspace.home), AccessKey::ForConsole()};
  const Gate gate(workspace, settings, keys);
  const HttpServer server(http, {std::bind_front(&Gate::Screen, &gate),
                                 std::bind_front(&Gate::Answer, &gate), RefusalByHttp});
  std::string host = IsAmong(http.host, "0.0.0.0 ::") ? "localhost" : http.host;
  if (!settings.host_names.empty()) host = settings.host_names[0];
  const std::string url =
      fmt::format("{}://{}:{}", gate.scheme(),
                  host.find(':') == std::string::npos ? host : "[" + host + "]", server.port());
  on_ready({url, keys[0], url + "/#key=" + keys[1].secret});
  KeepTime(workspace);
}

}  // namespace mastic
