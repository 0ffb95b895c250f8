#include "base/stop.h"
#include "base/text.h"
#include "cli/commands.h"
#include "crawler/crawl.h"
#include "state/request.h"

namespace mastic {
namespace {

/// The value of an option, by its place among `words`; the first by default.
template <typename Value>
Value Chosen(const Invocation& call, const char* option, const std::vector<std::string>& words) {
  const auto found = std::ranges::find(words, call.Has(option) ? call[option] : words[0]);
  if (found == words.end()) throw BadInput("{} must be one of {}", option, Join(words));
  return static_cast<Value>(found - words.begin());
}

CrawlSpec SpecOf(const Invocation& call) {
  Json target = {{"Path", call["PATH"]}, {"ConnectionName", call["--connection"]}};
  if (call.Has("--exclude")) target["Exclusions"] = {call["--exclude"]};
  if (call.Has("--sample")) target["SampleSize"] = ParseInteger(call["--sample"]).value_or(0);
  Json crawler = {{"Name", "mastic crawl"},
                  {"DatabaseName", call["--database"]},
                  {"TablePrefix", call["--prefix"]}};
  crawler["Targets"][call.Has("--connection") ? "JdbcTargets" : "S3Targets"].push_back(target);
  CrawlSpec spec = CrawlSpec::From(crawler);
  spec.changes = Chosen<CrawlSpec::Changes>(call, "--on-change", {"update", "add-columns", "log"});
  spec.removals = Chosen<CrawlSpec::Removals>(call, "--on-missing", {"deprecate", "delete", "log"});
  spec.combines_all = call.Has("--combine");
  spec.hints = {.separator = call["--separator"],
                .json_path = call["--json-path"],
                .row_tag = call["--row-tag"]};
  if (call.Has("--header")) spec.hints.has_header = Chosen<bool>(call, "--header", {"no", "yes"});
  return spec;
}

void RunCrawl(const Invocation& call) {
  const int64_t started = NowMicros();
  Workspace& workspace = call.workspace();
  const CrawlSpec spec = SpecOf(call);
  StopOnSignals();
  CrawlReport report{.log = [](const std::string& line) { PrintTable({{line}}); }};
  Crawl(workspace.home, workspace.storage, *workspace.catalog, workspace.settings.resources, spec,
        report);
  const int64_t found = report.tables_created + report.tables_updated + report.tables_unchanged;
  if (found + report.tables_deleted == 0) throw NotFound("No table was found at {}", call["PATH"]);
  std::fflush(stdout);
  fmt::print(stderr, "{} ({} new, {} changed), {} added, {} of {} read, {:.2f} s\n",
             Counted(found, "table"), report.tables_created, report.tables_updated,
             Counted(report.partitions_added, "partition"), report.files_read,
             Counted(report.files, "file"), EpochSeconds(NowMicros() - started));
}

}  // namespace

Command CrawlCommand() {
  return {"crawl",
          "Find the tables and partitions in a folder or a database, and register them",
          {{"PATH",
            "A folder or file; with --connection, DATABASE/SCHEMA/TABLE, where % matches any text",
            Parameter::kRequired},
           {"--database", "The catalog's database for the tables", Parameter::kRequired},
           {"--connection", "The connection to a PostgreSQL or MySQL server"},
           {"--prefix", "What the tables' names start with"},
           {"--exclude", "A pattern of paths to leave out, such as '{tmp/**,**.bak}'"},
           {"--sample", "Read only this many files in each folder"},
           {"--combine", "Make one table of files of one format, however their columns differ",
            Parameter::kSwitch},
           {"--on-change", "When columns change: update (the default), add-columns or log"},
           {"--on-missing", "When files are gone: deprecate (the default), delete or log"},
           {"--header", "Whether CSV files have one: yes or no"},
           {"--separator", "That of CSV files"},
           {"--json-path", "Where the records are in JSON files, such as '$.items[*]'"},
           {"--row-tag", "The element of a record in XML files"}},
          RunCrawl};
}

}  // namespace mastic
