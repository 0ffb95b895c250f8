#include "jobs/arguments.h"

#include <algorithm>

#include "base/error.h"
#include "base/secrets.h"
#include "base/text.h"

namespace mastic {

Arguments::Arguments(const std::vector<std::string>& words) {
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (!word.starts_with("--")) continue;
    const size_t mark = word.find('=');
    const std::string flag = word.substr(0, mark);
    if (mark != std::string::npos) {
      values_[flag] = word.substr(mark + 1);
    } else {
      // As for argparse, a word with a space in it is a value whatever it starts with.
      const bool has_value =
          i + 1 < words.size() &&
          (!words[i + 1].starts_with("--") || words[i + 1].find(' ') < words[i + 1].find('='));
      values_[flag] = has_value ? words[++i] : "";
    }
    if (flag != "--conf") continue;
    for (const std::string& setting :
         SplitText(ReplaceAll(values_[flag], " --conf ", "\n"), '\n')) {
      const size_t equals = setting.find('=');
      if (equals != std::string::npos)
        spark_settings_[std::string(Trim(setting.substr(0, equals)))] =
            Trim(setting.substr(equals + 1));
    }
  }
}

std::vector<std::string> Arguments::WordsOf(const std::map<std::string, std::string>& arguments) {
  std::vector<std::string> words;
  for (const auto& [flag, value] : arguments) {
    words.push_back(flag);
    value.starts_with("--") ? words.back().append("=").append(value) : words.emplace_back(value);
  }
  return words;
}

std::optional<std::string> Arguments::Find(const std::string& flag) const {
  const auto found = values_.find(flag);
  return found == values_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::string> Arguments::Choice(const std::string& flag,
                                             const std::vector<std::string>& choices) const {
  auto value = Find(flag);
  if (value && std::ranges::count(choices, *value) == 0)
    throw BadInput("{} must be one of {}; not {}", flag, Join(choices), Excerpt(*value));
  return value;
}

std::optional<std::string> Arguments::BookmarkOption() const {
  const std::vector<std::string> options = {"job-bookmark-enable", "job-bookmark-pause",
                                            "job-bookmark-disable"};
  const std::vector<std::string> older = {"continuation-enabled", "continuation-readonly",
                                          "continuation-ignore"};
  if (auto option = Choice("--job-bookmark-option", options)) return option;
  if (const auto option = Choice("--continuation-option", older))
    return options[std::ranges::find(older, *option) - older.begin()];
  return std::nullopt;
}

std::map<std::string, std::string> Arguments::Redacted() const {
  std::map<std::string, std::string> redacted = values_;
  for (auto& [flag, value] : redacted) value = IsSecretName(flag) ? "***" : WithoutPasswords(value);
  return redacted;
}

std::string Arguments::Redact(std::string text) const {
  for (const auto& [flag, value] : values_) {
    if (value.size() > 3 && IsSecretName(flag)) text = ReplaceAll(text, value, "***");
  }
  return WithoutPasswords(std::move(text));
}

std::map<std::string, std::optional<std::string>> Arguments::Resolve(
    const std::vector<std::string>& names) const {
  std::map<std::string, std::optional<std::string>> resolved;
  const auto add = [&](const std::string& name) {
    return resolved[ReplaceAll(name, "-", "_")] = Find("--" + name);
  };
  for (const char* name : {"JOB_ID", "JOB_RUN_ID", "SECURITY_CONFIGURATION", "job-bookmark-from",
                           "job-bookmark-to", "encryption-type", "enable-data-lineage"})
    add(name);
  resolved["TempDir"] = resolved["RedshiftTempDir"] =
      Find("--TempDir") ? Find("--TempDir") : Find("--RedshiftTempDir");
  resolved["job_bookmark_option"] = BookmarkOption().value_or("job-bookmark-disable");
  std::vector<std::string> missing;
  for (const std::string& name : names) {
    if (name.starts_with("job-bookmark-") || name == "continuation-option")
      throw Conflict("--{} is reserved, and is in the result without being asked for", name);
    if (name != "TempDir" && name != "RedshiftTempDir" && !add(name))
      missing.push_back("--" + name);
  }
  if (!missing.empty()) throw NotFound("the following arguments are required: {}", Join(missing));
  return resolved;
}

}  // namespace mastic
