#include "databases/postgres/connection.h"

#include <libpq-fe.h>
#include <poll.h>

#include <array>

#include "base/clock.h"
#include "base/error.h"
#include "base/stop.h"
#include "base/text.h"

namespace mastic {
namespace {

constexpr int kPollMillis = 100;

std::string OneLine(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string& line : SplitText(Trim(text), '\n')) lines.emplace_back(Trim(line));
  return Join(lines, " ");
}

Error ServerError(const PGresult* result) {
  std::vector<std::string> parts;
  for (const char field :
       {PG_DIAG_MESSAGE_PRIMARY, PG_DIAG_MESSAGE_DETAIL, PG_DIAG_CONTEXT, PG_DIAG_MESSAGE_HINT}) {
    if (const char* text = PQresultErrorField(result, field)) parts.push_back(OneLine(text));
  }
  return IoError("PostgreSQL: {}",
                 parts.empty() ? OneLine(PQresultErrorMessage(result)) : Join(parts, "; "));
}

PGconn* StartConnecting(const DatabaseAddress& address) {
  std::vector<const char*> keywords = {"application_name", "client_encoding", "keepalives_idle"};
  std::vector<const char*> values = {OwnApplicationName().c_str(), "UTF8", "60"};
  for (const auto& [keyword, value] : address.settings) {
    keywords.push_back(keyword.c_str());
    values.push_back(value.c_str());
  }
  keywords.push_back(nullptr);
  return PQconnectStartParams(keywords.data(), values.data(), /*expand_dbname=*/0);
}

}  // namespace

PgConnection::PgConnection(const DatabaseAddress& address)
    : connection_(StartConnecting(address), PQfinish) {
  const int64_t deadline = NowMicros() + address.connect_seconds() * kMicrosPerSecond;
  PGconn* connection = connection_.get();
  for (auto state = PGRES_POLLING_WRITING; state != PGRES_POLLING_OK;) {
    CheckStop();
    if (state == PGRES_POLLING_FAILED || PQstatus(connection) == CONNECTION_BAD ||
        NowMicros() > deadline) {
      throw IoError("Cannot connect to {}: {}", address.Describe(),
                    NowMicros() > deadline ? "no answer" : OneLine(PQerrorMessage(connection)));
    }
    pollfd socket = {PQsocket(connection),
                     static_cast<int16_t>(state == PGRES_POLLING_READING ? POLLIN : POLLOUT), 0};
    if (poll(&socket, 1, kPollMillis) > 0) state = PQconnectPoll(connection);
  }
  PQsetnonblocking(connection, 1);
  PQsetNoticeReceiver(connection, [](void*, const PGresult*) {}, nullptr);
  // A commit must be durable when it returns, and a snapshot must outlast the script's own work.
  Execute(
      "SET TimeZone = 'UTC'; SET DateStyle = 'ISO'; SET IntervalStyle = 'postgres'; SET "
      "extra_float_digits = 3; "
      "SET standard_conforming_strings = on; SET idle_in_transaction_session_timeout = 0; "
      "SELECT set_config('synchronous_commit', 'on', false) WHERE "
      "current_setting('synchronous_commit') = 'off'");
}

void PgConnection::Check(bool succeeded) const {
  if (!succeeded) throw IoError("PostgreSQL: {}", OneLine(PQerrorMessage(connection_.get())));
}

void PgConnection::Wait(short events) {  // NOLINT(google-runtime-int)
  if (stoppable_ && StopRequested()) {
    const std::unique_ptr<PGcancelConn, void (*)(PGcancelConn*)> cancel(
        PQcancelCreate(connection_.get()), PQcancelFinish);
    PQcancelBlocking(cancel.get());
    CheckStop();
  }
  pollfd socket = {PQsocket(connection_.get()), events, 0};
  const int ready = poll(&socket, 1, kPollMillis);
  if (ready == 0 && on_silence_ && ++silent_polls_ % (1000 / kPollMillis) == 0) on_silence_();
  if (ready > 0 && (socket.revents & ~POLLOUT) == 0) return;
  Check(PQconsumeInput(connection_.get()) == 1);
}

void PgConnection::Flush() {
  for (int state = PQflush(connection_.get()); state != 0; state = PQflush(connection_.get())) {
    Check(state == 1);
    Wait(POLLIN | POLLOUT);
  }
}

