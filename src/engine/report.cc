#include "engine/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.h"

namespace mastic {
namespace {

std::string FilesText(const Json& entry) {
  const int64_t files = entry.at("files");
  return files <= 0
             ? ""
             : fmt::format(" in {} ({})", Counted(files, "file"), ByteText(entry.at("bytes")));
}

}  // namespace

void Report::AddPass(int64_t source_id, const ReadSummary& read, const Tally& tally) {
  const std::scoped_lock lock(mutex_);
  Source& source = sources_[source_id];
  if (read.rows >= source.read.rows && !read.source.empty()) source.read = read;
  for (const auto& [what, entry] : tally.entries()) {
    if (entry.count > source.counts[what].count) source.counts[what] = entry;
  }
}

void Report::AddWrite(WriteSummary write) {
  const std::scoped_lock lock(mutex_);
  writes_.push_back(std::move(write));
}

void Report::Note(const std::string& note) {
  const std::scoped_lock lock(mutex_);
  if (std::ranges::find(notes_, note) == notes_.end()) notes_.push_back(note);
}

Json Report::ToJson() const {
  const std::scoped_lock lock(mutex_);
  Json report = {{"reads", Json::array()},
                 {"writes", Json::array()},
                 {"counts", Json::array()},
                 {"notes", notes_}};
  for (const auto& [id, source] : sources_) {
    const ReadSummary& read = source.read;
    if (!read.source.empty())
      report["reads"].push_back({{"source", read.source},
                                 {"rows", read.rows},
                                 {"files", read.files},
                                 {"bytes", read.bytes}});
    for (const auto& [what, entry] : source.counts)
      report["counts"].push_back(
          {{"what", what}, {"count", entry.count}, {"sample", entry.sample}});
  }
  for (const WriteSummary& write : writes_) {
    report["writes"].push_back({{"target", write.target},
                                {"rows", write.rows},
                                {"files", write.files},
                                {"bytes", write.bytes},
                                {"partitions_added", write.partitions_added}});
  }
  return report;
}

int64_t TotalRows(const Json& report, const char* member) {
  int64_t rows = 0;
  for (const Json& entry : report.at(member)) rows += std::max<int64_t>(0, entry.at("rows"));
  return rows;
}

std::string ReportText(const Json& report) {
  std::string text;
  for (const Json& read : report.at("reads")) {
    text += fmt::format("  read     {}{} from {}\n", Counted(read.at("rows"), "row"),
                        FilesText(read), read.value("source", ""));
  }
  for (const Json& write : report.at("writes")) {
    const int64_t added = write.at("partitions_added");
    text += fmt::format("  wrote    {}{} to {}{}\n",
                        write.at("rows") < 0 ? "rows" : Counted(write.at("rows"), "row"),
                        FilesText(write), write.value("target", ""),
                        added > 0 ? fmt::format(", {} added", Counted(added, "partition")) : "");
  }
  for (const Json& count : report.at("counts")) {
    const std::string sample = count.at("sample");
    text += fmt::format("  counted  {}: {}{}\n", count.value("what", ""),
                        fmt::group_digits(count.at("count").get<int64_t>()),
                        sample.empty() ? "" : ", such as " + sample);
  }
  for (const Json& note : report.at("notes"))
    text += fmt::format("  note     {}\n", note.get<std::string>());
  return text;
}

std::string ByteText(int64_t bytes) {
  if (bytes < 1000) return fmt::format("{} B", bytes);
  auto size = static_cast<double>(bytes) / 1000;
  const char* unit = "kMGTP";
  for (; size >= 1000 && unit[1] != '\0'; ++unit) size /= 1000;
  return fmt::format("{:.1f} {}B", size, *unit);
}

}  // namespace mastic
