#include "databases/mysql/connection.h"

#include <mariadb/errmsg.h>
#include <mariadb/mysql.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <sys/socket.h>

#include <condition_variable>
#include <mutex>

#include "base/bundle.h"
#include "base/stop.h"
#include "base/text.h"
#include "databases/names.h"

namespace mastic {
namespace {

using Result = std::unique_ptr<MYSQL_RES, void (*)(MYSQL_RES*)>;

/// The start of the library's MARIADB_TLS, whose own header needs ones that are not installed.
struct TlsSession {
  void* data;
  void* transport;
  SSL* ssl;
};

/// The connection that this thread is making, for Verify().
thread_local struct Attempt {
  MYSQL* connection;
  const DatabaseAddress* address;
  std::string refusal;
} attempt;

/// The library's own check trusts any server on this machine, and has no mode that leaves out the
/// host's name. This runs before any credentials are sent.
int Verify(TlsSession* session, unsigned /*flags*/) {
  const std::string mode = attempt.address->Get("sslmode");
  const std::string host = attempt.address->Get("host");
  X509* certificate = SSL_get0_peer_certificate(session->ssl);
  const auto result = SSL_get_verify_result(session->ssl);
  if (mode != "require" && (certificate == nullptr || result != X509_V_OK)) {
    attempt.refusal = fmt::format(
        "its certificate is not trusted ({}). Name the authority's PEM file with sslCa in the URL",
        X509_verify_cert_error_string(result));
  } else if (mode == "verify-full" &&
             X509_check_host(certificate, host.data(), host.size(), 0, nullptr) != 1 &&
             X509_check_ip_asc(certificate, host.c_str(), 0) != 1) {
    attempt.refusal = "its certificate is for another host";
  }
  attempt.connection->net.tls_verify_status =
      attempt.refusal.empty() ? MARIADB_TLS_VERIFY_OK : MARIADB_TLS_VERIFY_ERROR;
  return attempt.refusal.empty() ? 0 : 1;
}

void SetTls(const DatabaseAddress& address, MYSQL* connection) {
  const std::string mode = address.Get("sslmode", "prefer");
  const auto uses = static_cast<my_bool>(mode != "disable");
  // Only where it is to verify does the library refuse a server that has no TLS.
  const auto requires_tls = static_cast<my_bool>(mode != "disable" && mode != "prefer");
  mysql_optionsv(connection, MYSQL_OPT_SSL_ENFORCE, &uses);
  mysql_optionsv(connection, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &requires_tls);
  if (requires_tls != 0) {
    mysql_optionsv(connection, MARIADB_OPT_TLS_VERIFICATION_CALLBACK, Verify);
  } else {
    mysql_optionsv(connection, MARIADB_OPT_RESTRICTED_AUTH,
                   "mysql_native_password,caching_sha2_password,sha256_password,client_ed25519");
  }
  for (const auto& [keyword, option] : {std::pair("sslrootcert", MYSQL_OPT_SSL_CA),
                                        {"sslcert", MYSQL_OPT_SSL_CERT},
                                        {"sslkey", MYSQL_OPT_SSL_KEY}}) {
    if (uses != 0 && !address.Get(keyword).empty())
      mysql_optionsv(connection, option, address.Get(keyword).c_str());
  }
}

MYSQL* NewHandle() {
  static const int kStarted = mysql_library_init(0, nullptr, nullptr);
  MYSQL* handle = kStarted == 0 ? mysql_init(nullptr) : nullptr;
  if (handle == nullptr) throw IoError("MySQL's client library cannot start");
  return handle;
}

}  // namespace

MyConnection::MyConnection(const DatabaseAddress& address) : connection_(NewHandle(), mysql_close) {
  MYSQL* connection = connection_.get();
  const unsigned protocol = MYSQL_PROTOCOL_TCP;
  const unsigned no_local_files = 0;
  const auto seconds = static_cast<unsigned>(address.connect_seconds());
  mysql_optionsv(connection, MYSQL_OPT_PROTOCOL, &protocol);
  mysql_optionsv(connection, MYSQL_OPT_LOCAL_INFILE, &no_local_files);
  mysql_optionsv(connection, MYSQL_OPT_CONNECT_TIMEOUT, &seconds);
  mysql_optionsv(connection, MYSQL_SET_CHARSET_NAME, "utf8mb4");
  if (const std::string plugins = BundledFile("mariadb"); !plugins.empty())
    mysql_optionsv(connection, MYSQL_PLUGIN_DIR, plugins.c_str());
  SetTls(address, connection);
  attempt = {connection, &address, ""};
  const std::string database = address.Get("dbname");
  if (mysql_real_connect(
          connection, address.Get("host").c_str(), address.Get("user").c_str(),
          address.Get("password").c_str(), database.empty() ? nullptr : database.c_str(),
          ParseInteger(address.Get("port", "3306")).value_or(0), nullptr, 0) == nullptr) {
    throw IoError("Cannot connect to {}: {}", address.Describe(),
                  attempt.refusal.empty() ? mysql_error(connection) : attempt.refusal);
  }
  watcher_ =
      std::jthread([this, socket = mysql_get_socket(connection)](const std::stop_token& end) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any ended;
        while (!end.stop_requested() && !(stoppable_ && StopRequested()))
          ended.wait_for(lock, end, std::chrono::milliseconds(100), [] { return false; });
        if (!end.stop_requested()) shutdown(socket, SHUT_RDWR);
      });
  // A snapshot must outlast the script's own work, and a key of 0 is a value like any other.
  Query(
      "SET time_zone = '+00:00', wait_timeout = 2000000, net_write_timeout = 3600, autocommit = 1, "
      "sql_mode = CONCAT_WS(',', NULLIF(REPLACE(@@sql_mode, 'NO_BACKSLASH_ESCAPES', "
      "'STRICT_ALL_TABLES'), ''), 'STRICT_ALL_TABLES', 'NO_AUTO_VALUE_ON_ZERO')");
}

