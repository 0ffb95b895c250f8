#include "cli/cli.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/completion.h"
#include "jobs/preview.h"
#include "jobs/worker.h"

namespace mastic {
namespace {

constexpr const char* kRunHelp = R"(Run a Glue job script.

Usage: mastic run SCRIPT [--NAME VALUE ...]

Arguments are spelt as in Glue, and all reach the script. These also steer the run:
  --JOB_NAME NAME                  Default: the script's file name
  --job-bookmark-option job-bookmark-enable|job-bookmark-pause|job-bookmark-disable
  --job-bookmark-from RUN|TIME     With pause: read again what came after that run, or from that time
  --job-bookmark-to RUN|TIME       With pause: read again what came up to that run or time
  --bookmark-rows appended|files|changed
                                   What is new in a rewritten file. Default: appended
  --bookmarked-joins fail|allow    Whether new rows may be joined with new rows alone
  --bad-records fail|keep          Fail on a malformed record (default), or set it aside
  --upsert [COLUMN,...]            Upsert into databases, by these columns or by the primary key
  --database-streams COUNT         Load PostgreSQL over several connections
  --zero-bytes fail|remove         What to do with zero bytes in text bound for PostgreSQL
  --extra-py-files PATH,...        Modules, zips and wheels to import from
  --conf KEY=VALUE                 A setting of Spark's
  --home, --s3-root, --catalog, --engine, --master, --threads, --memory    See mastic --help
)";

constexpr const char* kExamples = R"(To start:
  mastic run job.py --s3-root lake    Run a script, with a local folder in place of S3
  mastic serve --s3-root lake         Open the console and the APIs
  mastic COMMAND --help               Learn about a command)";

struct Choice {
  const Command* command = nullptr;
  std::map<std::string, std::string> values;
};

void AddCommand(CLI::App& parent, const Command& command, Choice& choice) {
  CLI::App& app = *parent.add_subcommand(command.name, command.help);
  app.fallthrough();
  for (const Parameter& parameter : command.parameters) {
    const auto store = [&](const std::string& value) { choice.values[parameter.name] = value; };
    if (parameter.use == Parameter::kSwitch) {
      app.add_flag_callback(parameter.name, [store] { store(""); }, parameter.help);
    } else {
      app.add_option_function<std::string>(parameter.name, store, parameter.help)
          ->required(parameter.use == Parameter::kRequired);
    }
  }
  for (const Command& subcommand : command.subcommands) AddCommand(app, subcommand, choice);
  app.require_subcommand(command.run == nullptr ? 1 : 0, 1);
  // A subcommand's callback runs before its parent's.
  app.callback([&] { choice.command = choice.command != nullptr ? choice.command : &command; });
}

void AddSettings(CLI::App& app, Settings& settings) {
  const std::map<std::string, std::string> help = {
      {"--home", "Folder for the catalog, bookmarks and run history [MASTIC_HOME]"},
      {"--s3-root",
       "Local folder that stands for S3: s3://bucket/key is FOLDER/bucket/key [MASTIC_S3_ROOT]"},
      {"--catalog",
       "aws, or the URL of a Glue endpoint, in place of the embedded catalog [MASTIC_CATALOG]"},
      {"--engine", "native|spark: where scripts run. Default: native"},
      {"--master", "With --engine spark: the cluster, such as spark://host:7077"},
      {"--threads", "Default: the cores that this process may use"},
      {"--memory", "Budget for buffers, such as 2GB. Default: half of what this process may use"}};
  for (const std::string& flag : Settings::Flags()) {
    const auto set = [&](const std::string& value) { settings.Set(flag, value); };
    CLI::Option* option =
        app.add_option_function<std::string>(flag, set, help.contains(flag) ? help.at(flag) : "");
    if (!help.contains(flag)) option->group("");
  }
}

/// Moves past the settings at `at`, applying them.
void TakeSettings(const std::vector<std::string>& words, size_t& at, Settings& settings) {
  for (; at < words.size(); ++at) {
    const size_t mark = words[at].find('=');
    const std::string flag = words[at].substr(0, mark);
    if (std::ranges::count(Settings::Flags(), flag) == 0 ||
        (mark == std::string::npos && at + 1 == words.size()))
      return;
    settings.Set(flag, mark == std::string::npos ? words[++at] : words[at].substr(mark + 1));
  }
}

/// A script's arguments are its own, so they are not parsed like a command's.
int RunScript(const std::vector<std::string>& words, size_t at, Settings settings,
              const ScriptRunner& run_script) {
  TakeSettings(words, at, settings);
  if (at == words.size() || words[at].starts_with('-')) {
    const bool asked = at < words.size() && (words[at] == "--help" || words[at] == "-h");
    std::fputs(kRunHelp, asked ? stdout : stderr);
    return asked ? 0 : 2;
  }
  return run_script(
      std::make_shared<JobRun>(std::move(settings), words[at],
                               std::vector(words.begin() + static_cast<int>(at) + 1, words.end())));
}

int Dispatch(const std::vector<std::string>& words, const ScriptRunner& run_script) {
  Settings settings = Settings::FromEnvironment();
  size_t at = 0;
  TakeSettings(words, at, settings);
  const std::string verb = at < words.size() ? words[at] : "";
  if (verb == "run") return RunScript(words, at + 1, settings, run_script);
  if (verb == "worker" && at + 1 < words.size()) {
    if (words.back() == "--script") return run_script(OpenWatchedRun(settings, words[at + 1]));
    if (words.back() == "--preview")
      return run_script(
          OpenPreviewRun(settings, words[at + 1], ParseInteger(words.at(at + 2)).value_or(1)));
    Work(settings, words[at + 1]);
    return 0;
  }

  CLI::App app("Mastic runs AWS Glue job scripts, with a Data Catalog and job bookmarks.",
               "mastic");
  app.set_version_flag("--version", "mastic " MASTIC_VERSION);
  AddSettings(app, settings);
  app.footer(kExamples);
  app.add_subcommand("run", "Run a Glue job script")->formatter_fn([](auto&&...) {
    return kRunHelp;
  });
  std::vector<Command> commands = CatalogCommands();
  commands.insert(commands.end(), {QueryCommand(), CrawlCommand(), RunsCommand(), BookmarkCommand(),
                                   ApiCommand(), ServeCommand(), CompletionCommand()});
  Choice choice;
  for (const Command& command : commands) AddCommand(app, command, choice);
  app.require_subcommand(0, 1);
  if (verb == "--complete") {
    for (const std::string& word : Completions(app, TypedLine())) fmt::println("{}", word);
    return 0;
  }
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (choice.command == nullptr) return app.exit(CLI::CallForHelp());
  Workspace workspace(settings);
  choice.command->run({workspace, choice.values});
  return 0;
}

}  // namespace

int RunCommandLine(const std::vector<std::string>& words, const ScriptRunner& run_script) {
  int code = 1;
  try {
    code = Dispatch(words, run_script);
  } catch (const std::exception& error) {
    fmt::print(stderr, "mastic: {}\n", error.what());
  }
  return std::fflush(stdout) == 0 ? code : 1;
}

}  // namespace mastic
