#include <nlohmann/json.hpp>

#include "base/text.h"
#include "cli/commands.h"
#include "frame/value_printer.h"
#include "jobs/bookmark_upkeep.h"
#include "jobs/job_run.h"
#include "jobs/run_history.h"

namespace mastic {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::optional<RowRule> RuleOf(const Invocation& call) {
  return call.Has("--bookmark-rows")
             ? RowRuleOf(Arguments({"--bookmark-rows", call["--bookmark-rows"]}))
             : std::nullopt;
}

void List(const Invocation& call) {
  Rows rows = {{"JOB", "STORAGE ROOT"}};
  for (const JobScope& scope : Ledger::List(call.workspace().home, ""))
    rows.push_back({scope.job, scope.root.empty() ? "S3" : scope.root});
  PrintTable(rows);
}

void PrintOpenWrites(const BookmarkUpkeep& bookmark) {
  for (const std::string& line : bookmark.UnfinishedWrites()) fmt::print("{}\n", line);
}

void Show(const Invocation& call) {
  BookmarkUpkeep bookmark(call.workspace(), call["JOB"]);
  const Json state = Json::parse(bookmark.Entry("").at("JobBookmark").get<std::string>());
  Rows rows = {{"CONTEXT", "HAS READ", "LAST MOVED BY"}};
  for (const auto& [context, summary] : state.items()) {
    rows.push_back({context,
                    summary.contains("files") ? Counted(summary["files"], "file")
                                              : fmt::format("up to {} = {}", Join(summary["keys"]),
                                                            Join(summary["last"])),
                    ShortRunId(summary.at("lastRunId"))});
  }
  PrintTable(rows);
  PrintOpenWrites(bookmark);
}

void History(const Invocation& call) {
  const BookmarkUpkeep bookmark(call.workspace(), call["JOB"]);
  Rows rows = {{"RUN", "STARTED (UTC)", "CONTEXT", "ROWS", "INPUT"}};
  for (const CommitHistory& commit : bookmark.History()) {
    const auto add = [&](const std::string& context, const std::string& count,
                         const std::string& input) {
      rows.push_back(
          {ShortRunId(commit.run.id), TimeText(commit.run.started_micros), context, count, input});
    };
    if (commit.intakes.empty()) add("", "0", "nothing new");
    for (const StoredIntake& intake : commit.intakes) {
      add(intake.context, intake.rows < 0 ? "" : std::to_string(intake.rows),
          bookmark.IntakeText(intake));
      if (!call.Has("--files")) continue;
      for (const ObjectIntake& taken : bookmark.ledger().ObjectsOf(intake.id))
        rows.push_back(
            {"", "", "", "", fmt::format("{} ({})", taken.object.uri, RangesText(taken))});
    }
  }
  PrintTable(rows);
}

void Next(const Invocation& call) {
  BookmarkUpkeep bookmark(call.workspace(), call["JOB"]);
  Rows rows = {{"CONTEXT", "WOULD READ"}};
  for (const auto& [context, lines] : bookmark.Unread(RuleOf(call))) {
    if (lines.empty()) rows.push_back({context, "nothing"});
    for (const std::string& line : lines) rows.push_back({context, line});
  }
  PrintTable(rows);
  PrintOpenWrites(bookmark);
}

void Rewind(const Invocation& call) {
  BookmarkUpkeep(call.workspace(), call["JOB"]).Rewind(call["RUN"]);
  fmt::print("The next run reads {} again. Targets are as they were.\n",
             call.Has("RUN") ? "what came after that run" : "everything");
}

void Init(const Invocation& call) {
  const BookmarkUpkeep bookmark(call.workspace(), call["JOB"], /*create=*/true);
  fmt::print("The job {} has a bookmark, with {}.\n", call["JOB"],
             Counted(std::ssize(bookmark.ledger().Commits()), "commit"));
}

void MarkDone(const Invocation& call) {
  std::vector<Json> requests;
  if (call.Has("--context") != (call.Has("--path") != call.Has("--table")))
    throw BadInput("Give --context with either --path or --table");
  if (call.Has("--table")) {
    const auto [database, table] = SplitTableName(call["--table"]);
    requests.push_back({{"context", call["--context"]}, {"database", database}, {"table", table}});
  } else if (call.Has("--path")) {
    const Json options = {{"paths", {call["--path"]}}, {"recurse", true}};
    requests.push_back({{"context", call["--context"]},
                        {"connection_type", "s3"},
                        {"format", call["--format"]},
                        {"options", Json::array({options})}});
  }
  BookmarkUpkeep bookmark(call.workspace(), call["JOB"], /*create=*/!requests.empty());
  const std::vector<std::string> marked = bookmark.MarkDone(requests, RuleOf(call));
  Rows rows = {{marked.empty() ? "Nothing was unread." : "MARKED AS DONE"}};
  for (const std::string& line : marked) rows.push_back({line});
  PrintTable(rows);
}

void Settle(const Invocation& call) {
  BookmarkUpkeep bookmark(call.workspace(), call["JOB"]);
  if (call.Has("--published") && call.Has("--not-published"))
    throw BadInput("Give --published or --not-published, not both");
  if (call.Has("--published") || call.Has("--not-published")) {
    fmt::print("Settled {}.\n",
               Counted(static_cast<int64_t>(bookmark.Settle(call.Has("--published"))), "write"));
  }
  if (call.Has("--forget-writes")) bookmark.ForgetWrites();
  PrintOpenWrites(bookmark);
}

}  // namespace

Command BookmarkCommand() {
  const Parameter job = {"JOB", "The job's name", Parameter::kRequired};
  const Parameter rule = {"--bookmark-rows",
                          "appended, files or changed; by default as the bookmark was last used"};
  return {"bookmark",
          "Look at or change job bookmarks",
          {},
          List,
          {{"show", "What the job has read", {job}, Show},
           {"history",
            "What each run read",
            {job, {"--files", "List the files too", Parameter::kSwitch}},
            History},
           {"next", "What the next run would read", {job, rule}, Next},
           {"reset", "Forget everything that the job has read", {job}, Rewind},
           {"rewind",
            "Go back to where a run left the bookmark",
            {job, {"RUN", "The run's ID", Parameter::kRequired}},
            Rewind},
           {"init", "Give the job an empty bookmark, if it has none", {job}, Init},
           {"mark-done",
            "Count the present input as read, without running the job",
            {job,
             rule,
             {"--context", "The source's transformation_ctx, if the job has never run"},
             {"--table", "With --context: the DATABASE.TABLE that it reads"},
             {"--path", "With --context: the folder that it reads"},
             {"--format", "With --path: json, csv or parquet"}},
            MarkDone},
           {"settle",
            "List the writes whose outcome is open, or settle them",
            {job,
             {"--published", "Their rows are in the target", Parameter::kSwitch},
             {"--not-published", "Their rows are not in the target", Parameter::kSwitch},
             {"--forget-writes", "Forget what failed runs delivered, so that it is delivered again",
              Parameter::kSwitch}},
            Settle}}};
}

}  // namespace mastic
