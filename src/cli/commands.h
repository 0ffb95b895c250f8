#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/session.h"

namespace mastic {

/// What the user typed for one command.
class Invocation {
 public:
  Invocation(Workspace& workspace, std::map<std::string, std::string> values)
      : workspace_(workspace), values_(std::move(values)) {}

  Workspace& workspace() const { return workspace_; }
  bool Has(const std::string& name) const { return values_.contains(name); }
  /// "" if it was not given.
  std::string operator[](const std::string& name) const {
    return Has(name) ? values_.at(name) : "";
  }
  /// The same, or all of the standard input if it is "-".
  std::string TextOrInput(const std::string& name) const;

 private:
  Workspace& workspace_;
  std::map<std::string, std::string> values_;
};

struct Parameter {
  enum Use { kOptional, kRequired, kSwitch };
  /// "--name" for an option, else a positional argument.
  const char* name;
  const char* help;
  Use use = kOptional;
};

/// A command, or with `run` unset a group of them.
struct Command {
  const char* name;
  const char* help;
  std::vector<Parameter> parameters;
  void (*run)(const Invocation&) = nullptr;
  std::vector<Command> subcommands;
};

std::vector<Command> CatalogCommands();
Command RunsCommand();
Command BookmarkCommand();
Command ApiCommand();
Command QueryCommand();
Command CrawlCommand();
Command ServeCommand();
Command CompletionCommand();

/// Prints aligned columns under the first row, which holds their titles.
void PrintTable(const std::vector<std::vector<std::string>>& rows);
/// Splits "database.table".
std::pair<std::string, std::string> SplitTableName(const std::string& name);

}  // namespace mastic
