#include "engine/session.h"

#include <filesystem>

#include "base/process.h"
#include "base/text.h"
#include "engine/cluster.h"
#include "engine/files/purges.h"
#include "storage/aws_settings.h"

namespace mastic {
namespace {

const std::string& HomeOf(const Settings& settings) {
  if (settings.home.empty())
    throw BadInput("There is no home folder to keep the catalog in")
        .Hint("Set --home or MASTIC_HOME.");
  return settings.home;
}

Fence FenceOf(const Settings& settings) {
  if (!settings.is_fenced) return {};
  const std::string home = std::filesystem::canonical(settings.home);
  Fence fence = {{settings.s3_root, true}, {home + "/warehouse", true}};
  for (const std::string& path : {home, settings.private_file, std::string("/proc")})
    fence[path] = false;
  return fence;
}

std::unique_ptr<Catalog> CatalogOf(const Settings& settings, Home& home) {
  if (settings.catalog.empty()) return MakeEmbeddedCatalog(home);
  const bool stays_off_aws = !settings.s3_root.empty();
  if (stays_off_aws && (settings.catalog == "aws" || IsAwsUrl(settings.catalog))) {
    throw BadInput("Under --s3-root nothing reaches AWS, so the catalog cannot be Amazon's")
        .Hint("Leave out one of --s3-root and --catalog.");
  }
  return MakeRemoteCatalog(settings.catalog, stays_off_aws);
}

}  // namespace

Workspace::Workspace(Settings chosen)
    : settings(std::move(chosen)),
      home(HomeOf(settings)),
      storage(settings.s3_root, home.scratch_folder(), settings.resources, FenceOf(settings),
              settings.is_preview()),
      catalog(CatalogOf(settings, home)),
      environment(WholeEnvironment()) {
  if (settings.is_preview()) catalog = MakeReadOnly(std::move(catalog));
  if (settings.resources.is_tight()) ShareFreedBuffers();
}

Session::Session(Workspace& in, RunStamp stamp, const std::string& job_name)
    : workspace(in),
      run(std::move(stamp)),
      job(std::make_shared<JobState>(in.home, in.settings.ScopeOf(job_name))),
      bad_records(BadRecordPath(in.home, run.id)),
      purges(std::make_unique<Purges>(*this)) {}

Session::~Session() = default;

TaskLog Session::NewTaskLog() {
  TaskLog log;
  log.keep_salvaged_record = [this](const BadRecord& record) {
    relay == nullptr ? bad_records.Keep(record) : relay->Keep(nullptr, 0, record);
  };
  if (flags.keep_bad_records) log.keep_bad_record = log.keep_salvaged_record;
  log.bytes_scanned = &bytes_scanned;
  return log;
}

void Session::NoteUnused(const Options& options) {
  for (const std::string& name : options.Unused())
    report.Note(fmt::format("The option {} means nothing here, and was ignored.", name));
}

std::string RunLockName(const std::string& run_id) { return "run\n" + run_id; }

std::string BadRecordPath(const Home& home, const std::string& run_id) {
  return fmt::format("{}/bad-records/{}.jsonl", home.path(), run_id);
}

}  // namespace mastic
