#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/signature.h"

namespace mastic {

struct HttpRequest {
  std::string method;
  /// The path and any query.
  std::string target;
  HeaderValues headers;
  std::string_view body;

  /// "" if there is none.
  std::string Header(const std::string& name) const;
};

struct HttpReply {
  int status = 200;
  std::string content_type;
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;
};

struct HttpHandler {
  /// Sees a request before its body is read, and may answer or refuse it.
  std::function<std::optional<HttpReply>(const HttpRequest&)> screen;
  std::function<HttpReply(const HttpRequest&)> answer;
  /// The reply to a request that HTTP itself refuses.
  std::function<HttpReply(int status)> refuse;
};

struct HttpSettings {
  std::string host = "127.0.0.1";
  /// 0 for any that is free.
  int port = 0;
  /// Files in PEM; both or neither.
  std::string tls_certificate;
  std::string tls_key;
};

inline constexpr size_t kMaxRequestBytes = size_t{16} << 20;

/// Answers requests on threads of its own, from its construction until it is destroyed.
class HttpServer {
 public:
  HttpServer(const HttpSettings& settings, HttpHandler handler);
  ~HttpServer();

  int port() const { return port_; }

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
  int port_;
};

}  // namespace mastic