PgConnection::Result PgConnection::Finish(int sent) {
  Check(sent == 1);
  Flush();
  Result last(nullptr, PQclear);
  std::optional<Error> failure;
  while (true) {
    while (PQisBusy(connection_.get()) != 0) Wait(POLLIN);
    Result result(PQgetResult(connection_.get()), PQclear);
    if (!result) break;
    last = std::move(result);
    const ExecStatusType status = PQresultStatus(last.get());
    if (status == PGRES_COPY_IN || status == PGRES_COPY_OUT) break;
    if (status == PGRES_FATAL_ERROR && !failure) failure = ServerError(last.get());
  }
  if (failure) throw Error(*failure);
  return last;
}

void PgConnection::Execute(const std::string& sql) {
  Finish(PQsendQuery(connection_.get(), sql.c_str()));
}

PgRows PgConnection::Query(const std::string& sql, const std::vector<std::string>& parameters) {
  std::vector<const char*> values;
  values.reserve(parameters.size());
  for (const std::string& parameter : parameters) values.push_back(parameter.c_str());
  const Result result =
      Finish(PQsendQueryParams(connection_.get(), sql.c_str(), static_cast<int>(values.size()),
                               nullptr, values.data(), nullptr, nullptr, 0));
  PgRows rows(PQntuples(result.get()));
  for (int row = 0; row < std::ssize(rows); ++row) {
    for (int column = 0; column < PQnfields(result.get()); ++column)
      rows[row].emplace_back(PQgetvalue(result.get(), row, column));
  }
  return rows;
}

std::string PgConnection::QueryOne(const std::string& sql,
                                   const std::vector<std::string>& parameters) {
  const PgRows rows = Query(sql, parameters);
  return rows.empty() ? "" : rows[0][0];
}

std::vector<PgConnection::ResultColumn> PgConnection::DescribeQuery(const std::string& sql) {
  Finish(PQsendPrepare(connection_.get(), "", sql.c_str(), 0, nullptr));
  const Result result = Finish(PQsendDescribePrepared(connection_.get(), ""));
  std::vector<ResultColumn> columns(PQnfields(result.get()));
  for (int i = 0; i < std::ssize(columns); ++i)
    columns[i] = {PQfname(result.get(), i), PQftype(result.get(), i), PQfmod(result.get(), i)};
  return columns;
}

void PgConnection::PutCopyData(std::string_view bytes) {
  // The server copies each message whole before it reads a row, so small ones stay in its cache.
  constexpr size_t kMessageBytes = size_t{64} << 10;
  for (size_t at = 0; at < bytes.size(); at += kMessageBytes) {
    const std::string_view message = bytes.substr(at, kMessageBytes);
    Check(PQputCopyData(connection_.get(), message.data(), static_cast<int>(message.size())) == 1);
    Flush();
  }
}

void PgConnection::EndCopy() { Finish(PQputCopyEnd(connection_.get(), nullptr)); }

void PgConnection::CopyOut(const std::string& sql,
                           const std::function<void(std::string_view)>& on_message) {
  // Sent with parameters, the text can be only one statement.
  Query(sql);
  while (true) {
    char* data = nullptr;
    const int size = PQgetCopyData(connection_.get(), &data, /*async=*/1);
    if (size == -1) break;
    Check(size >= 0);
    const std::unique_ptr<char, void (*)(void*)> owner(data, PQfreemem);
    if (size == 0) {
      Wait(POLLIN);
    } else {
      on_message({data, static_cast<size_t>(size)});
    }
  }
  Finish(1);
}

void PgConnection::Conclude(const std::string& sql) {
  stoppable_ = false;
  Execute(sql);
  stoppable_ = true;
}

int PgConnection::backend_id() const { return PQbackendPID(connection_.get()); }
bool PgConnection::alive() const { return PQstatus(connection_.get()) == CONNECTION_OK; }
int PgConnection::server_version() const { return PQserverVersion(connection_.get()); }

const std::string& OwnApplicationName() {
  static const std::string kName = "mastic " + RandomHex(8);
  return kName;
}

std::string QuoteLiteral(std::string_view text) {
  return '\'' + ReplaceAll(text, "'", "''") + '\'';
}

}  // namespace mastic
