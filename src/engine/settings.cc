#include "engine/settings.h"

#include <filesystem>

#include "base/text.h"
#include "storage/uri.h"

namespace mastic {
namespace {

/// Links are resolved, so that one folder is one storage root however it is named.
std::string FolderPath(const std::string& flag, std::string value) {
  if (value.starts_with("~/")) value.replace(0, 1, Environment("HOME"));
  if (value.empty() || IsS3(value)) throw BadInput("{} must name a local folder", flag);
  return std::filesystem::weakly_canonical(NormalUri(value));
}

}  // namespace

Settings Settings::FromEnvironment() {
  Settings settings{.resources = Resources::OfMachine()};
  const std::string data_folder = Environment("XDG_DATA_HOME");
  if (data_folder.starts_with('/')) {
    settings.home = data_folder + "/mastic";
  } else if (Environment("HOME").starts_with('/')) {
    settings.home = Environment("HOME") + "/.local/share/mastic";
  }
  for (const auto& [flag, variable] : {std::pair("--home", "MASTIC_HOME"),
                                       {"--s3-root", "MASTIC_S3_ROOT"},
                                       {"--catalog", "MASTIC_CATALOG"}}) {
    if (!Environment(variable).empty()) settings.Set(flag, Environment(variable));
  }
  return settings;
}

const std::vector<std::string>& Settings::Flags() {
  static const std::vector<std::string> kFlags = {"--home",   "--s3-root",     "--threads",
                                                  "--memory", "--catalog",     "--engine",
                                                  "--master", "--private-file"};
  return kFlags;
}

void Settings::Set(const std::string& flag, const std::string& value) {
  if (flag == "--home") {
    home = FolderPath(flag, value);
  } else if (flag == "--s3-root") {
    s3_root = FolderPath(flag, value);
  } else if (flag == "--threads") {
    const int64_t threads = ParseInteger(value).value_or(0);
    if (threads < 1 || threads > 1024)
      throw BadInput("--threads must be from 1 to 1024, not {}", Excerpt(value));
    resources.threads = threads;
  } else if (flag == "--memory") {
    resources.memory_bytes = ParseByteSize(value);
    if (resources.memory_bytes < (size_t{16} << 20))
      throw BadInput("--memory must be at least 16MB, not {}", Excerpt(value));
  } else if (flag == "--catalog") {
    if (value != "aws" && !value.starts_with("http://") && !value.starts_with("https://"))
      throw BadInput("--catalog must be aws or the URL of a Glue endpoint, not {}", Excerpt(value));
    catalog = value.ends_with('/') ? value.substr(0, value.size() - 1) : value;
  } else if (flag == "--private-file") {
    private_file = value;
  } else if (flag == "--master") {
    master = value;
  } else if (value == "native" || value == "spark") {
    on_spark = value == "spark";
  } else {
    throw BadInput("--engine must be native or spark, not {}", Excerpt(value));
  }
}

JobScope Settings::ScopeOf(const std::string& job) const {
  std::string root = s3_root;
  for (const char* variable : {"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"}) {
    if (root.empty()) root = Environment(variable);
  }
  if (root.size() > 1 && root.ends_with('/')) root.pop_back();
  return {job, catalog, root};
}

std::string Settings::Identity() const { return catalog + "\n" + ScopeOf("").root; }

std::vector<std::string> Settings::Words() const {
  std::vector<std::string> words = {"--home=" + home,
                                    fmt::format("--threads={}", resources.threads),
                                    fmt::format("--memory={}", resources.memory_bytes)};
  for (const auto& [flag, value] : {std::pair("--s3-root=", s3_root),
                                    {"--catalog=", catalog},
                                    {"--private-file=", private_file},
                                    {"--engine=", on_spark ? "spark" : ""},
                                    {"--master=", master}}) {
    if (!value.empty()) words.push_back(flag + value);
  }
  return words;
}

Settings Settings::Fenced() const {
  Settings fenced = *this;
  fenced.is_fenced = true;
  return fenced;
}

}  // namespace mastic
