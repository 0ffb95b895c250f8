#include "jobs/run_history.h"

#include "base/clock.h"
#include "engine/session.h"

namespace mastic {
namespace {

std::vector<RunRecord> ReadRuns(SQLite::Statement rows) {
  std::vector<RunRecord> runs;
  while (rows.executeStep()) {
    const auto cell = [&](const char* name) { return rows.getColumn(name); };
    runs.push_back({cell("sequence"),
                    {cell("id"), cell("started")},
                    cell("kind"),
                    cell("owner"),
                    cell("setting"),
                    cell("state"),
                    static_cast<RunPhase>(cell("phase").getInt()),
                    cell("ended"),
                    cell("arguments"),
                    cell("request"),
                    cell("report"),
                    cell("error")});
  }
  return runs;
}

}  // namespace

void Runs::Add(const RunRecord& run) {
  transaction_.Execute(
      "INSERT INTO runs (id, kind, owner, setting, state, started, phase, arguments, request, "
      "error, ended) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      run.stamp.id, run.kind, run.owner, run.setting, run.state, run.stamp.started_micros,
      static_cast<int>(run.phase), run.arguments, run.request, run.error, run.ended_micros);
}

void Runs::Update(const RunRecord& run) {
  transaction_.Execute(
      "UPDATE runs SET state = ?, phase = ?, started = ?, ended = ?, error = ?, report = ? WHERE "
      "id = ?",
      run.state, static_cast<int>(run.phase), run.stamp.started_micros, run.ended_micros, run.error,
      run.report, run.stamp.id);
}

void Runs::End(RunRecord run, const std::string& state) {
  run.state = state;
  run.phase = run.request.empty() ? RunPhase::kClosed : RunPhase::kEnded;
  run.ended_micros = NowMicros();
  Update(run);
}

void Runs::EndDead(const Home& home) {
  for (RunRecord& run : InPhase(RunPhase::kRunning)) {
    if (home.IsLocked(RunLockName(run.stamp.id)) || home.IsLocked(WorkerLockName(run.stamp.id)))
      continue;
    run.state = run.state == "STOPPING" ? "STOPPED" : "FAILED";
    run.phase = run.request.empty() ? RunPhase::kClosed : RunPhase::kEnded;
    run.error = "The process died";
    Update(run);
  }
}

std::optional<RunRecord> Runs::Find(const std::string& run_id) {
  const auto runs = ReadRuns(transaction_.Query("SELECT * FROM runs WHERE id = ?", run_id));
  return runs.empty() ? std::nullopt : std::optional(runs[0]);
}

std::vector<RunRecord> Runs::InPhase(RunPhase phase) {
  return ReadRuns(
      transaction_.Query("SELECT * FROM runs WHERE phase > 0 AND phase = ? ORDER BY sequence",
                         static_cast<int>(phase)));
}

std::vector<RunRecord> Runs::List(const std::string& kind, const std::string& owner, int64_t most,
                                  int64_t before_sequence) {
  const std::string sql =
      fmt::format("SELECT * FROM runs WHERE {} AND sequence < ?3 ORDER BY sequence DESC LIMIT ?4",
                  owner.empty() ? "+kind = ?1" : "kind = ?1 AND owner = ?2");
  return ReadRuns(transaction_.Query(sql.c_str(), kind, owner, before_sequence, most));
}

RunHistory::RunHistory(Home& home) : home_(home) {
  Transaction transaction(home_, Transaction::kWriteLazily);
  Runs(transaction).EndDead(home_);
  transaction.Commit();
}

std::vector<RunRecord> RunHistory::List(const std::string& job, int64_t most) {
  Transaction transaction(home_, Transaction::kRead);
  return Runs(transaction).List("job", job, most);
}

std::optional<RunRecord> RunHistory::Find(const std::string& run_id) {
  Transaction transaction(home_, Transaction::kRead);
  const auto runs = ReadRuns(transaction.Query(
      "SELECT * FROM runs WHERE id >= ?1 AND id < ?1 || '~' AND +kind = 'job' LIMIT 2", run_id));
  constexpr size_t kShortestId = 9;
  return runs.size() == 1 && run_id.size() >= kShortestId ? std::optional(runs[0]) : std::nullopt;
}

}  // namespace mastic
