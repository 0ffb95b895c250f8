#include "engine/tables/table_write.h"

#include <nlohmann/json.hpp>

#include "base/packing.h"
#include "databases/database.h"

namespace mastic {
namespace {

class LoadLane : public Lane {
 public:
  LoadLane(TableLoad& load, bool has_columns) : load_(load), has_columns_(has_columns) {}

  void Add(Batch batch, TaskLog& log) override {
    if (!has_columns_) throw BadInput("The rows have no columns to write").At(batch.Locate(0));
    load_.Encode(std::move(batch), log.tally, rows_);
  }
  size_t bytes() const override { return rows_.size(); }
  /// Small deliveries get the server working early, and keep it working.
  size_t delivery_bytes() const override { return size_t{256} << 10; }
  Delivery Take() override {
    return [&load = load_, rows = std::make_shared<Buffer>(std::move(rows_))] {
      load.Send(rows->view());
    };
  }

 private:
  TableLoad& load_;
  bool has_columns_;
  Buffer rows_;
};

class TableWrite : public StagedWrite {
 public:
  TableWrite(Session& session, const LoadSettings& settings, std::string target,
             const Field& schema)
      : session_(session),
        target_(std::move(target)),
        address_(settings.address),
        remove_zero_bytes_(settings.remove_zero_bytes),
        schema_(schema),
        load_(DatabaseAt(address_).start_load(settings, schema)) {
    if (load_->streams() < settings.streams && !schema.children.empty()) {
      session.report.Note(fmt::format(
          "The write to {} used one stream. Several can only append to an existing table of "
          "PostgreSQL's, without actions.",
          target_));
    }
  }

  std::unique_ptr<Lane> NewLane() override {
    return std::make_unique<LoadLane>(*load_, !schema_.children.empty());
  }
  bool needs_order() const override { return true; }
  /// A server process for each stream sets the pace; on this machine it needs a core.
  size_t Threads(size_t for_source) const override {
    const bool competes = address_.IsLocal() && for_source == session_.resources().threads;
    return competes ? for_source - std::min<size_t>(load_->streams(), for_source - 1) : for_source;
  }

  std::optional<Delegation> Delegate() override try {
    // Each task takes a connection, and those are few on most servers.
    constexpr int kMostTasks = 32;
    if (schema_.children.empty()) return std::nullopt;
    return Delegation{
        {"table", Pack(address_, load_->CreateStaging(), remove_zero_bytes_, schema_)},
        {kMostTasks}};
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kIo) throw;
    session_.report.Note(
        fmt::format("No staging table could be made for {}: {}", target_, error.what()));
    return std::nullopt;
  }
  void Adopt(const std::string& part) override { parts_.push_back(Unpack<int64_t>(part)); }

  Json Seal(const Field& /*schema*/) override {
    if (!parts_.empty()) load_->TakeStaged(parts_);
    manifest_ = load_->Prepare();
    manifest_["kind"] = address_.kind();
    return manifest_;
  }

  WriteSummary Publish() override {
    try {
      load_->Commit(manifest_);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kOutcomeUnknown) throw;
      throw OutcomeUnknown(
          "The connection to {} was lost during COMMIT, so the rows may or may not be there. {}",
          target_, error.what())
          .Hint("With bookmarks on, the job's next run finds out.");
    }
    if (load_->created_table()) session_.report.Note(fmt::format("Created the table {}.", target_));
    return {.target = target_};
  }

 private:
  Session& session_;
  std::string target_;
  const DatabaseAddress& address_;
  bool remove_zero_bytes_;
  Field schema_;
  std::unique_ptr<TableLoad> load_;
  std::vector<int64_t> parts_;
  Json manifest_;
};

/// Marks each row with the attempt and with its place, on its way to the staging table.
class PartLane : public LoadLane {
 public:
  PartLane(TableLoad& load, int64_t attempt) : LoadLane(load, true), attempt_(attempt) {}

  void Add(Batch batch, TaskLog& log) override {
    const auto add = [&](const char* name) {
      Column& column =
          batch.records.children.emplace_back(MakeColumn(MakeField(name, Kind::kLong)));
      return std::span(column.values.Extend<int64_t>(column.length = batch.rows()), batch.rows());
    };
    std::ranges::fill(add(kPartColumn), attempt_);
    std::ranges::generate(add(kRowColumn), [this] { return ++last_row_; });
    LoadLane::Add(std::move(batch), log);
  }

 private:
  int64_t attempt_;
  int64_t last_row_ = 0;
};

class TableDeputy : public Deputy, private Consumer {
 public:
  TableDeputy(LoadSettings settings, Field schema, int64_t attempt)
      : settings_(std::move(settings)), attempt_(attempt) {
    for (const char* name : {kPartColumn, kRowColumn})
      schema.children.push_back(MakeField(name, Kind::kLong));
    load_ = DatabaseAt(settings_.address).start_load(settings_, schema);
  }

  Consumer& consumer() override { return *this; }
  std::string Finish() override {
    load_->Commit(load_->Prepare());
    return Pack(attempt_);
  }

 private:
  std::unique_ptr<Lane> NewLane() override { return std::make_unique<PartLane>(*load_, attempt_); }
  bool needs_order() const override { return true; }
  size_t Threads(size_t /*for_source*/) const override { return 1; }

  LoadSettings settings_;
  int64_t attempt_;
  std::unique_ptr<TableLoad> load_;
};

}  // namespace

std::unique_ptr<StagedWrite> StartTableWrite(Session& session, const LoadSettings& settings,
                                             std::string target, const Field& schema) {
  return std::make_unique<TableWrite>(session, settings, std::move(target), schema);
}

std::unique_ptr<Deputy> MakeTableDeputy(Session& /*session*/, const Recipe& recipe,
                                        TaskPlace place) {
  auto [address, table, remove_zero_bytes, schema] =
      Unpack<std::tuple<DatabaseAddress, std::string, bool, Field>>(recipe.arguments);
  return std::make_unique<TableDeputy>(
      LoadSettings{.address = address, .table = table, .remove_zero_bytes = remove_zero_bytes},
      std::move(schema), place.attempt);
}

}  // namespace mastic