void MyConnection::Check(bool succeeded) const {
  if (succeeded) return;
  if (stoppable_) CheckStop();
  throw IoError("MySQL: {}", mysql_error(connection_.get()));
}

void MyConnection::Stream(std::string_view sql, const std::function<void(Cells)>& on_row) {
  MYSQL* connection = connection_.get();
  int status = mysql_real_query(connection, sql.data(), sql.size());
  // A procedure may give several results.
  for (; status == 0; status = mysql_next_result(connection)) {
    const Result result(mysql_use_result(connection), mysql_free_result);
    std::vector<std::string_view> cells(mysql_field_count(connection));
    while (MYSQL_ROW row = result ? mysql_fetch_row(result.get()) : nullptr) {
      const auto* sizes = mysql_fetch_lengths(result.get());
      for (size_t i = 0; i < cells.size(); ++i) cells[i] = {row[i], sizes[i]};
      on_row(cells);
    }
    Check(last_error() == 0);
  }
  Check(status < 0);
}

MyRows MyConnection::Query(std::string_view sql) {
  MyRows rows;
  Stream(sql, [&](Cells cells) { rows.emplace_back(cells.begin(), cells.end()); });
  return rows;
}

std::string MyConnection::QueryOne(std::string_view sql) {
  const MyRows rows = Query(sql);
  return rows.empty() ? "" : rows[0][0];
}

std::vector<MyConnection::ResultColumn> MyConnection::DescribeQuery(std::string_view sql) {
  constexpr unsigned kBinaryCharset = 63;
  Check(mysql_real_query(connection_.get(), sql.data(), sql.size()) == 0);
  const Result result(mysql_store_result(connection_.get()), mysql_free_result);
  Check(result != nullptr);
  std::vector<ResultColumn> columns;
  while (const MYSQL_FIELD* field = mysql_fetch_field(result.get()))
    columns.push_back({field->name, field->type, field->flags, field->length,
                       static_cast<int>(field->decimals), field->charsetnr == kBinaryCharset});
  return columns;
}

unsigned MyConnection::last_error() const { return mysql_errno(connection_.get()); }

bool MyConnection::alive() const { return mysql_ping(connection_.get()) == 0; }

std::string MyName(std::string_view name) { return QuoteName(name, '`'); }

void AppendMyLiteral(std::string_view text, Buffer& out) {
  char* at = out.Reserve(2 * text.size() + 2);
  *at++ = '\'';
  for (const char c : text) {
    if (c == '\'' || c == '\\' || c == '\n' || c == '\0') [[unlikely]]
      *at++ = '\\';
    *at++ = c == '\n' ? 'n' : c == '\0' ? '0' : c;
  }
  *at++ = '\'';
  out.SetEnd(at);
}

std::string MyLiteral(std::string_view text) {
  Buffer literal;
  AppendMyLiteral(text, literal);
  return std::string(literal.view());
}

}  // namespace mastic
