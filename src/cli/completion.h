#pragma once

#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace mastic {

/// The command line up to the cursor, as a shell gives it to `mastic --complete`.
std::string TypedLine();

/// The commands, options and values that could end the command line. None means a file's name.
/// They are read from the help.
std::vector<std::string> Completions(const CLI::App& app, const std::string& line);

}  // namespace mastic
