// As much of CloudWatch Logs as reads a run's log. The stream's name is the run's ID.

#include <filesystem>

#include "api/line_pages.h"
#include "api/operations.h"
#include "base/text.h"

namespace mastic {
namespace {

struct LogPage {
  Json events = Json::array();
  int64_t next_offset = 0;
};

/// A log does not keep the times of its lines, so all have that of the run's start.
LogPage ReadLog(ApiCall& call, const std::string& id) {
  const std::optional<RunRecord> run = call.runs().Find(id);
  call.Commit();
  const std::string path = LogPath(call.workspace.home, id);
  if (!run || !std::filesystem::exists(path)) throw NotFound("There is no log stream {}", id);
  const int64_t offset = ParseInteger(call.request.value("nextToken", "")).value_or(0);
  // Output and errors are in one log, which would otherwise be shown twice.
  if (call.Name("logGroupName").ends_with("/error")) return {.next_offset = offset};
  const LinePage read = ReadLines(
      path, offset, BoundedInteger(call.request, "limit", 10'000, 1, 10'000), run->is_live());
  LogPage page{.next_offset = read.next_offset};
  for (const std::string& line : read.lines)
    page.events.push_back({{"timestamp", run->stamp.started_micros / 1000}, {"message", line}});
  return page;
}

Json GetLogEvents(ApiCall& call) {
  const LogPage page = ReadLog(call, call.Name("logStreamName"));
  return {{"events", page.events}, {"nextForwardToken", std::to_string(page.next_offset)}};
}

Json FilterLogEvents(ApiCall& call) {
  const Json& streams = RequiredList(call.request, "logStreamNames", 1);
  if (streams.empty() || !call.request.value("filterPattern", "").empty())
    throw Unsupported("FilterLogEvents takes one stream's name, and no pattern");
  const LogPage page = ReadLog(call, streams[0]);
  Json reply = {{"events", page.events}};
  if (!page.events.empty()) reply["nextToken"] = std::to_string(page.next_offset);
  return reply;
}

}  // namespace

Operations LogOperations() {
  return {{"GetLogEvents", GetLogEvents}, {"FilterLogEvents", FilterLogEvents}};
}

}  // namespace mastic
