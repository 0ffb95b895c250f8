#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "databases/actions.h"
#include "databases/postgres/copy_encoder.h"
#include "databases/postgres/outcome.h"
#include "databases/postgres/postgres.h"
#include "databases/postgres/staging.h"
#include "databases/postgres/streams.h"
#include "databases/postgres/wire.h"
#include "frame/merge.h"

namespace mastic {
namespace {

/// `pattern` for each name, with {0} as the quoted name.
std::string EachName(const std::vector<std::string>& names, std::string_view pattern,
                     std::string_view separator) {
  std::vector<std::string> parts;
  parts.reserve(names.size());
  for (const std::string& name : names)
    parts.push_back(fmt::format(fmt::runtime(pattern), QuoteName(name)));
  return Join(parts, separator);
}

class PgLoad : public TableLoad {
 public:
  PgLoad(const LoadSettings& settings, const Field& schema);

  void Encode(Batch batch, Tally& tally, Buffer& out) const override {
    encoder_.value().Encode(std::move(batch), tally, out);
  }
  void Send(std::string_view rows) override;
  std::string CreateStaging() override;
  void TakeStaged(const std::vector<int64_t>& parts) override;
  Json Prepare() override;
  void Commit(const Json& identity) override;
  bool created_table() const override { return created_table_; }
  int streams() const override { return static_cast<int>(senders_.size()); }

 private:
  void RunActions(const std::string& sql, const char* label);
  void CreateTable(const Field& schema);
  std::vector<CopyEncoder::Target> FindTargets(const Field& schema);
  void ChooseUpsertKeys();
  void OpenStreams();
  void Merge();

