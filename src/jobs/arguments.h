#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace mastic {

/// A job's arguments, spelt as in Glue: "--name value", "--name=value", or a bare "--name".
class Arguments {
 public:
  /// `words` do not include the script's path.
  explicit Arguments(const std::vector<std::string>& words);

  /// The words for the Arguments of the Glue API.
  static std::vector<std::string> WordsOf(const std::map<std::string, std::string>& arguments);

  /// The last value of `flag`, which includes its dashes; "" for a bare one.
  std::optional<std::string> Find(const std::string& flag) const;
  /// The value of a flag that must be one of `choices`.
  std::optional<std::string> Choice(const std::string& flag,
                                    const std::vector<std::string>& choices) const;
  /// --job-bookmark-option, or its older spelling.
  std::optional<std::string> BookmarkOption() const;

  /// What --conf sets. As in Glue, its value may hold further ones: "a=1 --conf b=2".
  const std::map<std::string, std::string>& SparkSettings() const { return spark_settings_; }

  /// All arguments, with secret values replaced by stars.
  std::map<std::string, std::string> Redacted() const;
  /// `text` with those secrets, and any other password that can be recognised, replaced by stars.
  std::string Redact(std::string text) const;

  /// getResolvedOptions: the named options, all required, and those that Glue always gives.
  /// A missing one is kNotFound, a bad value kBadInput, and a misuse of bookmark options kConflict.
  std::map<std::string, std::optional<std::string>> Resolve(
      const std::vector<std::string>& names) const;

 private:
  std::map<std::string, std::string> values_;
  std::map<std::string, std::string> spark_settings_;
};

}  // namespace mastic
