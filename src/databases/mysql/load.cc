// In MySQL any change to a table's definition commits. So a missing table is created before the
// transaction, and one that is to be replaced is built under another name and swapped in.

#include <mariadb/mysqld_error.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/hash.h"
#include "base/text.h"
#include "databases/actions.h"
#include "databases/mysql/mysql.h"
#include "databases/mysql/outcome.h"
#include "databases/mysql/staging.h"
#include "databases/mysql/values.h"
#include "databases/names.h"
#include "frame/merge.h"

namespace mastic {
namespace {

class MyLoad : public TableLoad {
 public:
  explicit MyLoad(const LoadSettings& settings)
      : settings_(settings),
        connection_(std::in_place, settings.address),
        target_(FindMyTable(*connection_, settings.table)),
        table_(target_) {}

  ~MyLoad() override {
    if (!created_ || may_have_committed_) return;
    try {
      connection_.reset();
      MyConnection connection(settings_.address);
      connection.IgnoreStops();
      connection.Query("SET lock_wait_timeout = 60");
      // Someone else may have found the new table, and written to it.
      if (connection.Query("SELECT 1 FROM " + table_.Quoted() + " LIMIT 1").empty())
        connection.Query("DROP TABLE " + table_.Quoted());
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): an empty table is left, at worst.
    }
  }

