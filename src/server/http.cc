// The only file that sees cpp-httplib.

#include "server/http.h"

#define CPPHTTPLIB_OPENSSL_SUPPORT
#define CPPHTTPLIB_LISTEN_BACKLOG SOMAXCONN
#define CPPHTTPLIB_RECV_BUFSIZ size_t(65536)
#include <httplib.h>

#include <thread>

#include "base/text.h"

namespace mastic {
namespace {

HttpRequest Converted(const httplib::Request& request) {
  const auto headers = [&](const std::string& name) {
    std::vector<std::string> values(request.get_header_value_count(name));
    for (size_t i = 0; i < values.size(); ++i) values[i] = request.get_header_value(name, "", i);
    return values;
  };
  return {request.method, request.target, headers, request.body};
}

void Send(HttpReply reply, httplib::Response& response) {
  response.status = reply.status;
  response.set_content(std::move(reply.body), reply.content_type);
  for (const auto& [name, value] : reply.headers) response.set_header(name, value);
  response.set_header("x-amzn-RequestId", RandomHex(32));
  response.set_header("X-Content-Type-Options", "nosniff");
}

std::unique_ptr<httplib::Server> MakeServer(const HttpSettings& settings) {
  if (settings.tls_key.empty()) return std::make_unique<httplib::Server>();
  auto server = std::make_unique<httplib::SSLServer>(settings.tls_certificate.c_str(),
                                                     settings.tls_key.c_str());
  if (!server->is_valid()) {
    throw BadInput("Cannot use the certificate {} with the key {}", settings.tls_certificate,
                   settings.tls_key)
        .Hint("Both must be readable PEM files that belong together.");
  }
  return server;
}

}  // namespace

std::string HttpRequest::Header(const std::string& name) const { return Join(headers(name), ","); }

struct HttpServer::Parts {
  HttpHandler handler;
  std::unique_ptr<httplib::Server> server;
  std::jthread listener;
};

HttpServer::HttpServer(const HttpSettings& settings, HttpHandler given)
    : parts_(std::make_unique<Parts>(std::move(given), MakeServer(settings))),
      port_(settings.port) {
  using Routing = httplib::Server::HandlerResponse;
  const HttpHandler& handler = parts_->handler;
  httplib::Server& server = *parts_->server;
  // Each open connection has a thread.
  server.new_task_queue = [] { return new httplib::ThreadPool(8, 256, 1024); };
  server.set_tcp_nodelay(true).set_keep_alive_max_count(10'000).set_payload_max_length(
      kMaxRequestBytes);
  // The library's default would let another program share the port.
  server.set_socket_options([](int socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  });
  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    std::optional<HttpReply> reply = handler.screen(Converted(request));
    if (!reply) return Routing::Unhandled;
    Send(std::move(*reply), response);
    return Routing::Handled;
  });
  server.Post("/", [&](const httplib::Request& request, httplib::Response& response) {
    Send(handler.answer(Converted(request)), response);
  });
  server.set_error_handler([&](const httplib::Request& /*request*/, httplib::Response& response) {
    if (response.body.empty()) Send(handler.refuse(response.status), response);
  });
  server.set_exception_handler(
      [&](const httplib::Request& /*request*/, httplib::Response& response,
          const std::exception_ptr& /*thrown*/) { Send(handler.refuse(500), response); });
  if (port_ == 0 ? (port_ = server.bind_to_any_port(settings.host)) < 0
                 : !server.bind_to_port(settings.host, port_))
    throw SystemError("listen on", fmt::format("{}:{}", settings.host, settings.port))
        .Hint("Choose another --port.");
  parts_->listener = std::jthread([&] { server.listen_after_bind(); });
  server.wait_until_ready();
}

HttpServer::~HttpServer() { parts_->server->stop(); }

}  // namespace mastic
