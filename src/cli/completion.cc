#include "cli/completion.h"

#include <re2/re2.h>

#include <CLI/CLI.hpp>

#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"

namespace mastic {
namespace {

void AddMatches(std::string_view text, const RE2& pattern, std::vector<std::string>& found) {
  for (std::string match; RE2::FindAndConsume(&text, pattern, &match);) found.push_back(match);
}

/// In help, an option's values follow it as `a|b`.
std::vector<std::string> ValuesOf(const CLI::App& command, const std::string& option) {
  std::string values;
  const RE2 pattern(RE2::QuoteMeta(option) + R"( (?:TEXT +)?([a-z-]+(?:\|[a-z-]+)+))");
  for (const CLI::App* app = &command; app != nullptr; app = app->get_parent()) {
    if (RE2::PartialMatch(app->help(), pattern, &values)) return SplitText(values, '|');
  }
  return {};
}

std::string CompletionSetup(const std::string& shell) {
  std::string bash = "complete -o default -C 'mastic --complete' mastic\n";
  if (shell == "bash") return bash;
  if (shell == "zsh") return "autoload -U +X bashcompinit && bashcompinit\n" + bash;
  if (shell == "fish")
    return "complete -c mastic -a '(COMP_LINE=(commandline -cp) mastic --complete)'\n";
  throw Unsupported("There is no completion for {}", Excerpt(shell)).Hint("Use bash, zsh or fish.");
}

}  // namespace

Command CompletionCommand() {
  return {"completion",
          "Print the setup of shell completion, as in: source <(mastic completion bash)",
          {{"shell", "bash, zsh or fish", Parameter::kRequired}},
          [](const Invocation& call) { fmt::print("{}", CompletionSetup(call["shell"])); }};
}

std::string TypedLine() {
  const std::string line = Environment("COMP_LINE");
  return line.substr(0, ParseInteger(Environment("COMP_POINT")).value_or(std::ssize(line)));
}

std::vector<std::string> Completions(const CLI::App& app, const std::string& line) {
  std::vector<std::string> words;
  AddMatches(line, R"((\S+))", words);
  if (words.size() < 2 || line.ends_with(' ')) words.emplace_back();
  const std::string& begun = words.back();
  const CLI::App* command = &app;
  for (size_t i = 1; i + 1 < words.size(); ++i) {
    if (const CLI::App* inner = command->get_subcommand_no_throw(words[i])) command = inner;
  }
  std::vector<std::string> found;
  if (begun.starts_with('-')) {
    AddMatches(command->help() + app.help(), R"(\s(--[a-zA-Z][\w-]+))", found);
  } else if (words.size() > 2 && words[words.size() - 2].starts_with("--")) {
    found = ValuesOf(*command, words[words.size() - 2]);
  } else {
    for (const CLI::App* inner : command->get_subcommands({})) found.push_back(inner->get_name());
  }
  std::erase_if(found, [&](const std::string& word) { return !word.starts_with(begun); });
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

}  // namespace mastic