  void Start(const Field& schema) {
    const MyActions before = ReadActions(settings_.preactions, "preactions", /*may_create=*/true);
    after_ = ReadActions(settings_.postactions, "postactions", /*may_create=*/false).statements;
    if (target_.exists && settings_.existing == LoadSettings::kDrop && !schema.children.empty())
      PrepareSwap();
    RunActions(before.creations, "preactions");
    if (!before.creations.empty()) table_ = target_ = FindMyTable(*connection_, settings_.table);
    if (!table_.exists && !schema.children.empty()) CreateTable(schema);
    if (table_.exists) RequireTransactions();
    if (!schema.children.empty()) PlanInsert(schema);
    identity_ = swaps_ ? Json{{"swaps", true}}
                : settings_.is_journaled
                    ? PrepareMarker(*connection_, target_.database)
                    : Json{{"obstacle", "in MySQL, only a write with a bookmark is"}};
    // Else the transaction could not read a table that is younger than itself.
    if (settings_.may_stage) connection_->Query("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
    connection_->Query("START TRANSACTION");
    if (table_.exists && !created_ && settings_.existing != LoadSettings::kKeep)
      connection_->Query("DELETE FROM " + table_.Quoted());
    RunActions(before.statements, "preactions");
  }

  void Encode(Batch batch, Tally& /*tally*/, Buffer& out) const override {
    AppendMyRows(targets_, batch, out);
  }

  void Send(std::string_view rows) override {
    constexpr size_t kStatementBytes = size_t{1} << 20;
    while (!rows.empty()) {
      const size_t size = std::min(rows.find('\n', kStatementBytes), rows.size() - 1) + 1;
      // The last row's comma and line feed are left out.
      Insert(fmt::format("VALUES {}", rows.substr(0, size - 2)));
      rows.remove_prefix(size);
    }
  }

  std::string CreateStaging() override {
    std::vector<std::string> definitions;
    for (const auto& row : connection_->Query("SELECT column_name, column_type, character_set_name "
                                              "FROM information_schema.columns WHERE " +
                                              table_.Condition())) {
      if (std::ranges::contains(targets_, row[0], &MyTarget::name))
        definitions.push_back(fmt::format("{} {} {} NULL", MyName(row[0]), row[1],
                                          row[2].empty() ? "" : "CHARACTER SET " + row[2]));
    }
    return staging_.emplace(settings_.address, table_.database, Join(definitions)).name();
  }

  void TakeStaged(const std::vector<int64_t>& parts) override {
    // Other names, so that those of an upsert's clause mean the target's columns.
    std::vector<std::string> aliases;
    std::vector<std::string> items;
    for (const MyTarget& target : targets_) {
      aliases.push_back(fmt::format("mastic_{}", aliases.size()));
      items.push_back(MyName(target.name) + " " + aliases.back());
    }
    for (const int64_t part : parts)
      Insert(fmt::format(
          "SELECT {0} FROM (SELECT {1}, {2} FROM {3} WHERE {4} = {5}) part ORDER BY {2}",
          Join(aliases), Join(items), kRowColumn, staging_->name(), kPartColumn, part));
  }

  Json Prepare() override {
    RunActions(after_, "postactions");
    if (!swaps_) LeaveMarker(*connection_, identity_);
    return identity_;
  }

  void Commit(const Json& identity) override {
    connection_->IgnoreStops();
    may_have_committed_ = true;
    try {
      connection_->Query("COMMIT");
      if (swaps_) Swap();
    } catch (const Error& error) {
      if (connection_->alive()) throw;
      if (swaps_) throw OutcomeUnknown("{}", error.what());
      if (!DidCommit(identity, settings_.address)) throw;
    }
  }

  bool created_table() const override { return created_; }

 private:
  void Insert(const std::string& rows) try {
    connection_->Query(insert_ + rows + on_duplicate_);
  } catch (const Error&) {
    if (on_duplicate_.empty() || connection_->last_error() != ER_SUBQUERY_NO_1_ROW) throw;
    throw BadInput(
        "A row clashes with another one on a unique index of {} that is not the upsert's key",
        table_.Quoted());
  }

  static MyActions ReadActions(const std::string& sql, const char* label, bool may_create) try {
    return ReadMyActions(sql, may_create);
  } catch (const Error& error) {
    throw error.At(label);
  }

  void RunActions(const std::vector<std::string>& statements, const char* label) try {
    for (const std::string& statement : statements) connection_->Query(statement);
  } catch (const Error& error) {
    throw error.At(label);
  }

  /// Its name is the same for each write to the target, so the next removes what a crash left.
  MyTable Spare(std::string_view role) const {
    return {target_.database, fmt::format("mastic_{}_{:016x}", role, HashBytes(target_.Quoted()))};
  }

  void PrepareSwap() {
    if (!settings_.preactions.empty() || !settings_.postactions.empty())
      throw Unsupported("In MySQL, an overwrite with preactions or postactions is not supported")
          .Hint("Set the option truncate.");
    const bool is_referred_to =
        !connection_
             ->Query("SELECT 1 FROM information_schema.key_column_usage WHERE " +
                     ReplaceAll(target_.Condition(), "table_", "referenced_table_"))
             .empty();
    if (is_referred_to || target_.engine.empty())
      throw BadInput("{} cannot be replaced, as it is a view or foreign keys refer to it",
                     target_.Quoted())
          .Hint("Set the option truncate.");
    swaps_ = true;
    table_ = Spare("new");
    if (connection_->QueryOne(fmt::format("SELECT GET_LOCK({}, 0)", MyLiteral(table_.name))) != "1")
      throw Conflict("Another run is replacing {}", target_.Quoted());
    connection_->Query(
        fmt::format("DROP TABLE IF EXISTS {}, {}", table_.Quoted(), Spare("old").Quoted()));
  }

  void Swap() {
    const std::string old = Spare("old").Quoted();
    connection_->Query(
        fmt::format("RENAME TABLE {0} TO {1}, {2} TO {0}", target_.Quoted(), old, table_.Quoted()));
    try {
      connection_->Query("DROP TABLE " + old);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the next overwrite removes it.
    }
  }

  void CreateTable(const Field& schema) {
    const std::vector<std::string> keys = MatchKeys(settings_.upsert_keys, ChildNames(schema));
    std::vector<std::string> definitions;
    for (const Field& column : WrittenType(schema).children)
      definitions.push_back(MyName(column.name) + " " +
                            MyTypeFor(column, std::ranges::count(keys, column.name) > 0));
    if (!keys.empty()) definitions.push_back("PRIMARY KEY (" + QuoteNames(keys, '`') + ")");
    connection_->Query(fmt::format("CREATE TABLE {} ({}) ENGINE InnoDB CHARACTER SET utf8mb4",
                                   table_.Quoted(), Join(definitions)));
    table_.exists = created_ = true;
  }

  void RequireTransactions() {
    if (!table_.engine.empty() &&
        connection_->QueryOne(
            "SELECT transactions FROM information_schema.engines WHERE engine = " +
            MyLiteral(table_.engine)) != "YES")
      throw Unsupported("The table {} has the engine {}, which cannot undo a failed write",
                        table_.Quoted(), table_.engine)
          .Hint("Change it with ALTER TABLE ... ENGINE = InnoDB.");
  }

  void PlanInsert(const Field& schema) {
    const MyRows existing =
        connection_->Query("SELECT column_name, data_type FROM information_schema.columns WHERE " +
                           table_.Condition());
    std::vector<std::string> names;
    for (const auto& row : existing) names.push_back(row[0]);
    std::vector<std::string> written;
    for (const int place : MatchColumns(schema, names, table_.Quoted())) {
      targets_.push_back({schema.children[written.size()].name, names[place], existing[place][1]});
      written.push_back(names[place]);
    }
    insert_ = fmt::format("INSERT INTO {} ({}) ", table_.Quoted(), QuoteNames(written, '`'));
    if (settings_.upsert) PlanUpsert(written);
  }

  void PlanUpsert(const std::vector<std::string>& written) {
    auto indexes = UniqueKeysOf(*connection_, table_);
    const std::vector<std::string> keys = MatchKeys(
        settings_.upsert_keys.empty() ? indexes["PRIMARY"] : settings_.upsert_keys, written);
    if (keys.empty()) throw NoKeyToUpsertBy(table_.Quoted());
    if (std::ranges::none_of(indexes, [&](const auto& index) {
          return std::ranges::is_permutation(index.second, keys);
        }))
      throw BadInput("The table {} has no unique index on {}, which an upsert needs in MySQL",
                     table_.Quoted(), Join(keys));
    // The server updates on a clash with any unique index; a subquery of two rows makes that fail.
    std::vector<std::string> changes;
    changes.reserve(written.size());
    for (const std::string& name : written)
      changes.push_back(fmt::format(
          fmt::runtime(std::ranges::count(keys, name) > 0
                           ? "{0} = IF({0} = VALUES({0}), {0}, (SELECT 1 UNION ALL SELECT 2))"
                           : "{0} = VALUES({0})"),
          MyName(name)));
    on_duplicate_ = " ON DUPLICATE KEY UPDATE " + Join(changes);
  }

  const LoadSettings& settings_;
  /// It can be dropped only once the connection's transaction has ended.
  std::optional<MyStaging> staging_;
  std::optional<MyConnection> connection_;
  MyTable target_;
  /// Where the rows go: the target, or what is to take its place.
  MyTable table_;
  bool swaps_ = false;
  bool created_ = false;
  bool may_have_committed_ = false;
  std::vector<MyTarget> targets_;
  std::string insert_;
  std::string on_duplicate_;
  std::vector<std::string> after_;
  Json identity_;
};

}  // namespace

std::unique_ptr<TableLoad> StartMyLoad(const LoadSettings& settings, const Field& schema) {
  auto load = std::make_unique<MyLoad>(settings);
  load->Start(schema);
  return load;
}

}  // namespace mastic
