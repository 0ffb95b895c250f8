#include "storage/wildcards.h"

#include <algorithm>

#include "base/text.h"
#include "storage/glob.h"
#include "storage/uri.h"

namespace mastic {
namespace {

/// Each way of choosing among the parts of {a,b}.
std::vector<std::string> ExpandBraces(const std::string& pattern) {
  constexpr size_t kMostPatterns = 10'000;
  std::vector<std::string> patterns = {pattern};
  for (size_t i = 0; i < patterns.size();) {
    const std::string text = patterns[i];
    const size_t close = text.find('}');
    const size_t open = close == std::string::npos ? close : text.rfind('{', close);
    if (open == std::string::npos) {
      ++i;
      continue;
    }
    patterns.erase(patterns.begin() + static_cast<int>(i));
    for (const std::string& choice : SplitText(text.substr(open + 1, close - open - 1), ','))
      patterns.push_back(text.substr(0, open) + choice + text.substr(close + 1));
    if (patterns.size() > kMostPatterns)
      throw BadInput("The path stands for more than the limit of {} patterns", kMostPatterns);
  }
  return patterns;
}

}  // namespace

std::vector<FoundFile> FindFiles(Storage& storage, const std::string& path) {
  std::vector<FoundFile> found;
  for (const std::string& pattern : ExpandBraces(NormalUri(path))) {
    const size_t wildcard = pattern.find_first_of(kPathWildcards);
    const std::string folder =
        pattern.substr(0, wildcard == std::string::npos ? wildcard : pattern.rfind('/', wildcard));
    const auto depth = std::ranges::count(pattern, '/');
    if (folder.empty() || folder == "s3:/")
      throw Unsupported("A wildcard cannot stand for a bucket or a top folder").At(path);
    const auto glob = wildcard == std::string::npos ? std::nullopt : std::optional<Glob>(pattern);
    for (ObjectInfo& file : storage.For(folder).List(folder, /*recursive=*/true).objects) {
      size_t root_size = 0;
      for (int64_t slashes = 0;
           root_size < file.uri.size() && (file.uri[root_size] != '/' || slashes++ < depth);)
        ++root_size;
      if (!glob || glob->Matches(file.uri.substr(0, root_size)))
        found.push_back({std::move(file), root_size});
    }
  }
  return found;
}

}  // namespace mastic