  const LoadSettings& settings_;
  /// It can be dropped only once the connection's transaction has ended.
  std::optional<PgStaging> staging_;
  PgConnection connection_;
  PgTable table_;
  bool created_table_ = false;
  std::vector<std::string> columns_;
  std::vector<std::string> keys_;
  /// Unset if the frame has no columns, and so no rows to send.
  std::optional<CopyEncoder> encoder_;
  /// The table that the rows go to first.
  std::string destination_;
  std::optional<PgStreams> streams_;
  /// They take the rows in turn.
  std::vector<PgConnection*> senders_ = {&connection_};
  size_t turns_ = 0;
};

PgLoad::PgLoad(const LoadSettings& settings, const Field& schema)
    : settings_(settings), connection_(settings.address) {
  try {
    // They may hold locks that this load needs.
    FinishStreams(connection_, "[0-9]+");
  } catch (const Error& error) {
    // They are another user's, or another load is finishing them.
    if (error.kind() != ErrorKind::kIo) throw;
  }
  connection_.Execute("BEGIN ISOLATION LEVEL READ COMMITTED");
  table_ = FindTable(connection_, settings.table);
  if (table_.exists() && settings.existing != LoadSettings::kKeep) {
    const bool drops = settings.existing == LoadSettings::kDrop && !schema.children.empty();
    connection_.Execute((drops ? "DROP TABLE " : "TRUNCATE ") + table_.Quoted());
    if (drops) table_.kind.clear();
  }
  // Preactions may create the table, or expect it.
  if (!table_.exists() && !schema.children.empty() &&
      !CreatesTable(settings.preactions, table_.name))
    CreateTable(schema);
  if (!settings.preactions.empty()) {
    RunActions(settings.preactions, "preactions");
    table_ = FindTable(connection_, settings.table);
  }
  if (schema.children.empty()) return;
  if (!table_.exists()) CreateTable(schema);
  encoder_.emplace(FindTargets(schema), settings.remove_zero_bytes);
  destination_ = table_.Quoted();
  if (settings.upsert) {
    ChooseUpsertKeys();
    destination_ = "pg_temp.mastic_incoming";
    connection_.Execute(fmt::format(
        "CREATE TEMPORARY TABLE mastic_incoming ON COMMIT DROP AS SELECT {} FROM {} WITH NO DATA; "
        "ALTER TABLE pg_temp.mastic_incoming ADD mastic_arrival bigint GENERATED ALWAYS AS "
        "IDENTITY (CACHE 100000), {}",
        QuoteNames(columns_), table_.Quoted(), EachName(keys_, "ALTER {0} SET NOT NULL", ", ")));
  }
  if (settings.streams > 1) OpenStreams();
}

void PgLoad::OpenStreams() {
  // Streams would not see what this transaction does, nor it their rows.
  if (created_table_ || settings_.existing != LoadSettings::kKeep || settings_.upsert ||
      !settings_.preactions.empty() || !settings_.postactions.empty())
    return;
  senders_.clear();
  for (PgConnection& stream : streams_.emplace(settings_.address, settings_.streams).connections())
    senders_.push_back(&stream);
}

void PgLoad::Send(std::string_view rows) {
  if (rows.empty()) return;
  PgConnection& sender = *senders_[turns_ % senders_.size()];
  if (turns_++ < senders_.size()) {
    sender.Execute(fmt::format("COPY {} ({}) FROM STDIN (FORMAT {})", destination_,
                               QuoteNames(columns_), encoder_->binary() ? "binary" : "text"));
    if (encoder_->binary()) sender.PutCopyData(kCopyHeader);
  }
  sender.PutCopyData(rows);
}

std::string PgLoad::CreateStaging() {
  std::vector<std::string> definitions;
  for (const auto& row : connection_.Query(
           "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = "
           "$1::regclass AND attnum > 0 AND NOT attisdropped",
           {table_.Quoted()})) {
    if (std::ranges::contains(columns_, row[0]))
      definitions.push_back(QuoteName(row[0]) + " " + row[1]);
  }
  return staging_
      .emplace(settings_.address, table_.schema, connection_.QueryOne("SELECT pg_backend_pid()"),
               Join(definitions))
      .name();
}

void PgLoad::TakeStaged(const std::vector<int64_t>& parts) {
  const std::string wanted = fmt::format("'{{{}}}'::int8[]", fmt::join(parts, ","));
  connection_.Execute(fmt::format(
      "INSERT INTO {0} ({1}) OVERRIDING SYSTEM VALUE SELECT {1} FROM {2} WHERE {3} = ANY ({4}) {5}",
      destination_, QuoteNames(columns_), staging_->name(), kPartColumn, wanted,
      settings_.upsert
          ? fmt::format("ORDER BY array_position({}, {}), {}", wanted, kPartColumn, kRowColumn)
          : ""));
}

void PgLoad::RunActions(const std::string& sql, const char* label) {
  try {
    for (const std::string& statement : StatementsInTransaction(sql)) connection_.Query(statement);
  } catch (const Error& error) {
    throw error.At(label);
  }
}

void PgLoad::CreateTable(const Field& schema) {
  std::vector<std::string> definitions;
  for (const Field& column : WrittenType(schema).children)
    definitions.push_back(QuoteName(column.name) + " " + SqlTypeFor(column));
  if (!settings_.upsert_keys.empty()) {
    definitions.push_back(fmt::format(
        "PRIMARY KEY ({})", QuoteNames(MatchKeys(settings_.upsert_keys, ChildNames(schema)))));
  }
  connection_.Execute(fmt::format("CREATE TABLE {} ({})", table_.Quoted(), Join(definitions)));
  table_.kind = "r";
  created_table_ = true;
}

std::vector<CopyEncoder::Target> PgLoad::FindTargets(const Field& schema) {
  const PgRows existing = connection_.Query(
      "SELECT attname, atttypid FROM pg_attribute WHERE attrelid = $1::regclass AND attnum > 0 AND "
      "NOT attisdropped",
      {table_.Quoted()});
  std::vector<std::string> names;
  for (const auto& row : existing) names.push_back(row[0]);
  std::vector<CopyEncoder::Target> targets;
  for (const int place : MatchColumns(schema, names, table_.Quoted())) {
    columns_.push_back(names[place]);
    targets.push_back({schema.children[targets.size()], names[place],
                       LoadType(connection_, std::stoul(existing[place][1]))});
  }
  return targets;
}

void PgLoad::ChooseUpsertKeys() {
  keys_ = MatchKeys(
      settings_.upsert_keys.empty() ? PrimaryKeyOf(connection_, table_) : settings_.upsert_keys,
      columns_);
  if (keys_.empty()) throw NoKeyToUpsertBy(table_.Quoted());
}

/// Plain UPDATE and INSERT under a lock, since ON CONFLICT would need a unique index on the keys.
void PgLoad::Merge() {
  const std::string same_key = EachName(keys_, "target.{0} = latest.{0}", " AND ");
  std::vector<std::string> others = columns_;
  std::erase_if(others,
                [&](const std::string& name) { return std::ranges::count(keys_, name) > 0; });
  connection_.Execute(
      fmt::format("CREATE TEMPORARY TABLE mastic_latest ON COMMIT DROP AS SELECT DISTINCT ON ({0}) "
                  "* FROM pg_temp.mastic_incoming "
                  "ORDER BY {0}, mastic_arrival DESC; ANALYZE pg_temp.mastic_latest ({0}); LOCK "
                  "{1} IN SHARE ROW EXCLUSIVE MODE",
                  QuoteNames(keys_), table_.Quoted()));
  if (!others.empty()) {
    connection_.Execute(
        fmt::format("UPDATE {} target SET {} FROM pg_temp.mastic_latest latest WHERE {}",
                    table_.Quoted(), EachName(others, "{0} = latest.{0}", ", "), same_key));
  }
  connection_.Execute(fmt::format(
      "INSERT INTO {0} ({1}) OVERRIDING SYSTEM VALUE SELECT {1} FROM pg_temp.mastic_latest latest "
      "WHERE NOT EXISTS (SELECT FROM {0} target WHERE {2})",
      table_.Quoted(), QuoteNames(columns_), same_key));
}

Json PgLoad::Prepare() {
  for (PgConnection* sender : senders_ | std::views::take(turns_)) {
    if (encoder_->binary()) sender->PutCopyData(kCopyTrailer);
    sender->EndCopy();
  }
  if (encoder_ && settings_.upsert) Merge();
  RunActions(settings_.postactions, "postactions");
  Json identity = IdentifyTransaction(connection_, settings_.address);
  if (streams_) streams_->Prepare(identity);
  return identity;
}

void PgLoad::Commit(const Json& identity) {
  try {
    if (streams_) streams_->Entrust();
    connection_.Conclude("COMMIT");
    if (streams_) streams_->Commit();
  } catch (const Error&) {
    if ((connection_.alive() && !streams_) || !DidCommit(identity, settings_.address)) throw;
  }
}

}  // namespace

std::unique_ptr<TableLoad> StartPgLoad(const LoadSettings& settings, const Field& schema) {
  return std::make_unique<PgLoad>(settings, schema);
}

}  // namespace mastic
