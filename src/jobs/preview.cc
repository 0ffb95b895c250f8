#include "jobs/preview.h"

#include <fcntl.h>
#include <unistd.h>

#include <semaphore>

#include "base/secrets.h"
#include "base/text.h"
#include "engine/derived/frames.h"
#include "frame/glue_schema.h"
#include "jobs/worker.h"
#include "state/request.h"

namespace mastic {
namespace {

constexpr int kLongestMillis = 30'000;
constexpr int64_t kShownRows = 100;

std::string StartOf(const File& file, size_t most_bytes) {
  std::string text(std::min<size_t>(most_bytes, lseek(file.descriptor(), 0, SEEK_END)), '\0');
  text.resize(file.ReadAt(0, text.data(), text.size()));
  return text;
}

void Send(const Json& message) {
  File(fmt::format("/proc/self/fd/{}", kHandedDescriptor), O_WRONLY | O_APPEND)
      .Write(JsonText(message) + "\n");
}

/// Runs the process to its end, a few at a time. False if it took too long.
bool RunInTurn(const Launch& launch) {
  static std::counting_semaphore<> turns(4);
  if (!turns.try_acquire_for(std::chrono::milliseconds(kLongestMillis))) return false;
  const std::unique_ptr<std::counting_semaphore<>, void (*)(std::counting_semaphore<>*)> turn(
      &turns, [](std::counting_semaphore<>* taken) { taken->release(); });
  return Process(launch).Wait(kLongestMillis).has_value();
}

}  // namespace

Json PreviewScript(Workspace& workspace, const std::string& script, int64_t sample_rows) {
  const std::string folder = workspace.home.scratch_folder();
  const std::string path = fmt::format("{}/preview-{}.py", folder, RandomHex(16));
  const std::unique_ptr<const char, int (*)(const char*)> removed(path.c_str(), unlink);
  File(path, O_WRONLY | O_CREAT | O_EXCL, 0600).Write(script);
  const File log = File::Scratch(folder);
  const File messages = File::Scratch(folder);
  Launch launch = WorkerLaunch(workspace, {path, std::to_string(sample_rows), "--preview"});
  launch.output = log.descriptor();
  launch.handed = messages.descriptor();
  const bool has_ended = RunInTurn(launch);

  Json reply = {{"Frames", Json::array()}, {"Log", WithoutPasswords(StartOf(log, 64 << 10))}};
  for (const std::string& line : SplitText(StartOf(messages, 16 << 20), '\n')) {
    Json message = Json::parse(line, nullptr, /*allow_exceptions=*/false);
    if (message.contains("Error")) reply.update(message);
    if (message.contains("Rows")) reply["Frames"].push_back(std::move(message));
  }
  if (!has_ended)
    reply["Error"] = fmt::format("The preview took more than {} seconds", kLongestMillis / 1000);
  if (reply["Frames"].empty())
    reply.emplace("Error", "The node gave no frame, or one that is too large to show");
  return reply;
}

std::shared_ptr<JobRun> OpenPreviewRun(Settings settings, const std::string& script,
                                       int64_t sample_rows) {
  settings.preview_rows = sample_rows;
  settings.on_spark = false;
  return std::make_shared<JobRun>(std::move(settings), script,
                                  std::vector<std::string>{"--JOB_NAME", "(previews)"},
                                  WatchedRun{{"preview_" + RandomHex(32), NowMicros()}, true});
}

void SendPreview(const std::string& name, Frame& frame) {
  // The user's functions are called once for each row.
  const Column rows = frame.FirstRows(frame.source().session().workspace.settings.preview_rows);
  const FramePtr held = MemoryFrame(frame.source().session(), rows);
  std::vector<std::string> lines = SplitText(held->Show(kShownRows), '\n');
  std::erase(lines, "");
  Send({{"Name", name},
        {"Schema", Json::parse(PrintGlueSchema(rows.length > 0 ? held->Schema() : frame.Schema()))},
        {"Rows", lines}});
}

void SendPreviewError(const std::string& cause) { Send({{"Error", cause}}); }

}  // namespace mastic
